import { basename, dirname, join, relative } from "pathe";
import { childOf } from "../base/paths.ts";
import { COMPAT_FOLDERS } from "../compat/names.ts";
import { isMissing, statIfPresent } from "./files.ts";

const PACKAGE_FOLDERS = new Set(["node_modules", "site-packages", "dist-packages", ".venv", ".pixi", ".tox", ".nox"]);
const CACHES = new Set([
  ...[".git", ".hg", ".svn", ".jj", ".DS_Store", ".eslintcache", ".coverage", ".nyc_output", ".turbo"],
  ...["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".ipynb_checkpoints"],
  ...[".ninja_log", ".ninja_deps", "CTestCostData.txt", "LastTest.log", "LastTestsFailed.log"],
  // Cockpit's own records, and those of the tools that it imports from.
  ...[".context", ...COMPAT_FOLDERS],
]);
/** What marks a Python environment, whatever its folder is called. */
const ENVIRONMENT_MARKS = new Set(["pyvenv.cfg", "conda-meta"]);

/** Whether a file or folder of this name holds installed packages, a tool's cache, or git's or cockpit's own files. */
export function isSkippedName(name: string): boolean {
  return PACKAGE_FOLDERS.has(name) || CACHES.has(name);
}

export function isSkippedPath(path: string): boolean {
  return path.split("/").some(isSkippedName);
}

export type Tree = {
  /** Files and symlinks, in no set order. Links are never followed. */
  files: string[];
  /** The folders that were left out because they hold installed packages. */
  packages: string[];
  /** The folders that were left out because they are other worktrees. Submodules are walked. */
  worktrees: string[];
};

/**
 * The project's files below `folder`, git-ignored ones included, as paths relative to `root`. A folder above the root
 * gives all but the root's own. A folder whose name is not UTF-8 cannot be entered, and is listed as a file.
 * `entriesOf` is for a caller that may already have read some of the folders.
 */
export function walkTree(
  root: string,
  folder = ".",
  entriesOf = (path: string): Deno.DirEntry[] => visibleEntries(`${root}/${path}`),
): Tree {
  const tree: Tree = { files: [], packages: [], worktrees: [] };
  const pending = [folder];
  for (let current = pending.pop(); current !== undefined; current = pending.pop()) {
    const entries = entriesOf(current);
    const holdsRoot = /(^|\/)\.\.?$/.test(current);
    const mark = holdsRoot ? undefined : entries.find(({ name }) => ENVIRONMENT_MARKS.has(name) || name === ".git");
    if (mark && entries.some(({ name }) => ENVIRONMENT_MARKS.has(name))) {
      tree.packages.push(current);
      continue;
    }
    if (mark && isWorktreeLink(`${root}/${current}`, mark)) {
      tree.worktrees.push(current);
      continue;
    }
    for (const { name, isDirectory, isFile, isSymlink } of entries) {
      const path = holdsRoot && current !== "." ? relative(root, join(root, current, name)) : childOf(current, name);
      if (PACKAGE_FOLDERS.has(name)) tree.packages.push(path);
      else if (CACHES.has(name) || path === "") continue;
      else if (isDirectory && !isUndecodable(root, path)) pending.push(path);
      else if (isDirectory || isFile || isSymlink) tree.files.push(path);
    }
  }
  return tree;
}

/** Whether the path leads to a name that is not UTF-8. The runtime lists one with U+FFFD in it, and cannot open it. */
export function isUndecodable(root: string, path: string): boolean {
  const bad = path.indexOf("\ufffd");
  if (bad < 0) return false;
  const end = path.indexOf("/", bad);
  const absolute = `${root}/${end < 0 ? path : path.slice(0, end)}`;
  return !statIfPresent(absolute) && visibleEntries(dirname(absolute)).some(({ name }) => name === basename(absolute));
}

/** A folder's entries as a run would find them. Unlike `listFolder`, one that is closed to this user has none. */
export function visibleEntries(path: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(path)];
  } catch (error) {
    if (isMissing(error) || error instanceof Deno.errors.PermissionDenied) return [];
    throw error;
  }
}

function isWorktreeLink(folder: string, { name, isFile }: Deno.DirEntry): boolean {
  return name === ".git" && isFile && /[\\/]worktrees[\\/][^\\/]+\s*$/.test(Deno.readTextFileSync(`${folder}/.git`));
}
