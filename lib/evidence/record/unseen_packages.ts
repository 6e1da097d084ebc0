// A Python that dropped its hook may have loaded any package of its environment, and so may a program that has none.

import { programName } from "../observe/programs.ts";
import { look } from "../outside/looks.ts";
import { textOfCommand } from "./command_scripts.ts";
import { type FinishedRun, searchPathOfCommand, variableOf } from "./finished_run.ts";

/** A script that overwrites Python's path, or starts Python so that it ignores that path. */
const DROPS_HOOK = /\bPYTHONPATH\s*:?=(?![^\n]*\$+[({]?PYTHONPATH)|\bpython[\d.]*\s+-[A-Za-z]*[IES]\b/;

/** The folders of packages that such a Python would search; none if every Python was observed. */
export async function unseenPackageFolders(finished: FinishedRun): Promise<string[]> {
  const { observation, present: { root } } = finished;
  if (observation.blindSpots.size === 0) return [];
  const started = [...observation.programs].filter(([path, hook]) => !hook && programName(path) === "python");
  const text = textOfCommand(finished).replaceAll("\n-", " -");
  if (started.length === 0 && !DROPS_HOOK.test(text)) return [];
  const named = text.match(/(?<=^|\s)\/\S+\/python[\d.]*(?=\s)/g) ?? [];
  const programs = [...started.map(([path]) => path), ...named, "python", "python3"];
  const searchPath = searchPathOfCommand(finished);
  return await look(root, "findEnvironment", { ecosystem: "python", root, programs, searchPath });
}

/** The packages of the activated environment, if a program ran unseen. It may be a type checker, which reads them. */
export async function activePackageFolders(finished: FinishedRun): Promise<string[]> {
  const { observation, present: { root } } = finished;
  const ownPrefix = variableOf("VIRTUAL_ENV", finished) || variableOf("CONDA_PREFIX", finished);
  if (observation.blindSpots.size === 0 || !ownPrefix) return [];
  return await look(root, "findEnvironment", { ecosystem: "python", root, ownPrefix, programs: [], searchPath: [] });
}
