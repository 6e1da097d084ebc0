// A program can ask what is installed in countless ways: an optional import, a version, a plugin, a search for types.
// No observer sees them all, so a check rests on one hash of everything in the environments that it used.

import { hashBytes } from "../../base/hash.ts";
import { isWithin } from "../../base/paths.ts";
import { statThroughLinks, textOrNothing } from "../../store/files.ts";
import type { HashCache } from "../../store/hash_cache.ts";
import { visibleEntries } from "../../store/walk_tree.ts";
import type { Ecosystem } from "../runs/run_record.ts";
import { nodePackagesFor } from "./node_packages.ts";

export type InstallationQuestion = { ecosystem: Ecosystem; folders: string[]; root: string };

const LISTS_OF_PNPM_AND_YARN = [".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml"];

/** Changes when a package comes, goes or gets another version. Null if none of the folders is there. */
export async function hashInstallation(
  { ecosystem, folders, root }: InstallationQuestion,
  cache: HashCache,
): Promise<string | null> {
  const existing = folders.filter((folder) => statThroughLinks(folder));
  // R keeps no versions in names or in one list.
  if (existing.length === 0 || ecosystem === "r") return null;
  const lines: string[] = [];
  for (const folder of existing) {
    lines.push(...ecosystem === "node" ? await nodeLines(folder, cache) : pythonLines(folder, root));
  }
  return await hashBytes(new TextEncoder().encode(lines.join("\n")));
}

function namesIn(folder: string): string[] {
  const names = visibleEntries(folder).map(({ name }) => name);
  return names.filter((name) => !name.startsWith(".") && name !== "__pycache__").sort();
}

/** The name of a distribution's metadata holds its version. */
function pythonLines(folder: string, root: string): string[] {
  return namesIn(folder).map((name) => {
    const searchPath = name.endsWith(".pth") ? textOrNothing(`${folder}/${name}`) ?? "" : "";
    // Each worktree's own environment points at that worktree's source.
    return `${name} ${isWithin(root, folder) ? searchPath.replaceAll(root, ".") : searchPath}`;
  });
}

/** An installer's own list covers every depth, and is quicker to read than each package. Bun keeps none. */
async function nodeLines(folder: string, cache: HashCache): Promise<string[]> {
  const hashes = await cache.hashAll(LISTS_OF_PNPM_AND_YARN.map((list) => `${folder}/${list}`));
  cache.save();
  const packages = nodePackagesFor(cache.root);
  const listed = [...[...hashes.values()].sort(), ...packages.listedByNpm(folder)];
  packages.save();
  if (listed.length > 0) return listed;
  return namesIn(folder).map((name) => name.startsWith("@") ? `${name} ${namesIn(`${folder}/${name}`)}` : name);
}
