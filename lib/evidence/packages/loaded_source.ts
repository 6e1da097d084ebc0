// A package that someone edits where it is installed keeps its version. So the files that a run used of its packages
// are hashed too. That can be thousands of files, so the clone keeps the list, and the ledger only names it.

import { hashBytes, isHash } from "../../base/hash.ts";
import { PACKAGE_LISTS_BYTES_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import { isSource } from "../../code/language.ts";
import type { Workspace } from "../../core/workspace.ts";
import { isSharedLibrary } from "../../platform/system_paths.ts";
import { registries } from "../../sharing/presence.ts";
import { confined, readIfPresent } from "../../store/files.ts";
import { pruneFolder } from "../../store/prune.ts";
import { writeCloneFile } from "../inputs/clone_files.ts";
import { manifestOf, type Members, parseManifest } from "../inputs/manifest.ts";
import type { Present } from "../inputs/present.ts";
import { mayBeCredential } from "../outside/kinds.ts";
import { look } from "../outside/looks.ts";

/** `path` is relative if the file lies in the repository. */
export type PackageFile = { packageName: string; path: string };

/** `hash` is the file's present one, or null if it is gone. */
export type EditedFile = PackageFile & { hash: string | null };

const LISTS_FOLDER = "package-source";

/** Native libraries are large, and nobody edits one by hand. Credentials are never opened. */
export function isWorthHashing(path: string): boolean {
  return isSource(path) || !(isNativeLibrary(path) || mayBeCredential(path));
}

export function isNativeLibrary(path: string): boolean {
  return isSharedLibrary(path) || /\.(node|pyd)$/.test(path);
}

/** Keeps the present hashes of these files, and gives the hash that names the list; undefined if there are none. */
export async function keepSourceHashes(files: PackageFile[], present: Present): Promise<string | undefined> {
  const hashes = await presentHashes(files.map(({ path }) => path), present);
  const members: Members = [];
  for (const { packageName, path } of files) {
    const hash = hashes.get(path);
    if (hash) members.push([path, `${hash} ${packageName}`]);
  }
  members.sort(([one], [other]) => one < other ? -1 : 1);
  if (members.length === 0) return undefined;
  const list = manifestOf(members);
  const listHash = await hashBytes(list);
  await writeCloneFile(present.workspace, `${LISTS_FOLDER}/${listHash}`, list);
  return listHash;
}

/** Drops the lists that no run has written for the longest, down to the limit, except those that are `needed`. */
export function pruneSourceLists(workspace: Workspace, needed: () => ReadonlySet<string>): void {
  for (const folder of listFolders(workspace)) pruneFolder(confined(folder, "write"), PACKAGE_LISTS_BYTES_MAX, needed);
}

function listFolders(workspace: Workspace): string[] {
  return registries(workspace).map((folder) => `${folder}/${LISTS_FOLDER}`);
}

function readList(workspace: Workspace, listHash: string): Members {
  // The hash comes from the ledger, which anyone with a branch can write.
  if (!isHash(listHash)) return [];
  const list = listFolders(workspace).map((folder) => readIfPresent(`${folder}/${listHash}`)).find(Boolean);
  return list ? parseManifest(list) : [];
}

/** The files of a kept list that differ now. `folders` are those in which this clone knows the packages to lie. */
export async function findEditedFiles(listHash: string, folders: string[], present: Present): Promise<EditedFile[]> {
  // A branch can force a list into the local folder, so none is trusted to say where cockpit may look.
  const isInPackages = (path: string): boolean =>
    !path.includes("/../") && folders.some((folder) => isWithin(folder, path));
  const files = readList(present.workspace, listHash).filter(([path]) => isInPackages(path)).map(([path, entry]) => {
    const [recorded, packageName = ""] = entry.split(" ");
    return { packageName, path, recorded };
  });
  const hashes = await presentHashes(files.map(({ path }) => path), present);
  return files.flatMap(({ packageName, path, recorded }) => {
    const hash = hashes.get(path) ?? null;
    return hash === recorded ? [] : { packageName, path, hash };
  });
}

/** Answers for at least these files. Most runs load the same ones, so each is looked at once for all of them. */
export async function presentHashes(paths: string[], present: Present): Promise<ReadonlyMap<string, string | null>> {
  const known = present.once("package source", () => new Map<string, string | null>());
  const unknown = paths.filter((path) => !known.has(path)).sort();
  if (unknown.length === 0) return known;
  const hashes = await look(present.root, "hashFiles", { paths: unknown });
  unknown.forEach((path, at) => known.set(path, hashes[at] ?? null));
  return known;
}
