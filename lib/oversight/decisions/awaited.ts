// A decision asked in this worktree has a folder here until its answer has been delivered. So a call with no answer
// to deliver costs one failed listing, and a fresh clone is not told of answers given long ago.

import { hashText } from "../../base/hash.ts";
import { ANSWER_KEPT_MS, ANSWER_NEWS_MS } from "../../base/limits.ts";
import { AUTOMATIC_ACTOR } from "../../core/record_kind.ts";
import type { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { listFolder, removeIfPresent, statIfPresent } from "../../store/files.ts";
import { acquireLock, isLocked } from "../../store/lock.ts";
import { isPerson } from "../person.ts";
import { type Decision, listDecisions } from "./list.ts";
import { outcomeLine } from "./wording.ts";

const folderOf = ({ local }: Workspace, id = ""): string => `${local}/awaited/${id}`;
const ownLocks = new Map<string, Disposable>();

/** An MCP process holds a lock on its question, which tells it from another instance of the same client. */
export async function markAwaited(session: Session, id: string, instance: string | undefined): Promise<void> {
  const folder = folderOf(session.workspace, id);
  Deno.mkdirSync(folder, { recursive: true });
  if (isPerson(session)) Deno.writeTextFileSync(`${folder}/at-terminal`, "");
  if (instance) ownLocks.set(id, await acquireLock(`${folder}/asker.lock`));
}

/** A restarted agent keeps its questions. A second running agent with the same name does not get them. */
export function isAsker({ actor, workspace }: Session, decision: Decision): boolean {
  if (decision.asker !== actor.name) return false;
  // It may have moved to another worktree since.
  if (actor.instance && actor.instance === decision.instance) return true;
  if (decision.branch !== null) return false;
  return !actor.instance || !isLocked(`${folderOf(workspace, decision.id)}/asker.lock`);
}

/** An automatic decision has no asker, so its answer is for every agent in the worktree. */
export function concerns(session: Session, decision: Decision): boolean {
  return decision.asker === AUTOMATIC_ACTOR ? decision.branch === null : isAsker(session, decision);
}

/** The answers that the caller has not been given yet. They count as delivered from now on. */
export async function takeAnswers(session: Session, countMax = Infinity): Promise<Decision[]> {
  const awaited = new Set(listFolder(folderOf(session.workspace)).map(({ name }) => name));
  // Nothing reaches a caller that has cancelled, so its answers are kept for the next call.
  if (awaited.size === 0 || session.signal.aborted) return [];
  const ended = (await listDecisions(session, awaited)).filter(({ status }) => status !== "open");
  return ended.values().filter((decision) => markDelivered(session, decision)).take(countMax).toArray();
}

/** Notes that the caller gets this answer now. False if it got the answer before, or the answer is not for it. */
export function markDelivered(session: Session, decision: Decision): boolean {
  const { id, answer, asker } = decision;
  const folder = folderOf(session.workspace, id);
  const isForAll = asker === AUTOMATIC_ACTOR;
  if (!answer || session.nowMs() - Date.parse(answer.time) > (isForAll ? ANSWER_NEWS_MS : ANSWER_KEPT_MS)) {
    stopAwaiting(session, id);
    return false;
  }
  if (!concerns(session, decision)) return false;
  // The person who answers may share a login with an agent's shell, and must not use up the agent's notice.
  if (isPerson(session) && (isForAll || !statIfPresent(`${folder}/at-terminal`))) return false;
  try {
    // Creating a file succeeds once, even among calls that race.
    Deno.writeTextFileSync(`${folder}/${hashText(session.actor.name).slice(0, 16)}`, "", { createNew: true });
  } catch {
    return false;
  }
  if (!isForAll) stopAwaiting(session, id);
  return true;
}

function stopAwaiting({ workspace }: Session, id: string): void {
  ownLocks.get(id)?.[Symbol.dispose]();
  ownLocks.delete(id);
  removeIfPresent(folderOf(workspace, id));
}

export async function answerNotices(session: Session): Promise<string[]> {
  const { frontEnd, call } = session;
  // None of these is a reply to an agent.
  if (!frontEnd.carriesNotices || call.operation === "answer" || call.input.hook || call.input.line) return [];
  return (await takeAnswers(session)).map(outcomeLine);
}
