// Whether two runs of one command had the same inputs, so that they should have given the same result.

import { REST } from "../../code/units.ts";
import type { CodeInput, RunRecord } from "../runs/run_record.ts";
import type { RunJudge } from "./run_judge.ts";
import type { Reason } from "./verdict.ts";

/** What a command left behind last time is not an input, although an unobserved run has to list it as one. */
function isOwnOutput(path: string | null, runs: RunRecord[]): boolean {
  return path !== null && runs.some(({ outputs = {}, parts }) => Object.hasOwn(outputs, path) && !parts?.[path]);
}

function disagree<T>(
  first: Record<string, T> = {},
  second: Record<string, T> = {},
  differ: (a: T, b: T, name: string) => boolean = (a, b) => a !== b,
): boolean {
  return Object.keys(first).some((name) => Object.hasOwn(second, name) && differ(first[name]!, second[name]!, name));
}

function codeDiffers(first: CodeInput, second: CodeInput): boolean {
  // Hashes with and without prose cannot be compared. Nor does the whole top level count where only part was needed.
  if (first.hash === second.hash || !first.needed !== !second.needed) return false;
  return disagree(first.units, second.units, (a, b, unit) => a !== b && !(first.needed && unit === REST));
}

/** Whether the two records alone show different inputs. This spares judging most runs of an edit-and-test loop. */
export function recordsDiffer(run: RunRecord, repeat: RunRecord): boolean {
  const filesDiffer = (a: string, b: string, path: string): boolean => {
    if (a === b) return false;
    const first = run.parts?.[path];
    const second = repeat.parts?.[path];
    return first && second ? disagree(first, second) : !isOwnOutput(path, [run, repeat]);
  };
  return disagree(run.code, repeat.code, codeDiffers) || disagree(run.files, repeat.files, filesDiffer) ||
    disagree(run.toolchain?.versions, repeat.toolchain?.versions);
}

/** All that `recordsDiffer` reads of its first run. Runs for which this is equal differ from the same repeats. */
export function recordedInputs(run: RunRecord): string {
  const files = Object.entries(run.files ?? {}).filter(([path]) => !isOwnOutput(path, [run]));
  return JSON.stringify([run.code, files, run.parts, run.toolchain?.versions, Object.keys(run.outputs ?? {})]);
}

/**
 * Whether both runs read a file and wrote it back, as with a checkpoint, and so began from different states.
 * `resultsFile` is one in which they only gather their results.
 */
export function resumedElsewhere(run: RunRecord, repeat: RunRecord, resultsFile: string | undefined): boolean {
  const isState = (path: string): boolean =>
    path !== resultsFile && !run.parts?.[path] &&
    [run, repeat].every(({ outputs }) => outputs?.[path]?.how === "updated");
  return disagree(run.files, repeat.files, (a, b, path) => a !== b && isState(path));
}

/** Whether the two records show the same content for what a clone may lack, or can compare only as a whole. */
export function bulkInputsMatch(run: RunRecord, repeat: RunRecord): boolean {
  const bulk = ({ trees = [], outside }: RunRecord): string =>
    JSON.stringify([trees.map(({ folder, hash, ignoredHash }) => [folder, hash, ignoredHash]), outside]);
  return bulk(run) === bulk(repeat);
}

/** A command that fails under another interpreter, as when an environment was not activated, lacked its packages. */
export function usedOtherInterpreter(run: RunRecord, repeat: RunRecord): boolean {
  return interpretersOf(repeat).some((place) => !interpretersOf(run).includes(place));
}

export function interpretersOf({ toolchain }: RunRecord): string[] {
  return Object.keys(toolchain?.installations ?? {});
}

/** How the repeat's inputs differ from the present, apart from the command's own earlier outputs. */
export async function inputChanges(run: RunRecord, repeat: RunRecord, judge: RunJudge): Promise<Reason[]> {
  const own = (await judge.verdict(repeat.id)).reasons.filter(({ origin }) => origin === repeat.id);
  const changes = own.filter(({ path }) => !isOwnOutput(path, [run, repeat]));
  for (const link of repeat.upstream ?? []) {
    const isOverwritten = (path: string): boolean => repeat.outputs?.[path]?.how === "unseen";
    if (link.run !== run.id && !link.paths.every(isOverwritten)) {
      changes.push(...await judge.upstreamReasons(repeat, link));
    }
  }
  return changes;
}

/**
 * For a `run` that is not stale: its inputs are the present ones, so the repeat's are the same if they are too.
 * The records alone cannot tell, since a run that fails early never reads most of its inputs.
 */
export async function hadSameInputs(run: RunRecord, repeat: RunRecord, judge: RunJudge): Promise<boolean> {
  const changes = await inputChanges(run, repeat, judge);
  if (changes.length === 0) return true;
  // What this clone cannot check may still be the same in both records.
  const doubts = new Set((await judge.verdict(run.id)).reasons.map(({ cause }) => cause));
  return changes.every(({ status, cause }) => status === "unverified" && doubts.has(cause)) &&
    bulkInputsMatch(run, repeat);
}
