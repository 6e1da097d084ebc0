import type { Found } from "../claims/comparison_log.ts";
import type { RunRecord } from "../runs/run_record.ts";
import type { RunIndex } from "./run_index.ts";

/** What one run left in a file or a stream: the hash of it all, and the value at the cited address if that is known. */
export interface Result {
  repeat: RunRecord;
  hash: string;
  found?: Found;
}

/** Both ends are NaN if a value is not a number. */
export type Range = { lowest: number; highest: number };

/** The results of one command's runs. Each of those runs may have a claim, so no question walks the whole series. */
export class ResultSeries {
  readonly #runs: RunRecord[];
  /** For each result, the index of the nearest earlier one with another hash, or -1. */
  readonly #previousOther: number[] = [];
  /** For each result, the range of its value and all later ones. */
  readonly #ranges: Range[];

  /** `results` are oldest first. */
  constructor(private readonly history: RunIndex, readonly results: readonly Result[]) {
    this.#runs = results.map(({ repeat }) => repeat);
    for (const [at, { hash }] of results.entries()) {
      this.#previousOther.push(results[at - 1]?.hash === hash ? this.#previousOther[at - 1]! : at - 1);
    }
    let range: Range = { lowest: Infinity, highest: -Infinity };
    this.#ranges = results.toReversed().map(({ found }) => {
      const number = typeof found?.value === "number" ? found.value : NaN;
      range = { lowest: Math.min(range.lowest, number), highest: Math.max(range.highest, number) };
      return range;
    }).reverse();
  }

  /** The results that came after `run` and do not have its hash, newest first. */
  *otherThan(run: RunRecord, ownHash: string | undefined): Generator<Result> {
    const first = this.history.indexAfter(run, this.#runs);
    let at = this.results.length - 1;
    while (at >= first) {
      const result = this.results[at]!;
      if (result.hash === ownHash) {
        at = this.#previousOther[at]!;
      } else {
        yield result;
        at--;
      }
    }
  }

  /** Undefined if no result came after `run`. */
  rangeAfter(run: RunRecord): Range | undefined {
    return this.#ranges[this.history.indexAfter(run, this.#runs)];
  }
}
