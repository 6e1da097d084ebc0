import type { Session } from "../../core/session.ts";
import type { Evidence } from "../evidence.ts";
import { type Verdict, verdictOf } from "../verdicts/verdict.ts";

export type Dependent = { id: string; kind: string; label: string; rests_on: string[] };

/** The tasks, ADRs, hypotheses and decisions that rest on runs and claims. */
export async function dependentsOf(session: Session): Promise<Dependent[]> {
  type Source = { dependents?(session: Session): Dependent[] | Promise<Dependent[]> };
  const lists = await Promise.all(session.features.map((feature) => (feature as Source).dependents?.(session) ?? []));
  return lists.flat().filter(({ rests_on }) => rests_on.length > 0);
}

export async function judgeDependents(evidence: Evidence, dependents: Dependent[]): Promise<(Dependent & Verdict)[]> {
  const proofs = await evidence.proofs(dependents.flatMap(({ rests_on }) => rests_on));
  return dependents.map((dependent) => {
    return { ...dependent, ...verdictOf(dependent.rests_on.flatMap((id) => proofs.get(id)!.reasons)) };
  });
}
