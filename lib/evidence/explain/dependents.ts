import { matchId } from "../../base/ids.ts";
import type { Dependent } from "../../core/app.ts";
import type { Session } from "../../core/session.ts";
import { latestVersion } from "../claims/latest_version.ts";
import type { Evidence } from "../evidence.ts";
import { type Verdict, verdictOf } from "../verdicts/verdict.ts";

/** The tasks, ADRs, hypotheses and decisions that rest on runs and claims. */
export async function dependentsOf(session: Session): Promise<Dependent[]> {
  return (await session.app.dependents(session)).filter(({ rests_on }) => rests_on.length > 0);
}

/** The dependent that a typed id names, unless it names a run or a claim. */
export async function dependentNamed(evidence: Evidence, typed: string): Promise<Dependent | undefined> {
  return evidence.find(typed) ? undefined : matchId(await dependentsOf(evidence.session), typed);
}

export async function judgeDependents(evidence: Evidence, dependents: Dependent[]): Promise<(Dependent & Verdict)[]> {
  const proofs = await evidence.proofs(dependents.flatMap(({ rests_on }) => rests_on));
  return dependents.map((dependent) => {
    return { ...dependent, ...verdictOf(dependent.rests_on.flatMap((id) => proofs.get(id)!.reasons)) };
  });
}

/** What to do about a task that cites a retracted or replaced claim, which no rerun can mend. */
export function adviceOnLostProof(evidence: Evidence, { id, kind, rests_on }: Dependent): string | undefined {
  const isLost = (ground: string): boolean => Boolean(evidence.log.claims[ground]?.retracted);
  if (kind !== "task" || !rests_on.some(isLost)) return undefined;
  const cited = rests_on
    .map((ground) => isLost(ground) ? latestVersion(evidence, ground)?.id ?? ground : ground)
    .filter((ground) => !isLost(ground));
  const options = (cited.length > 0 ? cited : ["RUN_OR_CLAIM"]).map((ground) => `--evidence ${ground}`).join(" ");
  return `If its work still holds, cite what stands now: \`cockpit task done ${id} ${options}\`. If not, reopen it`;
}
