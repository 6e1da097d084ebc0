import { relative, resolve } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { isBelow } from "../base/paths.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Session } from "../core/session.ts";
import { statIfPresent } from "../store/files.ts";
import { walkTree } from "../store/walk_tree.ts";

/** The file that a caller means, relative to the root. People type it from where they stand, agents from the root. */
export function findFile(typed: string, { cwd, workspace: { root } }: Session): string | undefined {
  const found = [resolve(cwd, typed), resolve(root, typed)].filter((path) => isBelow(root, path))
    .find((path) => statIfPresent(path)?.isDirectory === false);
  return found && relative(root, found);
}

export function requireFile(typed: string, session: Session): string {
  const path = findFile(typed, session);
  if (path) return path;
  const hint = `${didYouMean(typed, walkTree(session.workspace.root).files)}Give its path from the repository's root`;
  throw new CockpitError("not_found", `"${typed}" is not a file of this repository`, hint);
}
