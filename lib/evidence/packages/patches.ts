// Another clone has no list of the files that a run loaded from packages. So the few that were written after their
// package was installed go into the ledger. Otherwise a test that passed thanks to a patch would count as passing in CI.

import { INSTALLING_MS_MAX, PATCHED_FILES_MAX } from "../../base/limits.ts";
import { isSource } from "../../code/language.ts";
import { isData } from "../../code/parts/parts.ts";
import { staysInside } from "../../platform/paths.ts";
import { isGuessable } from "../inputs/guessable.ts";
import type { Present } from "../inputs/present.ts";
import { look } from "../outside/looks.ts";
import type { Patch } from "../runs/run_record.ts";
import { type PackageFile, presentHashes } from "./loaded_source.ts";

/** `pathInFolder` starts at the folder of packages, and so means the same in every clone. */
export type InstalledFile = PackageFile & {
  pathInFolder: string;
  installedMs: number;
  metadata?: string;
  bytes: number;
  writtenMs: number;
};

/** Those of the files that were changed after their package was installed, the latest first. */
export async function findPatches(files: InstalledFile[], present: Present): Promise<Patch[]> {
  // An install script may fetch a program much later, and a different one for each system.
  const isText = ({ path }: InstalledFile): boolean => isSource(path) || isData(path);
  const later = files.filter((file) => file.writtenMs > file.installedMs + INSTALLING_MS_MAX && isText(file))
    .sort((one, other) => other.writtenMs - one.writtenMs);
  if (later.length === 0) return [];
  const hashes = await presentHashes(later.map(({ path }) => path), present);
  const hashed = later.flatMap((file) => {
    const hash = hashes.get(file.path);
    return hash ? { ...file, hash } : [];
  });
  // People touch whole environments, to keep a cluster from purging them.
  const isAsInstalled = await look(present.root, "areAsInstalled", { files: hashed });
  return hashed.filter((_, at) => !isAsInstalled[at]).slice(0, PATCHED_FILES_MAX).map((file) => {
    const hash = isGuessable(file) ? present.keys.keyed(file.hash) : file.hash;
    return { packageName: file.packageName, path: file.pathInFolder, hash };
  });
}

/** The patches whose file differs in the first of these folders that has it. */
export async function findLackingPatches(patches: Patch[], folders: string[], present: Present): Promise<Patch[]> {
  // The paths come from the ledger, which anyone with a branch can write.
  const sound = patches.filter(({ path }) => staysInside(path));
  const placesOf = ({ path }: Patch): string[] => folders.map((folder) => `${folder}/${path}`);
  const hashes = await presentHashes(sound.flatMap(placesOf), present);
  return sound.filter((patch) => {
    // Package managers lay files out differently, so one that is not found says nothing.
    const hash = placesOf(patch).map((path) => hashes.get(path)).find(Boolean);
    return hash && !present.keys.matches(patch.hash, hash);
  });
}
