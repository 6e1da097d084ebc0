import { NOTED_REASONS_MAX } from "../../base/limits.ts";
import { AUTOMATIC_ACTOR } from "../../core/record_kind.ts";
import type { Session } from "../../core/session.ts";
import { ON_OLD_COMMIT } from "../../sharing/old_commit.ts";
import { isLive } from "../claims/claim_record.ts";
import { openEvidence } from "../evidence.ts";
import { runsNotedInstead } from "./later_success.ts";
import type { Verdict } from "./verdict.ts";

function gist({ status, reasons }: Verdict): string {
  return `${status} ${reasons[0]?.cause}`;
}

/** The live claims and their runs whose verdicts differ from those last noted. */
async function unnotedVerdicts(session: Session): Promise<Record<string, Verdict>> {
  const evidence = openEvidence(session);
  const claims = [];
  const runIds = [];
  for (const claim of evidence.claims.filter(isLive)) {
    const newestPasses = runsNotedInstead(claim, evidence);
    if (!newestPasses) claims.push(claim);
    runIds.push(...newestPasses?.map(({ id }) => id) ?? claim.evidence.map(({ run }) => run));
  }
  const runs = evidence.history.withUpstream(runIds);
  const unnoted: Record<string, Verdict> = {};
  for (const [id, verdict] of await evidence.verdicts([...claims, ...runs].map(({ id }) => id))) {
    if (verdict.reasons[0]?.inProgress) continue;
    const isAsNoted = gist(verdict) === gist(evidence.log.seenBroken[id] ?? { status: "valid", reasons: [] });
    if (isAsNoted && evidence.claimJudge.vouchFor(id)?.diff === evidence.log.seenVouched[id]) continue;
    unnoted[id] = { status: verdict.status, reasons: verdict.reasons.slice(0, NOTED_REASONS_MAX) };
  }
  return unnoted;
}

/**
 * Records which claims have broken or recovered since this was last done, so that replay can show a break that was
 * later reverted. It writes nothing when none has. No present verdict ever depends on it.
 */
export async function noteVerdicts(session: Session): Promise<void> {
  if (session.call.recordsNothing) return;
  const isDue = async (): Promise<boolean> =>
    Object.keys(await unnotedVerdicts(session)).length > 0 && !await session.fact(ON_OLD_COMMIT);
  // What is true of an old commit, or of the past, says nothing of this moment in the ledger.
  if (!await session.fact({ look: isDue, recall: () => Promise.resolve(false) })) return;
  await session.writeIfAble(async (transaction) => {
    // Again under the lock: another process may have noted the same.
    const verdicts = await unnotedVerdicts(session);
    if (Object.keys(verdicts).length === 0) return;
    const vouched: Record<string, string> = {};
    for (const id of Object.keys(verdicts)) {
      const vouch = openEvidence(session).claimJudge.vouchFor(id);
      if (vouch) vouched[id] = vouch.diff;
    }
    const seen = { verdicts, ...Object.keys(vouched).length > 0 && { vouched } };
    transaction.record("claim.seen", seen, { actor: AUTOMATIC_ACTOR });
  });
}
