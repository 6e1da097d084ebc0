import { hashText } from "../../base/hash.ts";
import { isWithin } from "../../base/paths.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { canAffectResult, programName } from "../observe/programs.ts";
import { watch, type WatchedProgram } from "../outside/watched.ts";
import type { FoundProgram } from "../packages/programs.ts";
import type { Program } from "../runs/run_record.ts";
import { type FinishedRun, searchPathOfCommand } from "./finished_run.ts";

/** The programs that a run started by their paths, and the libraries that it loaded from no known installation. */
export function installedCodeOf({ observation }: FinishedRun): string[] {
  const libraries = [...observation.outsideCode].filter((path) => !observation.places.isInstalled(path));
  return [...observation.programs.keys().filter((path) => isAbsolute(path) && canAffectResult(path)), ...libraries];
}

/** Programs such as `.venv/bin/ruff`, which need load no package, and so are known only by having been started. */
export async function programsInEnvironments(finished: FinishedRun): Promise<string[]> {
  const { observation, before } = finished;
  if (before.packages.length === 0) return [];
  const isInEnvironment = (program: string): boolean => {
    const { path, inside } = observation.places.spell(program);
    return inside && /\/(bin|Scripts)\/[^/]+$/.test(path) && before.packages.some((folder) => isWithin(folder, path));
  };
  const paths: string[] = [];
  for (const [program, reported] of observation.programs) {
    const found = reported ? undefined : await findStarted(program, finished);
    if (found && canAffectResult(found.path) && isInEnvironment(found.path)) paths.push(found.path);
  }
  return paths;
}

/** `program` is as in `Observation.programs`. */
export function findStarted(program: string, finished: FinishedRun): Promise<FoundProgram | undefined> {
  const { present, present: { root } } = finished;
  if (isAbsolute(program)) return present.look("findProgram", { program });
  return present.look("findOnPath", { name: program, searchPath: searchPathOfCommand(finished), root });
}

/**
 * The interpreters, compilers and other installed programs that a run started. This clone watches them from now on.
 * `unowned` are those of the repository's environments that belong to no package.
 */
export async function recordPrograms(finished: FinishedRun, unowned: string[]): Promise<Program[]> {
  const { observation, present } = finished;
  const programs = new Map<string, Program>();
  const watched: Record<string, WatchedProgram> = {};
  for (const program of new Set([...observation.programs.keys(), ...installedCodeOf(finished)])) {
    const reported = observation.programs.get(program);
    const found = await findStarted(program, finished);
    if (!found || observation.wrote(found.path)) continue;
    const place = observation.places.spell(found.path);
    // The project's own programs are inputs like its other files, and those of its packages count by their version.
    const countsOtherwise = place.inside && !unowned.includes(found.path);
    if (!reported && (countsOtherwise || !canAffectResult(found.path))) continue;
    const id = present.keys.idOf(place.path);
    // An interpreter that is stopped before its hook reports is still the one that earlier runs used.
    const known = present.watched.programs[id];
    const knownVersion = known?.stamp === found.stamp ? known.version : undefined;
    const version = reported?.version ?? programs.get(id)?.version ?? knownVersion ??
      `build ${hashText(found.stamp).slice(0, 8)}`;
    programs.set(id, { name: reported?.name ?? programName(found.path), id, version });
    watched[id] = { path: place.path, stamp: found.stamp, version };
  }
  await watch(present.workspace, { programs: watched });
  return [...programs.values()];
}
