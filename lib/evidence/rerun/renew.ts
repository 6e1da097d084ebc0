import { CockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import { TextCheck } from "../claims/check_text.ts";
import { cite } from "../claims/cite.ts";
import { type Citation, type Claim, hasSelector, showAddress } from "../claims/claim_record.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { isSameValue } from "../values/value.ts";

/** Why a new run could not take an old one's place in a claim. */
export interface Obstacle {
  claim: string;
  message: string;
  /** Where the value moved: the place, and what the old and the new run wrote there. */
  moved?: { address: string; run: string; old: unknown; new: unknown };
}

/** The cited value is the same, but the text may state more than that, such as a count of tests or a setting. */
async function withTextChecked(evidence: Evidence, claim: Claim, old: Citation, fresh: Citation): Promise<Citation> {
  const citations = claim.evidence.map((citation) => citation === old ? fresh : citation);
  const check = await TextCheck.of(evidence, { ...claim, evidence: citations });
  await check.requireBorne();
  await check.requireStillShown(old, fresh, { inDoubt: true });
  return await check.withShown(fresh);
}

async function citeAnew(
  evidence: Evidence,
  record: Claim,
  old: Citation,
  run: RunRecord,
): Promise<Citation | Obstacle> {
  const claim = record.id;
  // Running a command until it gives the cited value again does not make it repeatable.
  const contradiction = await evidence.claimJudge.otherValue(old, record);
  try {
    const fresh = await cite(evidence, run, old);
    if (isSameValue(fresh, old)) {
      return contradiction
        ? { claim, message: contradiction.message }
        : await withTextChecked(evidence, record, old, fresh);
    }
    const address = showAddress(old);
    if (!hasSelector(old)) return { claim, message: `${address} came out differently in ${run.id}` };
    return { claim, message: `${address} moved`, moved: { address, run: run.id, old: old.value, new: fresh.value } };
  } catch (error) {
    if (!(error instanceof CockpitError)) throw error;
    const skipped = old.path && run.present?.includes(old.path)
      ? "; it found the old one, so have it compute that afresh"
      : "";
    return { claim, message: error.message + skipped };
  }
}

/** Puts `run` in the place of the `replaced` runs in these claims, wherever it gives the same value. */
export async function renewClaims(session: Session, claims: Claim[], replaced: RunRecord[], run: RunRecord) {
  const evidence = openEvidence(session);
  const claimIds = claims.map(({ id }) => id);
  const obstacles: Obstacle[] = [];
  const renewals = new Map<string, Citation>();
  for (const id of claimIds) {
    for (const old of evidence.log.claims[id]?.evidence ?? []) {
      if (!replaced.some((stale) => stale.id === old.run)) continue;
      const outcome = await citeAnew(evidence, evidence.log.claims[id]!, old, run);
      if ("message" in outcome) obstacles.push(outcome);
      else renewals.set(JSON.stringify([id, old]), outcome);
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
