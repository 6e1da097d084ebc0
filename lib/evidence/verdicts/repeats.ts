import { REPEATS_JUDGED_MAX } from "../../base/limits.ts";
import { touchedRepository } from "../claims/citable_run.ts";
import { endedByItself } from "../runs/endings.ts";
import { invocationKey } from "../runs/invocation_key.ts";
import { type RunRecord, succeeded } from "../runs/run_record.ts";
import type { RunIndex } from "./run_index.ts";
import type { RunJudge } from "./run_judge.ts";
import {
  bulkInputsMatch,
  hadSameInputs,
  interpretersOf,
  recordedInputs,
  recordsDiffer,
  usedOtherInterpreter,
} from "./same_inputs.ts";

/** Whether a run came to its own end, on inputs that are all known. */
export function isComparable(run: RunRecord): boolean {
  return endedByItself(run) && !run.failedUnderTrace && !run.piped && !run.foreignCode && touchedRepository(run);
}

/** The comparable runs of one invocation, oldest first, and selections from them that many cited runs share. */
class Outcomes {
  readonly passed: RunRecord[] = [];
  readonly failed: RunRecord[] = [];
  readonly #selections = new Map<string, RunRecord[]>();

  failedUnderInterpreterOf(run: RunRecord): RunRecord[] {
    return this.#select(this.failed, ["failed", ...interpretersOf(run)], (it) => !usedOtherInterpreter(run, it));
  }

  /** Leaves out those whose records alone show other inputs. */
  failedLike(run: RunRecord): RunRecord[] {
    const failed = this.failedUnderInterpreterOf(run);
    if (failed.length === 0) return failed;
    const key = ["failed like", recordedInputs(run), ...interpretersOf(run)];
    return this.#select(failed, key, (it) => !recordsDiffer(run, it));
  }

  passedLike(run: RunRecord): RunRecord[] {
    return this.#select(this.passed, ["passed like", recordedInputs(run)], (it) => !recordsDiffer(run, it));
  }

  #select(runs: RunRecord[], key: string[], isWanted: (run: RunRecord) => boolean): RunRecord[] {
    return runs.length === 0 ? runs : this.#selections.getOrInsertComputed(key.join("\0"), () => runs.filter(isWanted));
  }
}

const NO_OUTCOMES = new Outcomes();

/** Finds the later runs of a run's command, with its settings and on its inputs. */
export class Repeats {
  /** By the first run of a command, then by invocation. */
  readonly #invocations = new Map<RunRecord, Map<string, Outcomes>>();
  readonly #outcomesByRun = new Map<RunRecord, Outcomes>();
  readonly #failures = new Map<string, Promise<RunRecord | undefined>>();

  constructor(readonly history: RunIndex, private readonly judge: RunJudge) {}

  /** The latest `count` later runs of the same invocation that passed, whatever their inputs, oldest first. */
  passedAfter(run: RunRecord, count: number = Infinity): RunRecord[] {
    return this.history.after(run, this.#outcomes(run).passed, count);
  }

  /** As `passedAfter`, for those that failed under the same interpreter. */
  failedAfter(run: RunRecord, count: number = Infinity): RunRecord[] {
    return this.history.after(run, this.#outcomes(run).failedUnderInterpreterOf(run), count);
  }

  /**
   * The passing runs that may have had the inputs of `run`, or with `anyInputs` all of them. Earlier ones may be among
   * them, so that runs with like records get the very same list.
   */
  passedLike(run: RunRecord, anyInputs: boolean): readonly RunRecord[] {
    return anyInputs ? this.#outcomes(run).passed : this.#outcomes(run).passedLike(run);
  }

  /** The newest later run that failed on the same inputs, if `run` is not stale. */
  failure(run: RunRecord): Promise<RunRecord | undefined> {
    return this.#failures.getOrInsertComputed(
      run.id,
      () => this.onSameInputs(run, this.history.newestAfter(run, this.#outcomes(run).failedLike(run))),
    );
  }

  /** The first of these repeats that had the inputs of `run`, if that is not stale. They are given newest first. */
  async onSameInputs(run: RunRecord, repeats: Iterable<RunRecord>): Promise<RunRecord | undefined> {
    // Judging is costly, so only some are judged. Those whose records match come first, so that none is crowded out.
    const lessLikely: RunRecord[] = [];
    let judged = 0;
    for (const repeat of repeats) {
      if (recordsDiffer(run, repeat)) continue;
      if (!bulkInputsMatch(run, repeat)) lessLikely.push(repeat);
      else if (judged++ < REPEATS_JUDGED_MAX && await hadSameInputs(run, repeat, this.judge)) return repeat;
    }
    for (const repeat of lessLikely.slice(0, REPEATS_JUDGED_MAX)) {
      if (await hadSameInputs(run, repeat, this.judge)) return repeat;
    }
  }

  #outcomes(run: RunRecord): Outcomes {
    return this.#outcomesByRun.getOrInsertComputed(run, () => this.#findOutcomes(run));
  }

  #findOutcomes(run: RunRecord): Outcomes {
    const { history } = this;
    const sameWords = history.repeats(run);
    if (run.piped || sameWords.at(-1) === run) return NO_OUTCOMES;
    const byInvocation = this.#invocations.getOrInsertComputed(sameWords[0]!, () => {
      const found = new Map<string, Outcomes>();
      for (const other of sameWords.filter(isComparable)) {
        const outcomes = found.getOrInsertComputed(invocationKey(history, other), () => new Outcomes());
        outcomes[succeeded(other) ? "passed" : "failed"].push(other);
      }
      return found;
    });
    return byInvocation.get(invocationKey(history, run)) ?? NO_OUTCOMES;
  }
}
