// The decisions that cockpit raises by itself. Each is an event with an id of its own, so a second break never arrives
// already answered, and the timeline keeps a break that was later reverted.

import { OPEN_BREAKS_MAX, PATHS_NAMED_MAX } from "../../base/limits.ts";
import { plural } from "../../base/text.ts";
import { AUTOMATIC_ACTOR } from "../../core/record_kind.ts";
import type { Session } from "../../core/session.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import { ON_OLD_COMMIT } from "../../sharing/old_commit.ts";
import { statIfPresent } from "../../store/files.ts";
import { blames, type Change, changeLine, summarizeChange } from "../changes/unreported.ts";
import { type Loop, triedText } from "../loops/find_loops.ts";
import { type Draft, recordQuestion } from "./ask.ts";
import { type Decision, listDecisions } from "./list.ts";

/** What has just been looked at. Decisions of a kind that is left out stay as they are. */
export interface Findings {
  changes?: readonly Change[];
  loops?: readonly Loop[];
}

interface Steps {
  raise: Draft[];
  clear: { id: string; reason: string }[];
}

/** Raises and clears decisions to match the findings. Gives the ids of the new ones. */
export async function reconcile(session: Session, findings: Findings): Promise<string[]> {
  const isDue = ({ raise, clear }: Steps) => raise.length + clear.length > 0;
  // What is written on an old commit would follow its visitor back to the branch.
  if (!isDue(await stepsFor(session, findings)) || await session.fact(ON_OLD_COMMIT)) return [];
  const raised = await session.writeIfAble(async (transaction) => {
    // Again under the lock: another process may have seen the same.
    const { raise, clear } = await stepsFor(session, findings);
    for (const cleared of clear) transaction.record("decision.cleared", cleared, { actor: AUTOMATIC_ACTOR });
    return raise.map((draft) => recordQuestion(session, transaction, draft));
  });
  return raised ?? [];
}

async function stepsFor(session: Session, { changes, loops }: Findings): Promise<Steps> {
  const inForce = (await listDecisions(session)).filter(({ cause, cleared, branch }) => cause && !cleared && !branch);
  const steps: Steps = { raise: [], clear: [] };
  if (changes) await planBreaks(session, changes, inForce, steps);
  if (loops) planLoops(loops, inForce, steps);
  return steps;
}

async function planBreaks(session: Session, changes: readonly Change[], inForce: Decision[], steps: Steps) {
  const breaking = new Map(changes.filter(({ broke }) => broke.length > 0).map((change) => [change.path, change]));
  let room = OPEN_BREAKS_MAX;
  for (const decision of inForce) {
    const { id, cause, answer } = decision;
    if (cause?.kind !== "break") continue;
    const change = breaking.get(cause.path);
    const writtenMs = Number(statIfPresent(`${session.workspace.root}/${cause.path}`)?.mtime);
    if (change && answer && (change.after.blob !== cause.blob || writtenMs > Date.parse(answer.time))) {
      steps.clear.push({ id, reason: `${cause.path} changed again` });
    } else if (change || await stillBreaks(session, decision, cause.path)) {
      breaking.delete(cause.path);
      if (!answer) room--;
    } else steps.clear.push({ id, reason: `${cause.path} no longer breaks a claim` });
  }
  steps.raise.push(...breaking.values().take(Math.max(0, room)).map(breakQuestion));
}

/** Reporting a change does not withdraw the question. Only mending or giving up its claims does. */
async function stillBreaks(session: Session, { rests_on }: Decision, path: string): Promise<boolean> {
  const evidence = openEvidence(session);
  for (const id of rests_on) {
    if ((await evidence.verdict(id)).reasons.some((reason) => blames(reason, path))) return true;
  }
  return false;
}

function breakQuestion(change: Change): Draft {
  const { path, after, broke } = change;
  return {
    question: `An unreported change to ${path} broke ${plural(broke.length, "claim")}. Keep the change?`,
    options: ["Its author should undo it", "Keep it: its author reports it and reruns the claims"],
    recommendation: 0,
    reason: changeLine(summarizeChange(change)),
    grounds: broke.slice(0, PATHS_NAMED_MAX),
    blocking: false,
    cause: { kind: "break", path, blob: after.blob },
  };
}

function planLoops(loops: readonly Loop[], inForce: Decision[], steps: Steps): void {
  const unasked = new Set(loops);
  for (const { id, cause } of inForce) {
    if (cause?.kind !== "loop") continue;
    const loop = loops.find(({ script, tried }) =>
      script === cause.script && tried.some(({ run }) => run === cause.runs.at(-1))
    );
    if (loop) unasked.delete(loop);
    else steps.clear.push({ id, reason: `the streak of ${cause.script} has ended` });
  }
  steps.raise.push(...unasked.values().map(loopQuestion));
}

function loopQuestion(loop: Loop): Draft {
  const { script, tried } = loop;
  return {
    question: `Going in circles? ${script} was run again and again with only its settings changed, and nothing gained`,
    options: ["Change direction", "Keep tuning"],
    recommendation: 0,
    reason: triedText(loop),
    blocking: false,
    cause: { kind: "loop", script, runs: tried.map(({ run }) => run) },
  };
}
