import { hashText } from "../../base/hash.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { searchPathOf } from "../../platform/search_path.ts";
import { canAffectResult, programName } from "../observe/programs.ts";
import { look } from "../outside/looks.ts";
import { watch, type WatchedProgram } from "../outside/watched.ts";
import type { Program } from "../runs/run_record.ts";
import type { FinishedRun } from "./finished_run.ts";

/** The programs that a run started by their paths, and the libraries that it loaded from no known installation. */
export function installedCodeOf({ observation }: FinishedRun): string[] {
  const libraries = [...observation.outsideCode].filter((path) => !observation.places.isInstalled(path));
  return [...observation.programs.keys().filter((path) => isAbsolute(path) && canAffectResult(path)), ...libraries];
}

/** The interpreters, compilers and other installed programs that a run started. This clone watches them from now on. */
export async function recordPrograms(finished: FinishedRun): Promise<Program[]> {
  const { observation, invocation, present } = finished;
  const searchPath = searchPathOf(invocation.env?.PATH ?? Deno.env.get("PATH"));
  const programs = new Map<string, Program>();
  const watched: Record<string, WatchedProgram> = {};
  for (const program of new Set([...observation.programs.keys(), ...installedCodeOf(finished)])) {
    const reported = observation.programs.get(program);
    const found = await look(present.root, "findProgram", { program, searchPath });
    if (!found || observation.wrote(found.path)) continue;
    const place = observation.places.spell(found.path);
    // The project's own programs are inputs like its other files.
    if (!reported && (place.inside || !canAffectResult(found.path))) continue;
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
