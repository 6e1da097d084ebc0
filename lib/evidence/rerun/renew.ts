import { CockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import { TextCheck } from "../claims/check_text.ts";
import { cite } from "../claims/cite.ts";
import { type Citation, type Claim, hasSelector, showAddress } from "../claims/claim_record.ts";
import { toleranceFor } from "../claims/tolerance.ts";
import { addressIn } from "../claims/written_value.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { isSameValue } from "../values/value.ts";
import { ifReadable } from "../verdicts/result_files.ts";

/** A value that moved: its place, and what the old and the new run wrote there. */
export type Move = { address: string; run: string; old: unknown; new: unknown };

/** Why a new run could not take an old one's place in a claim. */
export interface Obstacle {
  claim: string;
  message: string;
  moved?: Move;
  /** The cited file, if the new run found the old one. */
  found?: string;
  /** With a moved value or file, the citation that no longer holds, and what the new run has in its place. */
  differing?: { old: Citation; fresh: Citation };
}

/** The text may state more than the cited value, such as a count of tests or a setting. */
async function withTextChecked(evidence: Evidence, claim: Claim, old: Citation, fresh: Citation): Promise<Citation> {
  const citations = claim.evidence.map((citation) => citation === old ? fresh : citation);
  const check = await TextCheck.of(evidence, { ...claim, evidence: citations });
  await check.requireSupported();
  await check.requireStillShown(old, fresh, { inDoubt: true });
  return await check.withShown(fresh);
}

/** `claim` has the citations that were renewed so far, since two values that each fit its text may not fit together. */
async function citeAnew(evidence: Evidence, claim: Claim, old: Citation, run: RunRecord): Promise<Citation | Obstacle> {
  const { id } = claim;
  // Running a command until it gives the cited value again does not make it repeatable.
  const contradiction = await evidence.claimJudge.otherValue(old, evidence.log.claims[id]!);
  try {
    const fresh = await cite(evidence, run, addressIn(run, evidence.history.get(old.run)!, old));
    const isSame = isSameValue(fresh, old);
    const address = showAddress(old);
    const differing = { old, fresh };
    if (!isSame && !hasSelector(old)) {
      return { claim: id, message: `${address} came out differently in ${run.id}`, differing };
    }
    const move = { address, run: run.id, old: old.value, new: fresh.value };
    const moved = { claim: id, message: `${address} moved`, moved: move, differing };
    if (!isSame && !toleranceFor(claim, old, evidence)(fresh.value)) return moved;
    if (contradiction) return { claim: id, message: contradiction.message };
    const first = old.first ?? (isSame ? undefined : { value: old.value, digest: old.digest! });
    const renewal = (): Promise<Citation> => withTextChecked(evidence, claim, old, { ...fresh, first });
    // A value within the stated deviation can still move the mean out of the text.
    if (!isSame && claim.summary) return await ifReadable(renewal) ?? moved;
    return await renewal();
  } catch (error) {
    if (!(error instanceof CockpitError)) throw error;
    const found = run.present?.find((path) => path === old.path);
    const skipped = found ? "; it found the old one, so have it compute that afresh" : "";
    return { claim: id, message: error.message + skipped, found };
  }
}

/** Puts `run` in the place of the `replaced` runs in these claims, wherever its value still fits the claim's text. */
export async function renewClaims(
  session: Session,
  claims: Claim[],
  replaced: RunRecord[],
  run: RunRecord,
): Promise<Obstacle[]> {
  const evidence = openEvidence(session);
  const claimIds = claims.map(({ id }) => id);
  const obstacles: Obstacle[] = [];
  const renewals = new Map<string, Citation>();
  for (const id of claimIds) {
    let claim = evidence.log.claims[id];
    if (!claim) continue;
    for (const [index, old] of claim.evidence.entries()) {
      if (!replaced.some((stale) => stale.id === old.run)) continue;
      const outcome: Citation | Obstacle = await citeAnew(evidence, claim, old, run);
      if ("message" in outcome) obstacles.push(outcome);
      else {
        renewals.set(JSON.stringify([id, old]), outcome);
        claim = { ...claim, evidence: claim.evidence.with(index, outcome) };
      }
    }
  }
  if (renewals.size === 0) return obstacles;
  await session.write((transaction) => {
    // Read again under the lock, so that a renewal by someone else in the meantime is kept.
    const { log } = openEvidence(session);
    for (const id of claimIds) {
      const old = log.claims[id]?.evidence ?? [];
      const renewed = old.map((citation) => renewals.get(JSON.stringify([id, citation])) ?? citation);
      if (renewed.some((citation, at) => citation !== old[at])) {
        transaction.record("claim.renewed", { id, evidence: renewed });
      }
    }
  });
  return obstacles;
}
