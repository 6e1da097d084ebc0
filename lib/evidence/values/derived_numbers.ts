// Numbers that follow from two others. Each formula counts only where the words allow it: the ratio of any two similar
// results is about 0.99, and would otherwise support "the accuracy is 0.99".

import { inLikeliestUnit, inUnitOf } from "./rounding.ts";
import type { Stated } from "./stated_numbers.ts";

const TIMES = /^\s?(?:[x×倍]|times\b|-?fold\b)/i;
const RATIO = /\b(?:ratio|factor|fraction|share|relative|speed-?up|per|each|keeps|retains|recovers)\b|\/s\b/i;
const RELATIVE_CHANGE = /^\s*(?:\w+er|more|less|worse|of)\b/i;

const TOTAL = /\b(?:total|sum|together|combined|in all)\b/i;
const F_SCORE = /\b(?:F-?1|F-score|harmonic)\b/i;
const COMPLEMENT = /\b(?:err|wrong|incorrect|miss|misclass|fail|remain|rest\b|un[a-z]+ed\b)/i;

function wordsAround({ before, after }: Stated): string {
  return `${before} ${after}`;
}

function ratiosOf(stated: Stated, a: number, b: number): number[] {
  const isAskedFor = TIMES.test(stated.after) || RATIO.test(wordsAround(stated)) || /^ of\b/.test(stated.after);
  const isShareOfCount = Number.isInteger(a) && Number.isInteger(b);
  const quotients = isAskedFor || isShareOfCount ? [a / b] : [];
  if (stated.kind !== "percentage") return quotients;
  return [(a - b) / b, ...quotients].map((ratio) => ratio * 100);
}

/** What `stated` may be, in its own unit, if it is made from `a` and `b` in this order. */
export function derivedFrom(stated: Stated, a: number, b: number): number[] {
  const words = wordsAround(stated);
  const amounts = [];
  if (!TIMES.test(stated.after)) amounts.push(a - b);
  if (TOTAL.test(words)) amounts.push(a + b, a * b);
  if (F_SCORE.test(words)) amounts.push(2 * a * b / (a + b));
  // Passed and failed give a pass rate.
  const isRate = stated.kind === "percentage" && Number.isInteger(a) && Number.isInteger(b);
  const rates = isRate ? [100 * a / (a + b)] : [];
  return [...amounts.flatMap((amount) => inUnitOf(stated, amount)), ...ratiosOf(stated, a, b), ...rates];
}

/** How far apart two numbers are, if `stated` bounds that: "at least 2.5x faster", "differ by less than 0.01". */
export function gapsBetween(stated: Stated, a: number, b: number): number[] {
  const low = Math.min(a, b);
  const high = Math.max(a, b);
  if (TIMES.test(stated.after)) return [high / low];
  const difference = inLikeliestUnit(stated, high - low);
  if (stated.kind !== "percentage") return [difference];
  // Two times in seconds differ by a share of one of them; two shares may also differ by points.
  const relative = [100 * (high - low) / low, 100 * (high - low) / high];
  return high <= 1 ? [...relative, difference] : relative;
}

/** Whether the words make `stated` a gap between two values, and not a value. */
export function isGap(stated: Stated): boolean {
  const isAfterBy = /\b(?:by|gains?|adds?|gap|difference|improve\w*|drops?)(?: is| of)? (?:\w+ ){1,3}$/i;
  const isCompared = RELATIVE_CHANGE.test(stated.after) && !/^\s*(?:of|over|under|after|per)\b/i.test(stated.after);
  return TIMES.test(stated.after) || isAfterBy.test(stated.before) || /\bwithin\s*$/i.test(stated.before) || isCompared;
}

/** What is left of a share, if the words ask for it: an accuracy of 0.912 is an error rate of 8.8%. */
export function complementOf(stated: Stated, share: number): number[] {
  if (!COMPLEMENT.test(wordsAround(stated)) || share < 0 || share > 100) return [];
  return inUnitOf(stated, share <= 1 ? 1 - share : 100 - share);
}
