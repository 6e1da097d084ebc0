import { DATA_FOLDER_ENTRIES_MAX, WATCHED_FOLDERS_MAX } from "../../base/limits.ts";
import { ancestry, childOf, parentOf } from "../../base/paths.ts";
import { isSkippedName, isSkippedPath } from "../../store/walk_tree.ts";
import type { Relevance } from "./relevance.ts";

/**
 * The folders worth a watch of their own, the root first and the most important next: those of files that runs used,
 * then the project's, then ignored data that a run read as a tree. Packages and unused data are never entered.
 */
export async function foldersToWatch(root: string, relevance: Relevance): Promise<string[]> {
  const usedFolders = new Set([...relevance.files.values().map(parentOf), ...relevance.trees]);
  const used = [...usedFolders].filter((folder) => !isSkippedPath(folder)).flatMap((folder) => [...ancestry(folder)]);
  const project: string[] = [];
  const data = [...await relevance.ignored([...relevance.trees])].filter((folder) => !isSkippedPath(folder));
  // Breadth first, so that the limit leaves out the deepest folders.
  let level = ["."];
  while (level.length > 0 && project.length < WATCHED_FOLDERS_MAX) {
    project.push(...level);
    const below: string[] = [];
    for (const folder of level) {
      below.push(...await subfolders(root, folder, Infinity, WATCHED_FOLDERS_MAX - below.length));
    }
    const ignored = await relevance.ignored(below);
    level = below.filter((folder) => !ignored.has(folder));
    data.push(...[...ignored].filter((folder) => relevance.usedByRuns(folder)));
  }
  // This loop also visits the subfolders that it appends.
  for (const folder of data) {
    data.push(...await subfolders(root, folder, DATA_FOLDER_ENTRIES_MAX, WATCHED_FOLDERS_MAX - data.length));
  }
  return [...new Set([".", ...used, ...project, ...data])].slice(0, WATCHED_FOLDERS_MAX);
}

async function subfolders(root: string, folder: string, entriesMax: number, foundMax: number): Promise<string[]> {
  const found: string[] = [];
  if (foundMax <= 0) return found;
  let entries = 0;
  try {
    for await (const { name, isDirectory } of Deno.readDir(`${root}/${folder}`)) {
      if (isDirectory && !isSkippedName(name)) found.push(childOf(folder, name));
      entries++;
      if (entries === entriesMax || found.length === foundMax) break;
    }
  } catch { /* It is gone, or closed to this user. */ }
  return found;
}
