// A Python that dropped its hook may have loaded any package of its environment.

import { searchPathOf } from "../../platform/search_path.ts";
import { programName } from "../observe/programs.ts";
import { look } from "../outside/looks.ts";
import { textOfCommand } from "./command_scripts.ts";
import type { FinishedRun } from "./finished_run.ts";

/** A script that overwrites Python's path, or starts Python so that it ignores that path. */
const DROPS_HOOK = /\bPYTHONPATH\s*:?=(?![^\n]*\$+[({]?PYTHONPATH)|\bpython[\d.]*\s+-[A-Za-z]*[IES]\b/;

/** The folders of packages that such a Python would search; none if every Python was observed. */
export async function unseenPackageFolders(finished: FinishedRun): Promise<string[]> {
  const { observation, invocation, present: { root } } = finished;
  if (observation.blindSpots.size === 0) return [];
  const started = [...observation.programs].filter(([path, hook]) => !hook && programName(path) === "python");
  const text = textOfCommand(finished).replaceAll("\n-", " -");
  if (started.length === 0 && !DROPS_HOOK.test(text)) return [];
  const named = text.match(/(?<=^|\s)\/\S+\/python[\d.]*(?=\s)/g) ?? [];
  const programs = [...started.map(([path]) => path), ...named, "python", "python3"];
  const searchPath = searchPathOf(invocation.env?.PATH ?? Deno.env.get("PATH"));
  return await look(root, "findEnvironment", { ecosystem: "python", root, programs, searchPath });
}
