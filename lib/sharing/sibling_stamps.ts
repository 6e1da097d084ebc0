// Git reads other worktrees' files for cockpit, and starting it takes as long as the rest of a call to a server. So the
// sandbox lets cockpit stat their boards and ledgers, and git is asked again only when one of those has changed.

import { join, relative } from "pathe";
import { rootIn, type Workspace } from "../core/workspace.ts";
import { otherWorktrees } from "../git/worktrees.ts";
import type { Cache } from "../store/cache.ts";
import { statThroughLinks } from "../store/files.ts";
import { settledStamp } from "../store/stat_cache.ts";

/** Not all of `.context/`, whose local folder holds the exact arguments of runs. */
export function siblingGrants(workspace: Workspace): string[] {
  const { git, root, context, ledger } = workspace;
  const roots = git ? otherWorktrees(git).map((sibling) => rootIn(workspace, sibling)) : [];
  const paths = [`${context}/state.md`, ledger.root, ledger.noticed].map((path) => relative(root, path));
  return roots.flatMap((siblingRoot) => paths.map((path) => join(siblingRoot, path)));
}

export interface SiblingQuestion {
  /** The name of its cache entry. */
  name: string;
  /** The files and folders of other worktrees on which the answer depends. */
  paths(): string[];
  /** Whatever else it depends on. */
  key?: string;
}

/** What `ask` gives, kept until one of the question's paths changes. */
export function rememberOfSiblings<T>(cache: Cache, question: SiblingQuestion, ask: () => Promise<T>): Promise<T> {
  const stamp = stampOfPaths(question);
  return stamp === undefined ? ask() : cache.remember(question.name, `${question.key ?? ""} ${stamp}`, ask);
}

/** Undefined while a path is too fresh for its stat to be trusted, or if its worktree is newer than this process's grants. */
function stampOfPaths(question: SiblingQuestion): string | undefined {
  try {
    const stamps = question.paths().map((path) => {
      const stat = statThroughLinks(path);
      const stamp = stat ? settledStamp(stat) : "missing";
      return stamp && `${path} ${stamp}`;
    });
    return stamps.includes(undefined) ? undefined : stamps.join();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotCapable)) throw error;
  }
}
