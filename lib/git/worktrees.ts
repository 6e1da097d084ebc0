// The other worktrees of a clone. Git does the reading, because the sandbox keeps this process out of their folders.

import { dirname, join, normalize, relative } from "pathe";
import { isWithin } from "../base/paths.ts";
import { listFolder, statIfPresent } from "../store/files.ts";
import { gitLines, literal, tryGit } from "./git.ts";
import { blobIdsOfFiles } from "./objects.ts";
import { readGitFile, type Repository } from "./repository.ts";

const PLAIN_GREP = ["grep", "--no-index", "--no-color", "--no-line-number", "--no-column", "--text", "-h", "-E"];

/** The absolute path of each worktree of the clone. */
export async function listWorktrees(cwd: string): Promise<string[]> {
  const { text } = await tryGit(cwd, ["worktree", "list", "--porcelain"]);
  return Array.from(text.matchAll(/^worktree (.+)/gm), (match) => normalize(match[1]!));
}

/** Those that have their files checked out. A bare repository has none of its own. */
export function otherWorktrees({ commonDir, dir: own }: Repository): Repository[] {
  const linked = listFolder(`${commonDir}/worktrees`).flatMap(({ name }) => {
    const dir = `${commonDir}/worktrees/${name}`;
    const dotGit = readGitFile(`${dir}/gitdir`);
    return dotGit ? [{ top: dirname(dotGit.startsWith(".") ? join(dir, dotGit) : dotGit), dir, commonDir }] : [];
  });
  return [{ top: dirname(commonDir), dir: commonDir, commonDir }, ...linked]
    .filter(({ dir }) => dir !== own && statIfPresent(`${dir}/index`));
}

/** The worktree of this clone that holds a path. One may lie inside another, so the innermost counts. */
export function worktreeHolding(own: Repository, path: string): Repository | undefined {
  return [own, ...otherWorktrees(own)]
    .filter(({ top }) => isWithin(top, normalize(path)))
    .sort((a, b) => b.top.length - a.top.length)[0];
}

/** What was given to `git worktree lock --reason`; undefined while the worktree is not locked. */
export function lockReason({ dir }: Repository): string | undefined {
  return readGitFile(`${dir}/locked`);
}

/** The name by which other worktrees reach this one's HEAD, which is also its path in the git directory. */
export function headRefOf({ commonDir, dir }: Repository): string {
  return join(relative(commonDir, dir), "HEAD");
}

/** The hash of one file in each worktree that has it. Paths here start at a worktree's root. */
export async function hashesInWorktrees(
  own: Repository,
  worktrees: readonly Repository[],
  path: string,
): Promise<Map<Repository, string>> {
  const ids = await blobIdsOfFiles(own.top, worktrees.map(({ top }) => join(top, path)), { unfiltered: true });
  return new Map(ids.flatMap((id, index) => id ? [[worktrees[index]!, id]] : []));
}

/** A file as it is on disk there; empty if it is missing. */
export async function readInWorktree({ top, commonDir }: Repository, path: string): Promise<string> {
  return (await tryGit(commonDir, ["-C", top, ...PLAIN_GREP, "-e", "", "--", literal(path)])).text;
}

/** Each match of an extended regular expression in the files on disk there, tracked or not. */
export async function grepInWorktree(
  { top, commonDir }: Repository,
  pattern: string,
  pathspecs: readonly string[],
): Promise<string[]> {
  return await gitLines(commonDir, ["-C", top, ...PLAIN_GREP, "-o", "-e", pattern, "--", ...pathspecs]);
}

/** The revision by which another worktree names this one's HEAD. */
export function headRevisionOf(worktree: Repository): string {
  return worktree.dir === worktree.commonDir ? "main-worktree/HEAD" : headRefOf(worktree);
}
