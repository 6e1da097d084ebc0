// Turns a path that a caller typed into the one that records use, which is relative to the workspace's root.

import { relative, resolve } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { isBelow, isWithin, leavesRoot } from "../base/paths.ts";
import { didYouMean } from "../base/suggest.ts";
import { isAbsolute } from "../platform/paths.ts";
import { statIfPresent } from "../store/files.ts";
import { walkTree } from "../store/walk_tree.ts";
import type { Session } from "./session.ts";

/** Follows `steps` from the caller's working folder. With `--repo` that may lie outside, and then they start at the root. */
export function pathFromCaller({ workspace: { root }, cwd }: Session, ...steps: string[]): string {
  return relative(root, resolve(isWithin(root, cwd) ? cwd : root, ...steps)) || ".";
}

/** As `pathFromCaller`, but a path that leads out of the workspace is refused. */
export function typedPath(session: Session, typed: string): string {
  if (typed.includes("\0")) throw new CockpitError("refused", "A path cannot hold a NUL character", "Remove it");
  const path = pathFromCaller(session, typed);
  if (!isAbsolute(path) && !leavesRoot(path)) return path;
  const hint = `Name a path below ${session.workspace.root}`;
  throw new CockpitError("refused", `"${typed}" is outside the workspace`, hint);
}

/**
 * Each path in the workspace that a caller may mean. People type a path from their working folder, and agents from the
 * root or from one of `otherFolders`.
 */
export function meaningsOf(
  { workspace: { root }, cwd }: Session,
  typed: string,
  otherFolders: string[] = [],
): string[] {
  const paths = [cwd, root, ...otherFolders].map((folder) => resolve(root, folder, typed));
  return [...new Set(paths)].filter((path) => isBelow(root, path)).map((path) => relative(root, path));
}

/** The first of its meanings that is a file. */
export function findFile(session: Session, typed: string): string | undefined {
  const { root } = session.workspace;
  return meaningsOf(session, typed).find((path) => statIfPresent(`${root}/${path}`)?.isDirectory === false);
}

export function requireFile(session: Session, typed: string): string {
  const path = findFile(session, typed);
  if (path) return path;
  const hint = `${didYouMean(typed, walkTree(session.workspace.root).files)}Give its path from the repository's root`;
  throw new CockpitError("not_found", `"${typed}" is not a file of this repository`, hint);
}
