// What a merge, a pull or a rebase brought in during a task is not that task's work.

import { relative } from "pathe";
import { changedSince } from "../code/review/changes.ts";
import type { Workspace } from "../core/workspace.ts";
import { changesBetween } from "../git/diffs.ts";
import { commitsSince } from "../git/reflog.ts";
import { isAncestor, mergeBase } from "../git/refs.ts";

/** The last commit of a branch that was merged in. */
export interface MergedWork {
  commit: string;
  /** Whether that branch changed a file. */
  changed(path: string): boolean;
  /** Whether the file is now as that branch has it. */
  isAsMerged(path: string): boolean;
}

/** A branch that holds a commit made in this worktree since then is the task's own, even if it came by a merge. */
export async function mergedWork({ root, git }: Workspace, base: string, since: string): Promise<MergedWork[]> {
  if (!git) return [];
  const { made, takenIn } = await commitsSince(git, Date.parse(since));
  const merged: MergedWork[] = [];
  for (const commit of takenIn) {
    const fork = await mergeBase(root, base, commit);
    if (fork === undefined || !await isAncestor(git, commit, "HEAD")) continue;
    const holdsOwn = async (own: string): Promise<boolean> =>
      await isAncestor(git, own, commit) && !await isAncestor(git, own, base);
    if ((await Promise.all(made.map(holdsOwn))).includes(true)) continue;
    const theirs = new Set((await changesBetween(git, [{ from: fork, to: commit }])).map(([path]) => path));
    const differing = await changedSince(root, commit);
    const changed = (path: string): boolean => theirs.has(relative(git.top, `${root}/${path}`));
    merged.push({ commit, changed, isAsMerged: (path) => changed(path) && !differing.has(path) });
  }
  return merged;
}
