// Oversight's records that rest on runs and claims.

import type { Dependent } from "../core/app.ts";
import type { Session } from "../core/session.ts";
import { openDecisions } from "./decisions/list.ts";
import { hypothesisLog } from "./hypotheses/hypothesis_log.ts";

export async function decisionDependents(session: Session): Promise<Dependent[]> {
  // A decision about a break only tells of its claims, and does not rest on them.
  const resting = (await openDecisions(session)).filter(({ branch, cause }) => !branch && cause?.kind !== "break");
  return resting.map(({ id, question, rests_on }) => ({ id, kind: "decision", label: question, rests_on }));
}

export function hypothesisDependents(session: Session): Dependent[] {
  const own = session.fold(hypothesisLog).filter(({ unmerged }) => !unmerged);
  return own.map(({ id, label = "", rests_on = [] }) => ({ id, kind: "hypothesis", label, rests_on }));
}
