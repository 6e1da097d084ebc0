// The paths of which a run needed more than their content or their existence.

import { NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { byPath, extensionOf } from "../../base/paths.ts";
import { isSource, SCRIPT_EXTENSIONS } from "../../code/language.ts";
import { keepsFileModes, obstacleToStarting, startOf } from "../inputs/path_kinds.ts";
import type { PathKind } from "../runs/run_record.ts";
import { statsAfterRun } from "./changed_since_start.ts";
import { type FinishedRun, mayBeIgnored } from "./finished_run.ts";

/** Reading the start of every executable file would be slow for a data set that was copied from Windows. */
const SCRIPT_NAME = new RegExp(`^(\\.(${SCRIPT_EXTENSIONS.join("|")}))?$`, "i");

/** `found` were looked for and never read. `assumed` count as read, although nothing saw that. */
export function recordKinds(
  found: string[],
  assumed: string[],
  own: Set<string>,
  finished: FinishedRun,
): Record<string, PathKind> {
  const { before, present } = finished;
  const kinds = byPath<PathKind>();
  for (const path of found) {
    if (before.folders.has(path)) kinds[path] = "folder";
    else if (before.stats.get(path)?.isFile) kinds[path] = "file";
  }
  const programs = keepsFileModes(present) ? programsUsed(assumed, finished) : [];
  for (const path of programs.filter((path) => !own.has(path)).slice(0, NAMED_INPUTS_MAX)) kinds[path] = "program";
  return kinds;
}

/** The project's programs that the run started, and then the scripts that it may have started or tested. */
function programsUsed(assumed: string[], finished: FinishedRun): string[] {
  const { observation, before, present } = finished;
  const isExecutable = (path: string): boolean => {
    const stat = before.stats.get(path);
    return !!stat?.isFile && stat.isExecutable;
  };
  const isScript = (path: string): boolean =>
    isExecutable(path) && SCRIPT_NAME.test(extensionOf(path)) && startOf(path, present).startsWith("#!");

  const started = observation.programs.keys().filter((program) => program.includes("/"))
    .map((program) => observation.places.resolve(program).path);
  // An interpreter that was handed a script does not care whether it is executable.
  const touched = observation.touches.entries()
    .filter(([, { read, looked }]) => read !== "code" || looked === "own")
    .map(([path]) => path);
  const withinReach = assumed.filter((path) => isExecutable(path) && !mayBeIgnored(path, finished));
  const used = new Set([...started.filter(isExecutable), ...touched.filter(isScript), ...withinReach.filter(isScript)]);
  return [...used].filter((path) => !observation.touches.get(path)?.setMode && !obstacleToStarting(path, present));
}

/** Those of the inputs that are source and were executable once the run had ended, less those that git ignores. */
export function executableSource(inputs: string[], finished: FinishedRun): string[] {
  const statNow = statsAfterRun(finished.present);
  const isExecutable = (path: string): boolean => {
    const stat = statNow(path);
    return !!stat?.isFile && stat.isExecutable;
  };
  const executable = inputs.filter((path) => isSource(path) && isExecutable(path) && !finished.ignored.entryFor(path));
  return [...new Set(executable)].sort().slice(0, NAMED_INPUTS_MAX);
}
