// Compares the numbers of one line with a claim that it names. The line must state a present value of the claim, and
// no former one. Any other decimal, such as a baseline's, is let through only if the line has all the claim's values.

import { roundsTo } from "../values/rounding.ts";
import type { LineNumber } from "./line_numbers.ts";
import { factorOf, type Quantity, type QuotedClaim } from "./quantities.ts";
import {
  agreedReading,
  factorInLine,
  formerReadings,
  guessedReading,
  isComplement,
  matchesOf,
  type Mismatch,
  statedValues,
} from "./readings.ts";

/** A count of seeds, or a momentum of 0.9, may round from a value by chance. */
function isRough({ kind, written, centre }: LineNumber): boolean {
  return !centre && (kind === "integer" || /^0?[.,]0*\d$/.test(written));
}

function areCounts(quantities: Quantity[]): boolean {
  return quantities.every(({ value }) => Number.isInteger(value));
}

export class LineComparison {
  /** The numbers that state a present value of the claim. */
  readonly matches: Map<LineNumber, Quantity[]>;
  readonly mismatches: Mismatch[];
  /** The numbers that nothing accounts for, and the decimals and percentages among them. */
  readonly #strays: LineNumber[];
  readonly #strayDecimals: LineNumber[];
  /** What the claim states and the line does not. */
  readonly #missing: Quantity[];

  /** `others` are the numbers that the line's other claims account for. */
  constructor(
    private readonly numbers: LineNumber[],
    private readonly claim: QuotedClaim,
    private readonly others: Set<LineNumber>,
  ) {
    this.matches = matchesOf(numbers, claim);
    this.#strays = numbers.filter((it) =>
      !this.matches.has(it) && !others.has(it) && !it.centre && !this.#isInText(it)
    );
    this.#strayDecimals = this.#strays.filter(({ kind, isName }) => kind !== "integer" && !isName);
    // A rough match is not trusted if the line has an unexplained decimal, which may be the real result.
    if (this.#strayDecimals.length > 0) {
      for (const [number, fitting] of this.matches) {
        if (isRough(number) && !number.bound && !areCounts(fitting)) this.matches.delete(number);
      }
    }
    const covered = [...this.matches].flatMap(([{ centre }, fitting]) =>
      centre && !this.matches.has(centre) ? [] : fitting
    );
    this.#missing = statedValues(claim).filter((quantity) => !covered.includes(quantity));

    const outdated = this.#outdated();
    const hasOutdatedValue = outdated.some(({ number }) => !number.centre);
    const wrong = hasOutdatedValue ? outdated : [...outdated, ...this.#neverRight()];
    this.mismatches = [...wrong, ...numbers.flatMap((number) => this.#wrongSpread(number, wrong) ?? [])];
  }

  /** Whether the claim's own text has the number, as it has a setting. */
  #isInText({ value, kind }: LineNumber): boolean {
    return this.claim.words.some((word) =>
      word.value === value && (word.kind === "percentage") === (kind === "percentage")
    );
  }

  /** The numbers that state a former value of the claim. */
  #outdated(): Mismatch[] {
    const all = this.numbers.filter((number) => !this.others.has(number)).flatMap((number) => {
      const readings = formerReadings(number, this.claim);
      // If the line has all the claim's present values, such a number equals a former value only by chance.
      const mayBeChance = this.matches.has(number) || this.#isInText(number) || (isRough(number) && number.value < 10);
      const hasChangedSign = readings.some(({ doubt }) => doubt === "sign");
      const isChance = this.#missing.length === 0 && mayBeChance && !hasChangedSign;
      return readings.length === 0 || isChance ? [] : [agreedReading(readings)];
    });
    const exact = all.filter(({ number }) => !isRough(number)).map(({ quantity }) => quantity);
    const found = all.filter(({ number, quantity }) => !(isRough(number) && quantity && exact.includes(quantity)));
    return found.map((it) =>
      it.doubt || this.#isSurelyMeant(it, found) ? it : { number: it.number, doubt: "whichNumber" }
    );
  }

  #isSurelyMeant({ number, quantity }: Mismatch, outdated: Mismatch[]): boolean {
    const rivals = outdated.filter((other) => other.number !== number).map((other) => other.quantity);
    if (rivals.includes(quantity)) return false;
    // One value may now be what another was. Then it is old only if the line has an old number for that one too.
    if (this.matches.get(number)?.some((fitting) => !rivals.includes(fitting))) return false;
    // A line that also has the new value may be describing the change.
    return [...this.matches].every(([other, fitting]) =>
      !fitting.includes(quantity!) || outdated.some((mismatch) => mismatch.number === other)
    );
  }

  /** The numbers that take the place of a missing value of the claim, and never were one of its values. */
  #neverRight(): Mismatch[] {
    if (this.#missing.length === 0) return [];
    const suspects = this.#suspects();
    const [only] = suspects;
    const isClear = suspects.length === 1 && this.#strays.includes(only!) && !only!.isName && !only!.bound &&
      (only!.kind !== "integer" || areCounts(this.#missing));
    if (!isClear) return suspects.map((number) => ({ number, doubt: "whichNumber" }));
    if (isComplement(only!, this.claim)) return [{ number: only!, doubt: "complement" }];
    return [guessedReading(only!, this.#missing)];
  }

  #suspects(): LineNumber[] {
    const { present } = this.claim;
    if (this.matches.keys().some(({ centre }) => !centre)) {
      // Beside a value that is right, the line may give a seed's or a median.
      return this.#strayDecimals.filter((it) =>
        !present.some((minor) => factorInLine(it, minor, present) !== undefined)
      );
    }
    const decimals = this.numbers.filter(({ centre, kind }) => !centre && kind !== "integer");
    return [this.#strayDecimals, this.#strays, decimals].find(({ length }) => length > 0) ?? [];
  }

  /** A deviation that follows this claim's mean, right or wrong, and is not one of the claim's deviations. */
  #wrongSpread(number: LineNumber, known: Mismatch[]): Mismatch | undefined {
    const { present } = this.claim;
    const wrongCentre = known.find((mismatch) => mismatch.number === number.centre);
    const centre = wrongCentre ? wrongCentre.quantity : this.matches.get(number.centre!)?.[0];
    if (!centre || known.some((mismatch) => mismatch.number === number)) return undefined;
    const factor = wrongCentre ? wrongCentre.amount! / centre.value : factorOf(number.centre!, centre) ?? 1;
    const fits = (it: Quantity): boolean => it.slack ? !!factorOf(number, it) : roundsTo(number, it.value * factor);
    const mayBeSpread = (it: Quantity): boolean => it !== centre && (!!it.isSpread || it.rank !== "minor");
    if (present.filter(mayBeSpread).some(fits)) return undefined;
    const spreads = present.filter(({ isSpread, rank }) => isSpread && rank !== "minor");
    if (spreads.length > 0) return guessedReading(number, spreads, factor);
    // A number in brackets is a deviation only if the claim has one.
    return number.before.includes("±") ? { number, doubt: "noSpread" } : undefined;
  }
}
