// Whether a run's output shows a number that a claim states without citing it, as in "All 486 tests pass".

import { inUnitOf, singlesOut } from "./rounding.ts";
import { numbersIn, type Stated } from "./stated_numbers.ts";

/** Enough of a word to take "pass", "passes" and "passed" for one. */
function stemOf(word: string): string {
  return word.toLowerCase().slice(0, 4);
}

/** Text that a run printed or wrote. */
export class Printout {
  readonly #numbers: Stated[];

  constructor(text: string) {
    // Test runners colour their counts.
    // deno-lint-ignore no-control-regex
    this.#numbers = numbersIn(text.replace(/\x1b\[[\d;]*m/g, ""));
  }

  /**
   * Its counts of what `stated` counts: for "486 tests pass", those in "488 passed" and "tests: 488". Their sum is one
   * too, since a runner may print a count for each suite.
   */
  countsLike(stated: Stated): number[] {
    const stems = (stated.after.split(/[.,;]/)[0]!.match(/\p{L}{4,}/gu) ?? []).slice(0, 3).map(stemOf);
    const integers = this.#numbers.filter(({ kind }) => kind === "integer");
    return stems.flatMap((stem) => {
      const isBeside = (word: RegExpExecArray | null): boolean => word !== null && stemOf(word[1]!) === stem;
      const leading = integers.filter(({ after }) => isBeside(/^ (\p{L}+)/u.exec(after))).map(({ value }) => value);
      // "test 1", "test 2" and so on only number the lines above the total.
      const trailing = integers.findLast(({ before }) => isBeside(/(\p{L}+)"?[:= \t]+$/u.exec(before)));
      const sum = leading.length > 1 ? [leading.reduce((total, count) => total + count)] : [];
      return [...leading, ...sum, ...trailing ? [trailing.value] : []];
    });
  }

  shows(stated: Stated): boolean {
    if (stated.kind !== "integer") {
      const candidates = this.#numbers.flatMap(({ value, kind }) =>
        inUnitOf(stated, value, { isPercentage: kind === "percentage" })
      );
      const isVerbatim = this.#numbers.some(({ value, slack }) => value === stated.value && slack === stated.slack);
      return isVerbatim || singlesOut(stated, candidates);
    }
    const counts = this.countsLike(stated);
    const candidates = counts.length > 0 ? counts : this.#numbers.map(({ value }) => value);
    if (stated.bound && counts.length > 0) {
      return counts.some((count) => stated.bound === "above" ? count >= stated.value : count <= stated.value);
    }
    return candidates.some((count) => stated.slack > 0.5 ? singlesOut(stated, [count]) : count === stated.value);
  }
}
