// Which files another line of work has changed and this one has not merged. Paths start at the root of the worktree.

import { changesBetween } from "./diffs.ts";
import { gitLines, gitValue, literal, tryGit } from "./git.ts";
import type { Repository } from "./repository.ts";

export const USUAL_TRUNKS = [
  "refs/heads/main",
  "refs/heads/master",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
];

/** The branches that work is merged into, here and on the remotes, as full refs. */
export async function trunkRefs({ top }: Repository): Promise<string[]> {
  const format = "--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)";
  const refs = await gitLines(top, ["for-each-ref", format, ...USUAL_TRUNKS, "refs/remotes/*/HEAD"]);
  // A pattern also matches the branches below it, such as `main/old`.
  return [...new Set(refs)].filter((ref) => !USUAL_TRUNKS.some((trunk) => ref.startsWith(`${trunk}/`)));
}

/** The last commit of `tip` that any of `others` has too. */
export function lastSharedCommit(
  { top }: Repository,
  tip: string,
  others: readonly string[],
): Promise<string | undefined> {
  return gitValue(top, ["merge-base", "--end-of-options", tip, ...others]);
}

/** The files that the commits from `base` to `tip` changed, less those that are the same in `head`. */
export async function unmergedFiles(
  repository: Repository,
  { base, tip, head }: { base: string; tip: string; head: string },
): Promise<string[]> {
  if (base === tip) return [];
  const pathsSince = async (from: string): Promise<Set<string>> =>
    new Set((await changesBetween(repository, [{ from, to: tip }])).map(([path]) => path));
  const [changed, different] = await Promise.all([pathsSince(base), pathsSince(head)]);
  return [...changed.intersection(different)];
}

/** The files at or below `paths` that are edited, new or deleted in another worktree. None if its folder has gone. */
export async function uncommittedFiles({ top, commonDir }: Repository, paths: readonly string[]): Promise<string[]> {
  const flags = ["--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=all"];
  const { text } = await tryGit(commonDir, ["-C", top, "status", ...flags, "--", ...paths.map(literal)]);
  // Each item starts with two letters of status and a space. One that ends in a slash is a nested repository.
  return text.split("\0").map((item) => item.slice(3)).filter((path) => path !== "" && !path.endsWith("/"));
}
