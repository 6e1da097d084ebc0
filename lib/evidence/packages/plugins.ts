// Some Python packages load every plugin that is installed, so that a new one can change a result though no code
// names it. Other packages load a plugin only when asked for it by name, and those do not count.

import { textOrNothing } from "../../store/files.ts";
import { distributionsIn } from "./installed.ts";

/** For each such package, the groups of entry points that it loads. */
const PLUGIN_GROUPS = new Map<string, string[]>([
  ["pytest", ["pytest11"]],
  ["hypothesis", ["hypothesis"]],
  ["tox", ["tox"]],
  ["flake8", ["flake8.extension"]],
  ["mdformat", ["mdformat.parser_extension", "mdformat.codeformatter"]],
  ["pydantic", ["pydantic"]],
  ["torch", ["torch.backends"]],
  ["jax", ["jax_plugins"]],
  ["numba", ["numba_extensions"]],
]);

/** The groups of entry points that a run loads in full if it loads these packages. */
export function pluginGroupsOf(packageNames: string[]): string[] {
  return packageNames.flatMap((name) => PLUGIN_GROUPS.get(name) ?? []);
}

/** The distributions in these folders that have an entry point in any of the groups. */
export function findPlugins({ folders, groups }: { folders: string[]; groups: string[] }): string[] {
  if (groups.length === 0) return [];
  const plugins = folders.flatMap(distributionsIn).filter(({ metadata }) => {
    const entryPoints = textOrNothing(`${metadata}/entry_points.txt`) ?? "";
    return groups.some((group) => entryPoints.includes(`[${group}]`));
  });
  return [...new Set(plugins.map(({ name }) => name))].sort();
}
