// A later run of the same command on the same inputs that fails, or gives another value, contradicts a claim.

import { type Citation, type Claim, hasSelector, showAddress } from "../claims/claim_record.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { isSameValue, showValue } from "../values/value.ts";
import type { Records } from "./records.ts";
import { type OtherValue, type OtherValues, skippedWork } from "./repeated_values.ts";
import { resumedElsewhere } from "./same_inputs.ts";
import { type Reason, reason } from "./verdict.ts";

export function contradiction(repeat: RunRecord, outcome: string, { onSameInputs = true } = {}): Reason {
  const message = `${repeat.id} ran the same command${onSameInputs ? " on the same inputs" : ""}, and ${outcome}`;
  return { ...reason(repeat.id, message), contradicts: true };
}

/** For a run that is not stale. */
export async function laterFailure(run: RunRecord, { repeats }: Records): Promise<Reason | undefined> {
  const repeat = await repeats.failure(run);
  return repeat && contradiction(repeat, `failed with exit code ${repeat.exit}`);
}

/** The values that the claim's text does not allow. */
async function misfits(
  { numbers, rest }: OtherValues,
  claim: Claim,
  citation: Citation,
  records: Records,
): Promise<OtherValue[]> {
  if (numbers.length + rest.length === 0 || !hasSelector(citation)) return rest;
  const { toleranceFor } = await import("../claims/tolerance.ts");
  const allows = toleranceFor(claim, citation, records);
  const isMisfit = ({ found }: OtherValue): boolean => !allows(found.value);
  // What a text allows is an interval, so of thousands of noisy values only the outermost need testing.
  const first = numbers.findIndex((other) => !isMisfit(other));
  const last = numbers.findLastIndex((other) => !isMisfit(other));
  const outside = first < 0 ? numbers : [...numbers.slice(0, first), ...numbers.slice(last + 1)];
  return [...outside, ...rest.filter(isMisfit)];
}

function showOutcome(citation: Citation, { found }: OtherValue): string {
  const address = showAddress(citation);
  if (!hasSelector(citation)) return `wrote another ${address}`;
  if (found.digest === undefined) return `left no value at ${address}`;
  return `gave ${showValue(found.value, 60)} for ${address}, not ${showValue(citation.value, 60)}`;
}

/**
 * The later run of the command that gave a value which the claim's text does not allow. By default only repeats on the
 * cited run's inputs count, so that run must not be stale. With `pick`, repeats on any inputs are offered to it, oldest
 * first, and it chooses one.
 */
export async function laterValue(
  claim: Claim,
  citation: Citation,
  records: Records,
  pick?: (repeats: RunRecord[]) => Promise<RunRecord | undefined>,
): Promise<Reason | undefined> {
  const { history, repeats, repeatedValues } = records;
  const run = history.get(citation.run)!;
  const siblings = claim.evidence.filter((other) => showAddress(other) === showAddress(citation));
  const others = await repeatedValues.others(run, citation, { anyInputs: pick !== undefined });
  const valueOf = new Map<RunRecord, OtherValue>();
  for (const other of await misfits(others, claim, citation, records)) {
    if (siblings.some((sibling) => isSameValue(sibling, other.found))) continue;
    for (const repeat of other.runs) valueOf.set(repeat, other);
  }
  const lacks = hasSelector(citation) ? new Map<RunRecord, string[]>() : lackingRuns(claim, run, records);
  const resultsFile = citation.key === undefined ? undefined : citation.path;
  const suspects = [...valueOf.keys(), ...lacks.keys()].filter((repeat) => {
    return !claim.evidence.some((cited) => cited.run === repeat.id) && !resumedElsewhere(run, repeat, resultsFile);
  });
  suspects.sort((a, b) => history.position(a) - history.position(b));
  const repeat = await (pick ? pick(suspects) : repeats.onSameInputs(run, suspects));
  if (!repeat) return undefined;
  const other = valueOf.get(repeat);
  const outcome = other ? showOutcome(citation, other) : `did not print ${lacks.get(repeat)!.join(" or ")}`;
  return contradiction(repeat, outcome, { onSameInputs: !pick });
}

/** The repeats that did not print some numbers of the claim's text, each with those numbers. */
function lackingRuns(claim: Claim, run: RunRecord, records: Records): Map<RunRecord, string[]> {
  const repeats = records.repeats.passedAfter(run);
  const lacks = repeats.length > 0 ? records.comparisons().lacks[claim.id] : undefined;
  if (!lacks) return new Map();
  const lacking = repeats.filter((repeat) => lacks[repeat.id] && !skippedWork(run, repeat));
  return new Map(lacking.map((repeat) => [repeat, lacks[repeat.id]!]));
}
