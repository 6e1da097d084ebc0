// Hydra, Lightning and many scripts give each run a folder of its own, named after the time or numbered.

import { outputOf, type RunRecord } from "./run_record.ts";

const DAY_MS = 86_400_000;

/** Hours and minutes, perhaps with seconds and their fraction, as they follow a date in a name. */
const TIME = String.raw`[-_T/ .]?(?:[01]\d|2[0-3])[-_:.h]?[0-5]\d(?:[-_:.m]?[0-5]\d(?:\.\d+)?)?`;

/** The ways to write each date that a clock, in any time zone, showed during the run. */
function datePatterns({ startedAt, durationMs }: RunRecord): string[] {
  const startMs = Date.parse(startedAt);
  const moments = [startMs - DAY_MS * 0.6, startMs, startMs + DAY_MS * 0.6, startMs + durationMs];
  return moments.filter(Number.isFinite).flatMap((ms) => {
    const [, day, monthName, year] = new Date(ms).toUTCString().split(" ");
    const month = String(new Date(ms).getUTCMonth() + 1).padStart(2, "0");
    return [`(?:${year}|${year!.slice(2)})[-_./]?${month}[-_./]?${day}`, `${monthName}${day}`];
  });
}

/**
 * Gives a function that blanks the run's own date and time in a path. Any other date, and any other number, may be a setting or a
 * step, and so tells results apart.
 */
function timelessPaths(run: RunRecord): (path: string) => string {
  const stamp = new RegExp(`(?<!\\d)(?:${datePatterns(run).join("|")})(?:${TIME})?(?!\\d)`, "g");
  const startMs = Date.parse(run.startedAt);
  const isDuringRun = (ms: number): boolean => ms > startMs - 1000 && ms < startMs + run.durationMs + 60_000;
  return (path) =>
    path.replace(stamp, "\0")
      .replace(/(?<!\d)(\d{10})(?:\.?\d+)?/g, (digits, seconds) => isDuringRun(seconds * 1000) ? "\0" : digits)
      .replace(/(?<=(^|\/)version_)\d+(?=\/)/g, "\0");
}

function outputsLike(run: RunRecord, timeless: string): string[] {
  const withoutTime = timelessPaths(run);
  return Object.keys({ ...run.outputs, ...run.allowedOutputs }).filter((path) => withoutTime(path) === timeless);
}

/** Whether a path is named after the run's time or number, so that a repeat would write to another. */
export function bearsTimeOf(run: RunRecord, path: string): boolean {
  return /\d/.test(path) && timelessPaths(run)(path) !== path;
}

/** Where `repeat` wrote what `run` wrote to `path`. It is `path` itself, unless one other output plainly took its place. */
export function sameOutputIn(repeat: RunRecord, run: RunRecord, path: string): string {
  if (outputOf(repeat, path) || !bearsTimeOf(run, path)) return path;
  const timeless = timelessPaths(run)(path);
  const before = outputsLike(run, timeless);
  const now = outputsLike(repeat, timeless);
  return before.length === 1 && now.length === 1 ? now[0]! : path;
}
