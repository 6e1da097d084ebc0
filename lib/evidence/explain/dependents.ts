import type { Dependent } from "../../core/record_kind.ts";
import type { Session } from "../../core/session.ts";
import type { Evidence } from "../evidence.ts";
import { type Verdict, verdictOf } from "../verdicts/verdict.ts";

/** The tasks, ADRs, hypotheses and decisions that rest on runs and claims. */
export async function dependentsOf(session: Session): Promise<Dependent[]> {
  const lists = await Promise.all(session.app.kinds.map(async (kind) => await kind.dependents?.(session) ?? []));
  return lists.flat().filter(({ rests_on }) => rests_on.length > 0);
}

export async function judgeDependents(evidence: Evidence, dependents: Dependent[]): Promise<(Dependent & Verdict)[]> {
  const proofs = await evidence.proofs(dependents.flatMap(({ rests_on }) => rests_on));
  return dependents.map((dependent) => {
    return { ...dependent, ...verdictOf(dependent.rests_on.flatMap((id) => proofs.get(id)!.reasons)) };
  });
}
