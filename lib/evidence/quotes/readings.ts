// What one number of a line may mean: a present value of a claim, or a former one.

import { inLikeliestUnit, inUnitOf, meetsBound, roundsTo } from "../values/rounding.ts";
import type { LineNumber } from "./line_numbers.ts";
import { factorOf, type Quantity, type QuotedClaim, successorOf } from "./quantities.ts";

/** Why a wrong number is left for a person to correct. */
export const DOUBTS = {
  whichValue: "it may stand for several of the claim's values",
  whichNumber: "it is not clear which number is meant",
  gone: "the claim no longer has that value",
  sign: "the value has the other sign",
  unit: "it may be another quantity, or in another unit",
  complement: "it may be the value's complement, such as an error rate",
  digits: "the claim has fewer digits",
  bound: "it is a bound",
  mayBeSpread: "the number after the mean may be its old deviation, or something else; write the deviation with ±",
  noSpread: "the claim has no deviation",
};

/** A number that is not the claim's: with what it should be, in its own unit, or with why that is in doubt. */
export interface Mismatch {
  number: LineNumber;
  amount?: number;
  /** The present value that `amount` is. */
  quantity?: Quantity;
  doubt?: keyof typeof DOUBTS;
}

/** A number that never was the claim's is taken for a typo only if some unit brings the value within this factor. */
const UNIT_FACTOR_MAX = 5;
/** Markup that ties a number to the one before it: a subscript or superscript, smaller type, or a macro's next argument. */
const ATTACHES =
  /^[^&|,;]*(?:[_^]|<su[bp]>|<small>|\}\{|\\(?:tiny|scriptsize|footnotesize|small|textsubscript|std|sd)\b)[^&|,;]*$/;
const SPREAD_WORD = /\b(?:std|sd|sem?|standard|dev\w*|spread|error)\b|[σ±]/i;

/** The values that a claim states, less their deviations. */
export function statedValues({ present }: QuotedClaim): Quantity[] {
  return present.filter(({ rank, isSpread }) => rank === "stated" && !isSpread);
}

/** As `factorOf`. But only a number that is written as a deviation is one, and it is in the unit of its mean. */
export function factorInLine(number: LineNumber, quantity: Quantity, among: Quantity[]): number | undefined {
  const { centre, before, after } = number;
  const factor = factorOf(number, quantity);
  if (factor === undefined) return undefined;
  if (quantity.isSpread && !centre && !SPREAD_WORD.test(before + after)) return undefined;
  if (!centre || quantity.value === 0 || quantity.slack !== undefined) return factor;
  const ofCentre = among.flatMap((other) => other === quantity ? [] : factorOf(centre, other) ?? []);
  return ofCentre.length === 0 || ofCentre.some((other) => Math.abs(other / factor - 1) < 1e-6) ? factor : undefined;
}

/** The numbers that state a present value, each with the values that it fits. A bound fits those that meet it. */
export function matchesOf(numbers: LineNumber[], claim: QuotedClaim): Map<LineNumber, Quantity[]> {
  const { present } = claim;
  const stated = statedValues(claim);
  const areCounts = stated.every(({ value }) => Number.isInteger(value));
  const matches = new Map<LineNumber, Quantity[]>();
  for (const number of numbers) {
    // "Over 5 seeds" bounds no accuracy.
    const isBound = number.bound && (number.kind !== "integer" || areCounts);
    const found = isBound
      ? stated.filter(({ value, unit }) => meetsBound(number, inLikeliestUnit(number, value, unit)))
      : present.filter((it) => it.rank !== "minor" && factorInLine(number, it, present) !== undefined);
    if (found.length > 0) matches.set(number, found);
  }
  return matches;
}

function correctedTo(number: LineNumber, quantity: Quantity, amount: number): Mismatch {
  const slack = (quantity.slack ?? 0) * Math.abs(amount / quantity.value);
  return slack > number.slack * 1.001 ? { number, doubt: "digits" } : { number, amount, quantity };
}

/** Each way in which the number is a former value that has since moved. */
export function formerReadings(number: LineNumber, { former, present }: QuotedClaim): Mismatch[] {
  return former.flatMap((version) => {
    // A deviation after another model's mean is not this claim's.
    const { centre } = number;
    if (centre && ![...version, ...present].some((it) => !it.isSpread && factorOf(centre, it))) return [];
    return version.flatMap((old): Mismatch[] => {
      const factor = factorInLine(number, old, version);
      if (factor === undefined) return [];
      const now = successorOf(old, version, present);
      if (!now) return [{ number, doubt: "gone" }];
      const amount = now.value * factor * 100 ** (Number(!!old.unit.isPercentage) - Number(!!now.unit.isPercentage));
      // "It gains 0.3" must not become a loss by new digits, nor stay as it is.
      const hasChangedSign = (old.value < 0) !== (now.value < 0);
      if (roundsTo(number, amount) && (number.signed || !hasChangedSign)) return [];
      return [hasChangedSign ? { number, doubt: "sign" } : correctedTo(number, now, amount)];
    });
  });
}

/** The one reading on which all agree. */
export function agreedReading(readings: Mismatch[]): Mismatch {
  const [first] = readings as [Mismatch];
  const { number } = first;
  if (number.bound && number.kind !== "integer") return { number, doubt: "bound" };
  const rounded = ({ amount = NaN }: Mismatch): number => Math.round(amount / (2 * number.slack));
  const agree = readings.every((other) => rounded(other) === rounded(first));
  return first.doubt || agree ? first : { number, doubt: "whichValue" };
}

/** What a value may be in the unit of a number that does not round from it. */
function likelyAmounts(number: LineNumber, { value, unit }: Quantity): number[] {
  const amounts = number.kind === "percentage" ? [inLikeliestUnit(number, value, unit)] : inUnitOf(number, value, unit);
  const isNear = (amount: number): boolean => Math.abs(Math.log(amount / number.value)) < Math.log(UNIT_FACTOR_MAX);
  // Zero is a placeholder for a number that was not yet known.
  return [...new Set(amounts)].filter((amount) => number.value === 0 || isNear(amount));
}

/** Whether the number is 1 (or 100) minus a present or former value of the claim, as an error rate is. */
export function isComplement(number: LineNumber, { present, former }: QuotedClaim): boolean {
  return [present, ...former].flat().some((it) => {
    const whole = it.value > 1 || it.unit.isPercentage ? 100 : 1;
    return it.rank !== "minor" && !it.isSpread && factorOf(number, { ...it, value: whole - it.value }) !== undefined;
  });
}

/**
 * A deviation may follow its mean with no sign of being one: in the next column, as a subscript, or as a macro's second
 * argument. It is known by its value, present or former.
 */
export function linkDeviations(numbers: LineNumber[], line: string, claims: QuotedClaim[]): void {
  const quantitiesOf = ({ present, former }: QuotedClaim): Quantity[] =>
    [present, ...former].flat().filter(({ rank }) => rank !== "minor");
  const all = claims.map(quantitiesOf);
  for (const [index, number] of numbers.entries()) {
    const mean = numbers[index - 1];
    if (!mean || mean.centre || number.centre || number.kind === "integer" || /\p{L}{4}/u.test(number.before)) continue;
    if (all.flat().some((it) => !it.isSpread && factorOf(number, it))) continue;
    const isPair = (own: Quantity[]): boolean =>
      own.some((centre) => {
        const factor = centre.isSpread ? undefined : factorOf(mean, centre);
        return factor !== undefined && own.some(({ isSpread, value }) => isSpread && roundsTo(number, value * factor));
      });
    if (!all.some(isPair)) continue;
    number.centre = mean;
    const between = mean.digits && number.digits && line.slice(mean.digits.end, number.digits.start);
    if (!ATTACHES.test(between ?? "")) number.mayBeNoDeviation = true;
  }
}

/** For a number that never was the claim's, such as a typo, and that can only mean one of these. */
export function guessedReading(number: LineNumber, quantities: Quantity[], factor?: number): Mismatch {
  const [only, ...others] = quantities;
  if (!only || others.length > 0) return { number, doubt: "whichValue" };
  if ((only.value < 0) !== (number.value < 0)) return { number, doubt: "sign" };
  const [amount = NaN, ...rivals] = factor === undefined ? likelyAmounts(number, only) : [only.value * factor];
  return Number.isNaN(amount) || rivals.length > 0 ? { number, doubt: "unit" } : correctedTo(number, only, amount);
}
