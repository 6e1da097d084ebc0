// Only strace sees native code search for a path, as Node does for a module whose name the source computes.

import { basename } from "pathe";
import { parentOf } from "../../base/paths.ts";
import { selector } from "../inputs/trees.ts";
import type { Observation } from "../observe/observation.ts";
import type { Snapshot } from "./snapshot.ts";

/** Whether the run looked in vain for a path whose later creation the hooks alone would not notice. */
export async function missedLooks(traced: Observation, hooks: Observation, before: Snapshot): Promise<boolean> {
  const globs = [...hooks.searches.values()].flatMap((ofFolder) => [...ofFolder]);
  const isSearchedFor = globs.length > 0 ? await selector({ named: globs }) : (): boolean => false;
  const wasSeen = (path: string): boolean =>
    hooks.touches.has(path) || hooks.touches.get(parentOf(path))?.listed === "own" || isSearchedFor(path);
  const isMissing = (path: string): boolean =>
    !before.stats.has(path) && !before.folders.has(path) && !traced.wrote(path);
  return traced.touches.entries().some(([path, { inside, looked }]) =>
    inside && looked === "native" && isMissing(path) && !wasSeen(path) && !isResolverHabit(path, hooks)
  );
}

/** Whether a resolver tries this path whatever the project imports, so that nobody would put a module there. */
function isResolverHabit(path: string, { places: { root } }: Observation): boolean {
  const isAddon = path.endsWith(".node");
  // Vite seeks a web page to start from, and tries each absolute path below the root too.
  const isVites = basename(path).startsWith("index.html") || `/${path}`.startsWith(`${root}/`);
  const isCompiledInit = /^__init__\.(.*\.)?(so|pyd|pyc)$/.test(basename(path));
  return isAddon || isVites || isCompiledInit;
}
