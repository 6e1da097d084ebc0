// A claim that a command succeeds is also supported by any later run of it, with the same settings, that passed on the
// present code.

import { CockpitError } from "../../base/errors.ts";
import { REPEATS_JUDGED_MAX } from "../../base/limits.ts";
import type { Citation, Claim } from "../claims/claim_record.ts";
import { statesValue } from "../claims/success_only.ts";
import type { RunRecord } from "../runs/run_record.ts";
import type { Records } from "./records.ts";
import { type Reason, reason } from "./verdict.ts";

/** What the later runs of a command say of the present code. Neither is set if none of them ran on it. */
export interface LaterRuns {
  /** It passed, and no run has failed on its inputs since. */
  passed?: RunRecord;
  failure?: Reason;
}

async function newestValid(runs: RunRecord[], { runJudge }: Records): Promise<RunRecord | undefined> {
  for (const run of runs.toReversed()) {
    if ((await runJudge.verdict(run.id)).status === "valid") return run;
  }
}

export async function judgeLaterRuns(run: RunRecord, records: Records): Promise<LaterRuns> {
  const { repeats } = records;
  const passed = await newestValid(repeats.passedAfter(run, REPEATS_JUDGED_MAX), records);
  const failed = passed
    ? await repeats.failure(passed)
    : await newestValid(repeats.failedAfter(run, REPEATS_JUDGED_MAX), records);
  if (!failed) return { passed };
  const message = `${failed.id} ran the same command on the present code, and failed with exit code ${failed.exit}`;
  return { failure: { ...reason(failed.id, message), contradicts: true } };
}

/** Why `later` cannot take the place of the cited run: the text states a number that it did not show. */
export async function lostNumber(
  claim: Claim,
  citation: Citation,
  later: RunRecord,
  records: Records,
): Promise<Reason | undefined> {
  if (!/\d/.test(claim.text)) return undefined;
  const { TextCheck } = await import("../claims/check_text.ts");
  const fresh = { run: later.id };
  const evidence = claim.evidence.map((cited) => cited === citation ? fresh : cited);
  try {
    const check = await TextCheck.of(records, { ...claim, evidence });
    await check.requireStillShown(citation, fresh, { inDoubt: true });
    await check.requireSupported();
  } catch (error) {
    if (!(error instanceof CockpitError)) throw error;
    return reason(later.id, error.message);
  }
}

/**
 * The newest passing run of each command that a claim cites, if the claim says no more than that they pass and each has
 * been run again. Their verdicts are noted in place of the claim's, or each edit would add one for every past task.
 */
export function runsNotedInstead(claim: Claim, { log, history, repeats }: Records): RunRecord[] | undefined {
  if (claim.evidence.length === 0 || /\d/.test(claim.text) || statesValue(log, claim)) return undefined;
  if (log.vouches[claim.id]) return undefined;
  const newest = claim.evidence.flatMap((citation) => {
    const run = history.get(citation.run);
    return run ? repeats.passedAfter(run, 1) : [];
  });
  return newest.length === claim.evidence.length ? newest : undefined;
}
