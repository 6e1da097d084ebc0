import { REPEATS_JUDGED_MAX } from "../../base/limits.ts";
import { touchedRepository } from "../claims/citable_run.ts";
import { endedByItself } from "../runs/endings.ts";
import { invocationKey } from "../runs/invocation_key.ts";
import { type RunRecord, succeeded } from "../runs/run_record.ts";
import type { RunIndex } from "./run_index.ts";
import type { RunJudge } from "./run_judge.ts";
import { bulkInputsMatch, hadSameInputs, recordsDiffer, usedOtherInterpreter } from "./same_inputs.ts";

/** Whether a run came to its own end, on inputs that are all known. */
export function isComparable(run: RunRecord): boolean {
  return endedByItself(run) && !run.failedUnderTrace && !run.piped && !run.foreignCode && touchedRepository(run);
}

type Outcomes = { passed: RunRecord[]; failed: RunRecord[] };

/** Finds the later runs of a run's command, with its settings and on its inputs. */
export class Repeats {
  /** By the first run of a command, then by invocation. */
  readonly #invocations = new Map<RunRecord, Map<string, Outcomes>>();
  readonly #failures = new Map<string, Promise<RunRecord | undefined>>();

  constructor(private readonly history: RunIndex, private readonly judge: RunJudge) {}

  /** The later runs of the same invocation that passed, whatever their inputs, oldest first. */
  passedAfter(run: RunRecord): RunRecord[] {
    return this.history.after(run, this.#outcomes(run).passed);
  }

  /** As `passedAfter`, for those that failed under the same interpreter. */
  failedAfter(run: RunRecord): RunRecord[] {
    return this.history.after(run, this.#outcomes(run).failed).filter((repeat) => !usedOtherInterpreter(run, repeat));
  }

  /** The newest later run that failed on the same inputs, if `run` is not stale. */
  failure(run: RunRecord): Promise<RunRecord | undefined> {
    return this.#failures.getOrInsertComputed(run.id, () => this.onSameInputs(run, this.failedAfter(run)));
  }

  /** The newest of these repeats that had the inputs of `run`, if that is not stale. They are given oldest first. */
  async onSameInputs(run: RunRecord, repeats: RunRecord[]): Promise<RunRecord | undefined> {
    const possible = repeats.filter((repeat) => !recordsDiffer(run, repeat)).reverse();
    // Judging is costly, so only some are judged. Those whose records match come first, so that none is crowded out.
    const { likely = [], others = [] } = Object.groupBy(
      possible,
      (it) => bulkInputsMatch(run, it) ? "likely" : "others",
    );
    for (const repeat of [...likely.slice(0, REPEATS_JUDGED_MAX), ...others.slice(0, REPEATS_JUDGED_MAX)]) {
      if (await hadSameInputs(run, repeat, this.judge)) return repeat;
    }
  }

  #outcomes(run: RunRecord): Outcomes {
    const { history } = this;
    const sameWords = history.repeats(run);
    const none = (): Outcomes => ({ passed: [], failed: [] });
    if (run.piped || sameWords.at(-1) === run) return none();
    const byInvocation = this.#invocations.getOrInsertComputed(sameWords[0]!, () => {
      const found = new Map<string, Outcomes>();
      for (const other of sameWords.filter(isComparable)) {
        const outcomes = found.getOrInsertComputed(invocationKey(history, other), none);
        outcomes[succeeded(other) ? "passed" : "failed"].push(other);
      }
      return found;
    });
    return byInvocation.get(invocationKey(history, run)) ?? none();
  }
}
