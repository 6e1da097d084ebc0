// The other worktrees of a clone. Git does the reading, because the sandbox keeps this process out of their folders.

import { dirname, join, relative } from "pathe";
import { listFolder, statIfPresent } from "../store/files.ts";
import { tryGit } from "./git.ts";
import { readGitFile, type Repository } from "./repository.ts";

const PLAIN_GREP = ["grep", "--no-index", "--no-color", "--no-line-number", "--no-column", "--text", "-h", "-E"];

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
  const hashes = new Map<Repository, string>();
  for (let rest = worktrees; rest.length > 0;) {
    const { text } = await tryGit(own.top, [
      "hash-object",
      "--no-filters",
      "--",
      ...rest.map(({ top }) => join(top, path)),
    ]);
    const found = text.split("\n").filter(Boolean);
    found.forEach((hash, index) => hashes.set(rest[index]!, hash));
    // Git stops at the first file that is missing.
    rest = rest.slice(found.length + 1);
  }
  return hashes;
}

/** A file as it is on disk there; empty if it is missing. */
export async function readInWorktree({ top, commonDir }: Repository, path: string): Promise<string> {
  return (await tryGit(commonDir, ["-C", top, ...PLAIN_GREP, "-e", "", "--", `:(literal)${path}`])).text;
}

/** Each match of an extended regular expression in the files on disk there, tracked or not. */
export async function grepInWorktree(
  { top, commonDir }: Repository,
  pattern: string,
  pathspecs: readonly string[],
): Promise<string[]> {
  const { text } = await tryGit(commonDir, ["-C", top, ...PLAIN_GREP, "-o", "-e", pattern, "--", ...pathspecs]);
  return text.split("\n").filter(Boolean);
}

/** The last commit that both worktrees have, if there is one. */
export async function mergeBaseWith(own: Repository, other: Repository): Promise<string | undefined> {
  const theirs = other.dir === other.commonDir ? "main-worktree/HEAD" : headRefOf(other);
  return (await tryGit(own.top, ["merge-base", "HEAD", theirs])).text.trim() || undefined;
}
