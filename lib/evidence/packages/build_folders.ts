import { ancestry } from "../../base/paths.ts";
import { isInSharedMemory, isSystemPath } from "../../platform/system_paths.ts";
import { statThroughLinks, writtenAtMs } from "../../store/files.ts";
import { walkTree } from "../../store/walk_tree.ts";

/** Files that only a build folder holds. */
export const BUILD_FOLDER_MARKS = [".rustc_info.json", "CMakeCache.txt", "build.ninja"];

export type BuildProduct = { path: string; builtMs: number };

/** Those of these files and folders that lie in a build folder, or are one. */
export function findBuildProducts({ paths }: { paths: string[] }): BuildProduct[] {
  const isBuildFolder = (folder: string): boolean =>
    BUILD_FOLDER_MARKS.some((mark) => statThroughLinks(`${folder}/${mark}`));
  const visible = paths.filter((path) => !isSystemPath(path) && !isInSharedMemory(path));
  const products = visible.filter((path) => statThroughLinks(path) && ancestry(path).some(isBuildFolder));
  return products.map((path) => ({ path, builtMs: lastWrittenMs(path) }));
}

/** Of a file, or of the newest in a folder. CMake's test runner writes there too, and builds nothing. */
function lastWrittenMs(path: string): number {
  const below = walkTree(path).files.filter((file) => !/(^|\/)Testing\//.test(file));
  const files = below.length > 0 ? below.map((file) => `${path}/${file}`) : [path];
  return files.reduce((latest, file) => Math.max(latest, writtenAtMs(file)), 0);
}
