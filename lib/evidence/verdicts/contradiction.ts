// A later run of the same command on the same inputs that fails, or gives another value, contradicts a claim.

import { type Citation, type Claim, hasSelector, showAddress } from "../claims/claim_record.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { isSameValue, showValue } from "../values/value.ts";
import type { Records } from "./records.ts";
import { type OtherValue, type OtherValues, skippedWork } from "./repeated_values.ts";
import type { RunIndex } from "./run_index.ts";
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

/** Tells whether the claim's text allows a value. */
async function fitTest(claim: Claim, citation: Citation, records: Records): Promise<(value: unknown) => boolean> {
  if (!hasSelector(citation)) return () => false;
  const { toleranceFor } = await import("../claims/tolerance.ts");
  const allows = toleranceFor(claim, citation, records);
  const answers = new Map<unknown, boolean>();
  // What a text allows is an interval, so of thousands of noisy values only the outermost need testing.
  let lowest = Infinity;
  let highest = -Infinity;
  return (value) => {
    if (typeof value !== "number") return answers.getOrInsertComputed(value, allows);
    if (lowest <= value && value <= highest) return true;
    if (!answers.getOrInsertComputed(value, allows)) return false;
    lowest = Math.min(lowest, value);
    highest = Math.max(highest, value);
    return true;
  };
}

/** A repeat that contradicts a claim if it had the same inputs, and how. */
type Suspect = { repeat: RunRecord; outcome(): string };

/** The repeats whose values the claim's text does not allow. `many` is newest first. */
async function misfits(
  others: OtherValues | undefined,
  claim: Claim,
  citation: Citation,
  records: Records,
): Promise<{ many: Iterable<Suspect>; few: Suspect[] }> {
  if (!others) return { many: [], few: [] };
  const fits = await fitTest(claim, citation, records);
  const siblings = claim.evidence.filter((other) => showAddress(other) === showAddress(citation));
  const isMisfit = ({ found }: OtherValue): boolean =>
    !fits(found.value) && !siblings.some((sibling) => isSameValue(sibling, found));
  const suspectOf = (other: OtherValue): Suspect => ({
    repeat: other.repeat,
    outcome: () => showOutcome(citation, other),
  });
  const { range } = others;
  const allFit = range && !Number.isNaN(range.lowest) && fits(range.lowest) && fits(range.highest);
  return {
    many: allFit ? [] : others.recorded().filter(isMisfit).map(suspectOf),
    few: others.unpublished.filter(isMisfit).map(suspectOf),
  };
}

/** Both together, newest first. `many` is in that order already, and is read only as far as the caller goes. */
function* newestFirst(many: Iterable<Suspect>, few: Suspect[], history: RunIndex): Generator<Suspect> {
  const positionOf = ({ repeat }: Suspect): number => history.position(repeat);
  const waiting = few.toSorted((a, b) => positionOf(a) - positionOf(b));
  for (const suspect of many) {
    while (waiting.length > 0 && positionOf(waiting.at(-1)!) > positionOf(suspect)) yield waiting.pop()!;
    yield suspect;
  }
  yield* waiting.reverse();
}

function showOutcome(citation: Citation, { found }: OtherValue): string {
  const address = showAddress(citation);
  if (!hasSelector(citation)) return `wrote another ${address}`;
  if (found.digest === undefined) return `left no value at ${address}`;
  return `gave ${showValue(found.value, 60)} for ${address}, not ${showValue(citation.value, 60)}`;
}

/**
 * The later run of the command that gave a value which the claim's text does not allow. By default only repeats on the
 * cited run's inputs count, so that run must not be stale. With `pick`, repeats on any inputs are offered to it, newest
 * first, and it chooses one.
 */
export async function laterValue(
  claim: Claim,
  citation: Citation,
  records: Records,
  pick?: (repeats: Iterable<RunRecord>) => Promise<RunRecord | undefined>,
): Promise<Reason | undefined> {
  const { history, repeats, repeatedValues } = records;
  const run = history.get(citation.run)!;
  const others = await repeatedValues.others(run, citation, { anyInputs: pick !== undefined });
  const { many, few } = await misfits(others, claim, citation, records);
  const lacking = hasSelector(citation) ? [] : lackingRuns(claim, run, records);
  const resultsFile = citation.key === undefined ? undefined : citation.path;
  const offered = new Map<RunRecord, Suspect>();
  function* suspects(): Generator<RunRecord> {
    for (const suspect of newestFirst(many, [...few, ...lacking], history)) {
      const { repeat } = suspect;
      const isCited = claim.evidence.some((cited) => cited.run === repeat.id);
      if (isCited || offered.has(repeat) || resumedElsewhere(run, repeat, resultsFile)) continue;
      offered.set(repeat, suspect);
      yield repeat;
    }
  }
  const repeat = await (pick ? pick(suspects()) : repeats.onSameInputs(run, suspects()));
  return repeat && contradiction(repeat, offered.get(repeat)!.outcome(), { onSameInputs: !pick });
}

/** The repeats that did not print some numbers of the claim's text. */
function lackingRuns(claim: Claim, run: RunRecord, records: Records): Suspect[] {
  const lacks = records.repeats.passedAfter(run, 1).length > 0 ? records.comparisons().lacks[claim.id] : undefined;
  if (!lacks) return [];
  const lacking = records.repeats.passedAfter(run).filter((repeat) => lacks[repeat.id] && !skippedWork(run, repeat));
  return lacking.map((repeat) => ({ repeat, outcome: () => `did not print ${lacks[repeat.id]!.join(" or ")}` }));
}
