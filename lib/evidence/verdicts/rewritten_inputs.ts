// A file that a run read and then wrote, such as a checkpoint, is expected to change with that run and with later ones.

import { type RunRecord, sweepKey } from "../runs/run_record.ts";

/** An empty object or list, with its line end: a results file that nobody has put anything in yet. */
const EMPTY_RESULTS_BYTES_MAX = 4;
/** A database often holds a script's data beside what the script adds to it. */
const DATABASE = /\.(db|sqlite3?|duckdb|h5|hdf5)$/i;

/** Whether all that `run` found in `path`, before it wrote there itself, came from other runs, or may have. */
export function gathersResults(run: RunRecord, path: string): boolean {
  const output = run.outputs?.[path];
  if (output?.guessed) return true;
  if (!output || run.changedDuring?.includes(path)) return false;
  return (output.before?.bytes ?? 0) <= EMPTY_RESULTS_BYTES_MAX ||
    (run.upstream ?? []).some((link) => link.paths.includes(path));
}

/**
 * Of the later runs that wrote the file, oldest first, those whose writes do not make `run` stale. They end at the first
 * run of another script, which may have changed the data, unless the file only gathers results.
 */
export function harmlessWriters(run: RunRecord, path: string, later: RunRecord[]): RunRecord[] {
  if (gathersResults(run, path) && !DATABASE.test(path)) return later;
  const firstOther = later.findIndex((other) => sweepKey(other) !== sweepKey(run));
  return firstOther < 0 ? later : later.slice(0, firstOther);
}
