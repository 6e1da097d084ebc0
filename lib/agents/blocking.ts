import { CockpitError } from "../base/errors.ts";
import { loadBoard } from "../board/board.ts";
import { findTask } from "../board/tasks/find.ts";
import type { Session } from "../core/session.ts";
import { isAsker } from "../oversight/decisions/awaited.ts";
import { type Decision, openDecisions } from "../oversight/decisions/list.ts";
import { waitCall } from "../oversight/decisions/wording.ts";
import { liveLeases } from "../sharing/leases.ts";
import { callerKey } from "../sharing/presence.ts";

const WORK = new Set(["run", "launch", "rerun", "verify", "claim", "task done"]);

/** Refuses work that an open, blocking decision holds back. */
export async function admitPastDecisions(session: Session): Promise<void> {
  const { operation, input } = session.call;
  if (!WORK.has(operation) || input.cancel) return;
  for (const decision of await openDecisions(session)) {
    if (!decision.blocking) continue;
    const isHeldBack = operation === "task done"
      ? await stopsCompletion(session, decision, String(input.task_id))
      : stopsEvidence(session, decision);
    if (!isHeldBack) continue;
    const { id, question, task } = decision;
    const meanwhile = task ? ", or take another task meanwhile" : "";
    throw new CockpitError(
      "refused",
      `Blocked until a person answers ${id}: "${question}"`,
      `Wait for the answer with ${waitCall(session, id)}${meanwhile}`,
    );
  }
}

/** A decision that names a task blocks it for everyone. Otherwise the asker could finish it under another name. */
async function stopsCompletion(session: Session, decision: Decision, typed: string): Promise<boolean> {
  if (decision.task) return findTask(await loadBoard(session), typed).id === decision.task;
  return isAsker(session, decision) || isFromParent(session, decision);
}

/** A decision also blocks the asker's subagents, or a blocked agent could hand its work to one. */
function isFromParent({ actor }: Session, { asker, task }: Decision): boolean {
  return !task && asker === actor.parent;
}

/** A run or claim names no task, so it counts as the blocked task's while the asker holds that one and no other. */
function stopsEvidence(session: Session, decision: Decision): boolean {
  if (isFromParent(session, decision)) return true;
  if (!isAsker(session, decision)) return false;
  if (!decision.task) return true;
  const leases = liveLeases(session.workspace);
  // Compare names, not callers: the agent may have taken the task over MCP and now be on the CLI.
  if (leases.get(decision.task)?.holder !== session.actor.name) return false;
  const holdsAnotherTask = [...leases].some(([id, { key }]) => id !== decision.task && key === callerKey(session));
  return !holdsAnotherTask;
}
