// A claim that states no value only says that a command succeeded. Every task changes the code, so such a claim is
// expected to go stale.

import { statementsIn } from "../values/stated_numbers.ts";
import type { Verdict } from "../verdicts/verdict.ts";
import { citationsUnder } from "./cited_values.ts";
import type { ClaimLog } from "./claim_log.ts";
import { type Citation, type Claim, hasSelector } from "./claim_record.ts";

/** Whether a citation points at no value and no file, but at the fact that its run succeeded. */
export function citesSuccess(citation: Citation): boolean {
  return citation.path === undefined && !hasSelector(citation);
}

/** Whether a claim cites a value or a file, rests on a claim that does, or gives a measurement that its run printed. */
export function statesValue(log: ClaimLog, claim: Claim): boolean {
  const citations = citationsUnder(log, claim);
  if (!citations.every(citesSuccess)) return true;
  const settings = citations.flatMap(({ shown }) => shown?.set ?? []);
  // A whole number is most often a count of tests, which grows with ordinary work.
  return statementsIn(claim.text).flatMap(({ numbers }) => numbers)
    .some(({ kind, written }) => kind !== "integer" && !settings.includes(written));
}

/**
 * Whether a claim states no value, and is stale only because the code has changed. It is more than outdated if its
 * command has failed on the present code, or if a claim or a premise under it was withdrawn.
 */
export function isOutdated(log: ClaimLog, claim: Claim & Verdict): boolean {
  const isFromChange = claim.reasons.every(({ origin, contradicts }) => origin.startsWith("run-") && !contradicts);
  return claim.status === "stale" && isFromChange && !statesValue(log, claim);
}
