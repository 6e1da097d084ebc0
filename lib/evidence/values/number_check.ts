// Whether the cited values support the numbers in a claim's text.

import { FREELY_PAIRED_NUMBERS_MAX, PAIRED_NUMBERS_MAX } from "../../base/limits.ts";
import { type CitedNumber, type CitedValue, type Group, groupsOf, numbersOf } from "./cited_numbers.ts";
import { complementOf, derivedFrom, gapsBetween, isGap } from "./derived_numbers.ts";
import { inLikeliestUnit, inUnitOf, meetsBound, roundsTo, singlesOut } from "./rounding.ts";
import { type Stated, type Statement, statementsIn } from "./stated_numbers.ts";

const NAME_BEFORE =
  /(\p{L}[\p{L}\d_]*)(?:\s+(?:is|was|of|reache[sd]|stays|above|below|over|under|at least|at most|about)\b|\s*[:=<>≤≥≈~])*\s*$/iu;
const COMPARISON = /\b(?:gain|gap|differen|change|drop|rise|increase|decrease|improve|reduc|ratio|delta)|Δ/i;
const DEVIATION_NAME = /std|^s[de]m?$|dev|err|var|^ci|sigma|margin/i;
const SAMPLE_WORD = /\b(?:std|sd|sem?|deviation|seeds|folds|trials)\b/i;
const DEVIATION_WORD = /\b(?:std|sd\b|sem?\b|standard|dev|spread|rang|span|var[yi]|desvi)|écart|[σ±差]/i;
const EVERY = /\b(?:all|every|each|always|never)\b/i;

function pairsOf(numbers: number[]): [number, number][] {
  return numbers.flatMap((a, i) => numbers.flatMap((b, j): [number, number][] => i === j ? [] : [[a, b]]));
}

/** "Accuracy" is a name for `accuracy`, `acc` and `val_acc`. */
function isNameFor(word: string, field: string): boolean {
  const said = word.toLowerCase();
  const whole = field.toLowerCase();
  const last = whole.split(/[^\p{L}\d]+/u).at(-1)!;
  return said === whole || said === last || (last.length >= 3 && said.startsWith(last));
}

function isRounded(stated: Stated, number: CitedNumber): boolean {
  const { value, ambiguous } = number;
  if (ambiguous) return ambiguous === stated.written.replace(/\s?%$/, "");
  // "1 of the models" is not a cited 0.9, rounded.
  if (stated.kind === "integer" && Math.abs(stated.value) <= 1 && !Number.isInteger(value)) return false;
  return inUnitOf(stated, value, number).some((actual) => roundsTo(stated, actual));
}

function isAmong(stated: Stated, candidates: number[]): boolean {
  return candidates.flatMap((value) => inUnitOf(stated, value)).some((actual) => roundsTo(stated, actual));
}

/** Whether `number` lies from `low` to `high`, which are in the unit of `stated`. */
function liesWithin(number: CitedNumber, stated: Stated, low: number, high: number): boolean {
  const actual = inLikeliestUnit(stated, number.value, number);
  const noise = stated.slack * 1e-9;
  return low - noise <= actual && actual <= high + noise;
}

/** Whether `number` is inside the range, or no further from the centre than the spread. */
function isCovered(number: CitedNumber, { form, numbers: [first, second] }: Statement): boolean {
  if (form === "single") return false;
  if (form === "spread") return liesWithin(number, first, first.value - second!.value, first.value + second!.value);
  return liesWithin(number, second!, first.value, second!.value) || isRounded(first, number) ||
    isRounded(second!, number);
}

/** Checks the numbers of a text against some cited values. */
export class NumberCheck {
  readonly statements: Statement[];
  readonly numbers: CitedNumber[];
  readonly #groups: Group[];
  readonly #byName: Map<string, CitedNumber[]>;

  constructor(private readonly text: string, values: CitedValue[], statements = statementsIn(text)) {
    this.statements = statements;
    this.numbers = values.flatMap(numbersOf);
    this.#groups = groupsOf(this.numbers);
    this.#byName = Map.groupBy(this.numbers, ({ name }) => name);
  }

  /** The numbers of a statement that the values do not support. */
  unsupported(statement: Statement): Stated[] {
    if (statement.form === "spread") return this.#unsupportedSpread(statement);
    const isRange = statement.form === "range" &&
      this.#series(statement.numbers[0]).some((series) => series.every((number) => isCovered(number, statement)));
    return isRange ? [] : statement.numbers.filter((stated) => !this.#supports(stated));
  }

  /** The cited numbers that the text calls `stated` by name: "Accuracy is 0.9" names a field `acc` or `accuracy`. */
  named(stated: Stated): CitedNumber[] {
    const { before, after, kind } = stated;
    if (COMPARISON.test(before) || COMPARISON.test(after.split(/[.,;(]/)[0]!)) return [];
    const words = [NAME_BEFORE.exec(before)?.[1], kind === "percentage" ? /^ (\p{L}+)/u.exec(after)?.[1] : undefined];
    const isNamed = (name: string): boolean => words.some((word) => word !== undefined && isNameFor(word, name));
    return [...this.#byName].flatMap(([name, numbers]) => isNamed(name) ? numbers : []);
  }

  /** The lists of numbers that `stated` may describe as a whole. */
  #series(stated: Stated): CitedNumber[][] {
    const named = this.named(stated);
    return [...Map.groupBy(named.length > 0 ? named : this.numbers, ({ name }) => name).values()];
  }

  #supports(stated: Stated): boolean {
    if (stated.bound) return this.#meets(stated);
    if (this.numbers.some((number) => isRounded(stated, number) && !this.#isMislabelled(stated, number))) return true;
    if (isAmong(stated, this.#groups.flatMap((group) => this.#statistics(stated, group)))) return true;
    return this.#isDerived(stated);
  }

  /** Whether the text swaps two fields' values, or drops the sign of the field that it names. */
  #isMislabelled(stated: Stated, number: CitedNumber): boolean {
    const named = this.named(stated);
    if (named.includes(number)) return number.value < 0 && !stated.signed && stated.value > 0;
    return named.length > 0 && this.statements.some(({ numbers: [other] }) => this.named(other).includes(number));
  }

  /** The statistics of a group that the words around `stated` allow it to be. */
  #statistics(stated: Stated, { centres, deviations, margins, variances, range, sum }: Group): number[] {
    const words = `${stated.before} ${stated.after}`;
    // Tables of results write a deviation as "91.1 (0.8)".
    const isInBrackets = stated.before.trim() === "(" && stated.after.startsWith(")");
    const isDeviation = DEVIATION_WORD.test(words) || isInBrackets;
    const statistics = [...centres];
    if (isDeviation) statistics.push(...deviations);
    if (isDeviation || /\bdiffer/i.test(words)) statistics.push(range);
    if (/\bCI\b|confidence/i.test(this.text)) {
      const mean = centres[0]!;
      for (const margin of margins) statistics.push(margin, mean - margin, mean + margin);
    }
    if (/\bvar/i.test(words)) statistics.push(...variances);
    if (/\b(?:total|sum|together|combined|all)\b/i.test(words)) statistics.push(sum);
    return statistics;
  }

  #meets(stated: Stated): boolean {
    if (isGap(stated) && this.numbers.length > 1) {
      const gaps = this.#likelyPairs(stated).map(([a, b]) => gapsBetween(stated, a, b));
      const ranges = this.#groups.map(({ range }) => inLikeliestUnit(stated, range));
      const cited = this.numbers.filter(({ name }) => COMPARISON.test(name) || /speed/i.test(name));
      const given = cited.map(({ value }) => inLikeliestUnit(stated, value));
      const computed = gaps.length > 0 ? gaps.flat() : ranges;
      return [...computed, ...given].some((gap) => meetsBound(stated, gap));
    }
    const meets = (number: CitedNumber): boolean => meetsBound(stated, inLikeliestUnit(stated, number.value, number));
    // A count that is cited beside a share must not meet "above 95%" for it.
    const series = this.#series(stated);
    const fractional = series.filter((numbers) => numbers.some(({ value }) => !Number.isInteger(value)));
    const likely = stated.kind !== "integer" && fractional.length > 0 ? fractional : series;
    return likely.some((numbers) => EVERY.test(this.text) ? numbers.every(meets) : numbers.some(meets));
  }

  /** The pairs that a text plainly compares: those of a few values, the numbers that it states, and means. */
  #likelyPairs(stated: Stated): [number, number][] {
    const others = this.statements.flatMap(({ numbers }) => numbers).filter((other) => other !== stated);
    const mentioned = others.flatMap((other) => this.numbers.find((number) => isRounded(other, number))?.value ?? []);
    const largest = this.#groups.slice(0, FREELY_PAIRED_NUMBERS_MAX + 1);
    const apart = (a: Group, b: Group): boolean => new Set(a.members).isDisjointFrom(new Set(b.members));
    const means = largest.flatMap((a) => {
      return largest.filter((b) => apart(a, b)).map((b): [number, number] => [a.centres[0]!, b.centres[0]!]);
    });
    const isFew = this.numbers.length <= FREELY_PAIRED_NUMBERS_MAX;
    return [...pairsOf(isFew ? this.numbers.map(({ value }) => value) : mentioned), ...means];
  }

  #isDerived(stated: Stated): boolean {
    if (this.named(stated).length > 0) return false;
    const values = this.numbers.slice(0, PAIRED_NUMBERS_MAX).map(({ value }) => value);
    const from = (pairs: [number, number][]): number[] => pairs.flatMap(([a, b]) => derivedFrom(stated, a, b));
    // People subtract the rounded numbers that they have just written.
    const rounded = this.statements.flatMap(({ numbers }) => numbers).filter((other) => {
      return other !== stated && other.kind !== "integer" && this.numbers.some((number) => isRounded(other, number));
    }).map(({ value, kind }) => kind === "percentage" ? value / 100 : value);
    const likely = from([...this.#likelyPairs(stated), ...rounded.length === 2 ? pairsOf(rounded) : []]);
    return likely.some((actual) => roundsTo(stated, actual)) ||
      singlesOut(stated, [...from(pairsOf(values)), ...values.flatMap((value) => complementOf(stated, value))]);
  }

  /** "0.91 ± 0.02" is two cited values, a group's centre and deviation, or a tolerance around a value that is alone. */
  #unsupportedSpread(statement: Statement): Stated[] {
    const [centre, spread] = statement.numbers as [Stated, Stated];
    const centred = this.#groups.filter(({ centres }) => isAmong(centre, centres));
    if (centred.some(({ deviations, margins }) => isAmong(spread, [...deviations, ...margins]))) return [];
    const mayBeTolerance = !SAMPLE_WORD.test(this.text) && !this.numbers.some(({ name }) => DEVIATION_NAME.test(name));
    const alone = this.#series(centre).filter(({ length }) => length === 1).flat();
    if (mayBeTolerance && alone.some((number) => isCovered(number, statement))) return [];
    const isCited = (stated: Stated): boolean => this.numbers.some((number) => isRounded(stated, number));
    // One seed's value is no centre for the deviation of all of them.
    const areBothCited = isCited(centre) && isCited(spread);
    const isCentre = centred.length > 0 || areBothCited || alone.some((number) => isRounded(centre, number));
    if (isCentre) return isCited(spread) ? [] : [spread];
    const isSpread = isCited(spread) || this.#groups.some(({ deviations }) => isAmong(spread, deviations));
    return isSpread ? [centre] : [centre, spread];
  }
}

/**
 * A test of whether `text` stays true when the value at `index` comes out otherwise: the new one rounds to the same
 * digits, meets the same bound, or lies in the stated range. A text that states nothing of the value allows no other.
 */
export function toleranceOf(text: string, values: CitedValue[], index: number): (value: unknown) => boolean {
  const statements = statementsIn(text);
  const check = (cited: CitedValue[]): NumberCheck => new NumberCheck(text, cited, statements);
  const holds = (statement: Statement, by: NumberCheck): boolean => by.unsupported(statement).length === 0;
  const all = check(values);
  const alone = check([values[index]!]);
  const others = check(values.toSpliced(index, 1));
  // A small integer that merely bounds the value, as in "over 4 seeds", says nothing of it.
  const isAboutValue = ({ numbers: [first] }: Statement): boolean =>
    !(first.kind === "integer" && /\b(?:over|under)\s*$/i.test(first.before) && SAMPLE_WORD.test(first.after));
  const supported = statements.filter((statement) => isAboutValue(statement) && holds(statement, all));
  // `own` statements follow from this value alone, and `joint` ones need it together with others.
  const own = supported.filter((statement) => holds(statement, alone));
  const joint = supported.filter((statement) => !own.includes(statement) && !holds(statement, others));
  const covering = supported.filter((statement) => alone.numbers.some((number) => isCovered(number, statement)));
  return (value) => {
    const replaced = { ...values[index]!, value };
    const newAlone = check([replaced]);
    const newAll = check(values.with(index, replaced));
    const isInside = (statement: Statement): boolean =>
      newAlone.numbers.length === 1 && isCovered(newAlone.numbers[0]!, statement);
    const stated = [...own, ...joint];
    if (stated.length === 0) return covering.some(isInside);
    return stated.every((statement) =>
      isInside(statement) || holds(statement, own.includes(statement) ? newAlone : newAll)
    );
  };
}
