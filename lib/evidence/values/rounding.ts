// Whether a computed number is the one that a text states.

import { CHANCE_MATCHES_MAX, CHANCE_NEIGHBOURS } from "../../base/limits.ts";
import type { Stated } from "./stated_numbers.ts";

/** What is known of the unit of a cited number. */
export interface Unit {
  isPercentage?: boolean;
  /** It is known to be a share of 1, so that 0.55 is never "0.55%". */
  isShare?: boolean;
  /** The name of its field, which may end in a unit, as `latency_ms` does. */
  name?: string;
}

const SECONDS: [RegExp, number][] = [
  [/^\s?(?:ns|nanoseconds?)\b/, 1e-9],
  [/^\s?(?:[µμu]s|microseconds?)\b/, 1e-6],
  [/^\s?(?:ms|milliseconds?)\b/, 1e-3],
  [/^\s?(?:s|secs?|seconds?)\b/, 1],
  [/^\s?(?:mins?|minutes?)\b/, 60],
  [/^\s?(?:h|hours?)\b/, 3600],
];

const MAGNITUDES: [RegExp, number[]][] = [
  [/^\s?[kmgt]i?b\b/i, [1, 2, 3, 4].flatMap((power) => [1000 ** -power, 1024 ** -power])],
  [/^(?:k|\s?thousand)\b/i, [1e-3]],
  [/^(?:M|\s?million)\b/, [1e-6]],
  [/^(?:B|\s?billion)\b/, [1e-9]],
];

function secondsIn(unit: string): number | undefined {
  return SECONDS.find(([spelling]) => spelling.test(unit))?.[1];
}

/** The factors that may turn a cited number into the unit after `stated`; undefined if no unit follows it. */
function unitFactors({ after }: Stated, name: string): number[] | undefined {
  const wanted = secondsIn(after);
  if (wanted === undefined) {
    const factors = MAGNITUDES.find(([unit]) => unit.test(after))?.[1];
    return factors && [1, ...factors];
  }
  // In `time_min` the last word may be a minimum.
  const given = name.endsWith("min") ? undefined : secondsIn(name.split("_").at(-1)!);
  return given ? [given / wanted] : [1, ...[1e-9, 1e-6, 1e-3, 1, 60].map((seconds) => seconds / wanted)];
}

/** What `actual` may be in the unit of `stated`. */
export function inUnitOf(stated: Stated, actual: number, { isPercentage, isShare, name = "" }: Unit = {}): number[] {
  if (stated.kind === "percentage") {
    // An amount over 1 may be a percentage already; 0.9 is never "1%".
    const mayBePercentage = !isShare && (Math.abs(actual) > 1 || stated.slack < 0.5);
    if (isPercentage) return [actual];
    return mayBePercentage ? [actual * 100, actual] : [actual * 100];
  }
  if (isPercentage) return [actual, actual / 100];
  // A share is often given in points, as in "91.7" for 0.917.
  const inPoints = Math.abs(actual) <= 1 && (stated.kind === "decimal" || /^\s?points?\b/.test(stated.after));
  return (unitFactors(stated, name) ?? (inPoints ? [1, 100] : [1])).map((factor) => actual * factor);
}

/** The one unit in which to compare `actual` with a bound or a range. With a choice, any bound would be met. */
export function inLikeliestUnit(stated: Stated, actual: number, unit: Unit = {}): number {
  if (stated.kind === "percentage") return Math.abs(actual) <= 1 && !unit.isPercentage ? actual * 100 : actual;
  const candidates = inUnitOf(stated, actual, unit);
  // Another unit is believed only if it brings the two within a factor of three.
  const isNear = (scaled: number): boolean => Math.abs(Math.log(Math.abs(scaled / stated.value))) < Math.log(3);
  return candidates.find(isNear) ?? candidates[0]!;
}

export function roundsTo(stated: Stated, actual: number): boolean {
  // "Fell by 0.3" states -0.3, so an unsigned number fits either sign.
  return Math.abs((stated.signed ? actual : Math.abs(actual)) - stated.value) <= stated.slack * (1 + 1e-9);
}

export function meetsBound({ bound, value }: Stated, actual: number): boolean {
  const noise = Math.abs(value) * 1e-12;
  if (bound === "above") return actual >= value - noise;
  return bound === "below" && actual <= value + noise;
}

/**
 * Whether one of many candidates rounds to `stated`, and not by chance. Where they lie so close that the wrong
 * numbers around it would pass too, a match shows nothing.
 */
export function singlesOut(stated: Stated, candidates: number[]): boolean {
  if (!candidates.some((actual) => roundsTo(stated, actual))) return false;
  const stepsAway = candidates.map((actual) => {
    return Math.round(((stated.signed ? actual : Math.abs(actual)) - stated.value) / (2 * stated.slack));
  });
  const neighbours = new Set(stepsAway.filter((steps) => steps !== 0 && Math.abs(steps) <= CHANCE_NEIGHBOURS));
  return neighbours.size <= CHANCE_MATCHES_MAX;
}
