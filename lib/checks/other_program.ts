// After `nvm use` or `conda activate`, a check's words start other programs. The old ones are still installed, so the
// verdict of a run that used them finds no change.

import { dirname } from "pathe";
import type { Present } from "../evidence/inputs/present.ts";
import type { NamedProgram } from "../evidence/outside/watched.ts";
import { activatedEnvironment, liesIn } from "../evidence/packages/on_path.ts";
import type { FoundProgram } from "../evidence/packages/programs.ts";
import type { RunRecord } from "../evidence/runs/run_record.ts";
import { isAbsolute } from "../platform/paths.ts";
import { searchPathOf } from "../platform/search_path.ts";
import { withoutHome } from "../platform/user.ts";

/** In words, the first program that the run took from PATH and that this caller's PATH has another of. */
export async function otherProgramOnPath(run: RunRecord, present: Present): Promise<string | undefined> {
  const activated = activatedEnvironment(Deno.env.get);
  const searchPath = searchPathOf(Deno.env.get("PATH"));
  // Programs differ from one machine to the next, so only the clone that started one compares it.
  for (const used of (run.toolchain?.onPath ?? []).flatMap((id) => present.watched.onPath[id] ?? [])) {
    // Hooks and editors often have no environment activated, and mean the project's usual one.
    if (used.inEnvironment && !activated) continue;
    const found = await present.look("findOnPath", { name: used.name, searchPath, root: present.root });
    if (!found || isSameProgram(found, used, activated)) continue;
    const now = found.path === used.path ? "another program" : withoutHome(found.path);
    return `it ran ${withoutHome(used.path)}, and ${used.name} is now ${now}`;
  }
}

function isSameProgram(found: FoundProgram, used: NamedProgram, activated: string | undefined): boolean {
  // What changes within an environment shows in its packages.
  if (used.inEnvironment) return isInSameFolder(found, used);
  // An environment links to the Python that made it, but has packages of its own.
  return found.stamp === used.stamp && (isInSameFolder(found, used) || !liesIn(activated, found));
}

/** A folder of the repository, such as `.venv/bin`, stands for that of every worktree. */
function isInSameFolder(found: FoundProgram, used: NamedProgram): boolean {
  const folder = dirname(used.path);
  return isAbsolute(folder) ? dirname(found.path) === folder : dirname(found.path).endsWith(`/${folder}`);
}
