// The decisions that cockpit raises by itself. Each is an event with an id of its own, so a second break never arrives
// already answered, and the timeline keeps a break that was later reverted.

import { AUTOMATIC_ACTOR } from "../../core/record_kind.ts";
import type { Session } from "../../core/session.ts";
import { ON_OLD_COMMIT } from "../../sharing/old_commit.ts";
import type { Change } from "../changes/impact.ts";
import { type Loop, triedText } from "../loops/loop.ts";
import { type Draft, recordQuestion } from "./ask.ts";
import { incidentDiff, type IncidentPlan, incidentQuestion, planIncidents } from "./incidents.ts";
import { keepDiff } from "./kept_diffs.ts";
import { type Decision, listDecisions } from "./list.ts";

/** What has just been looked at. Decisions of a kind that is left out stay as they are. */
export interface Findings {
  changes?: readonly Change[];
  loops?: readonly Loop[];
}

interface Steps extends IncidentPlan {
  raise: Draft[];
}

/** Raises and clears decisions to match the findings. Gives the ids of the new ones. */
export async function reconcile(session: Session, findings: Findings): Promise<string[]> {
  if (session.call.recordsNothing) return [];
  const due = await stepsFor(session, findings);
  if (due.unasked.length + due.raise.length + due.clear.length === 0) return [];
  // Ledger files written on an old commit would still be there after checking out the branch again.
  if (await session.fact(ON_OLD_COMMIT)) return [];
  const diff = await incidentDiff(session, due.unasked);
  const raised = await session.writeIfAble(async (transaction) => {
    // Work the steps out again under the lock, since another process may have taken them meanwhile.
    const { unasked, raise, clear } = await stepsFor(session, findings);
    if (unasked.length > 0) raise.unshift(await incidentQuestion(session, unasked));
    for (const cleared of clear) transaction.record("decision.cleared", cleared, { actor: AUTOMATIC_ACTOR });
    const ids = raise.map((draft) => recordQuestion(session, transaction, draft));
    if (unasked.length > 0 && diff) await keepDiff(session.workspace, ids[0]!, diff);
    return ids;
  });
  return raised ?? [];
}

async function stepsFor(session: Session, { changes, loops }: Findings): Promise<Steps> {
  const decisions = await listDecisions(session);
  const inForce = decisions.filter(({ cause, cleared, branch }) => cause && !cleared && !branch);
  const steps: Steps = {
    unasked: [],
    raise: [],
    clear: [],
    ...changes && await planIncidents(session, changes, inForce),
  };
  if (loops) planLoops(loops, inForce, steps);
  return steps;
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
