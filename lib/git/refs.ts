// Where HEAD is, which branches exist, and how commits are related.

import { ifPresent, statIfPresent, statThroughLinks } from "../store/files.ts";
import { stampAt } from "../store/stat_cache.ts";
import { gitLines, gitValue, tryGit } from "./git.ts";
import { isUnusedBranch, stashCommits } from "./reflog.ts";
import { refsStamp } from "./remote_branches.ts";
import { readGitFile, type Repository } from "./repository.ts";

/** A merge, squash, rebase or cherry-pick that has stopped for the user. */
export interface UnfinishedMerge {
  /** The commit that is being brought in. */
  theirs: string;
  /** The commit that its changes are measured from, if git has one. */
  base: string | undefined;
  isSquash: boolean;
}

/** The checked-out branch, or the one being rebased; null when HEAD is detached. */
export async function currentBranch({ top, dir }: Repository): Promise<string | null> {
  let head = readGitFile(`${dir}/HEAD`)?.replace(/^ref: /, "");
  // A reftable repository keeps a placeholder here.
  if (head === "refs/heads/.invalid") head = await gitValue(top, ["symbolic-ref", "-q", "HEAD"]);
  if (!head?.startsWith("refs/")) {
    head = readGitFile(`${dir}/rebase-merge/head-name`) ?? readGitFile(`${dir}/rebase-apply/head-name`);
  }
  return head?.startsWith("refs/heads/") ? head.slice("refs/heads/".length) : null;
}

/** The full id that a revision names, if it names anything. */
export function resolveRevision(cwd: string, revision: string): Promise<string | undefined> {
  return gitValue(cwd, ["rev-parse", "-q", "--verify", revision]);
}

/** The full hash of HEAD; null before the first commit. */
export async function currentCommit({ top, dir, commonDir }: Repository): Promise<string | null> {
  const head = readGitFile(`${dir}/HEAD`) ?? "";
  // A branch's own file overrules the packed list. Any other case is left to git.
  const isLoose = head.startsWith("ref: refs/heads/") && !head.endsWith("/.invalid");
  const commit = isLoose ? readGitFile(`${commonDir}/${head.slice("ref: ".length)}`) : head;
  if (commit && /^[0-9a-f]{40,64}$/.test(commit)) return commit;
  return await resolveRevision(top, "HEAD") ?? null;
}

/** Changes whenever HEAD moves, and is found without starting git. */
export function headStamp({ dir }: Repository): string {
  return `${readGitFile(`${dir}/HEAD`)} ${stampAt(`${dir}/logs/HEAD`, `${dir}/reftable/tables.list`)}`;
}

/** When HEAD last moved; undefined where git keeps no log of it in a file. */
export function headMovedAtMs({ dir }: Repository): number | undefined {
  return ifPresent(() => Deno.statSync(`${dir}/logs/HEAD`))?.mtime?.getTime();
}

/** The last commit that both revisions have, if there is one. Either may be a user's text. */
export function mergeBase(cwd: string, one: string, other: string): Promise<string | undefined> {
  return gitValue(cwd, ["merge-base", "--end-of-options", one, other]);
}

export async function isAncestor({ top }: Repository, earlier: string, later: string): Promise<boolean> {
  return (await tryGit(top, ["merge-base", "--is-ancestor", earlier, later])).code === 0;
}

export async function unfinishedMerge({ top, dir }: Repository): Promise<UnfinishedMerge | undefined> {
  const commitIn = (name: string): string | undefined =>
    /\b[0-9a-f]{40,}\b/.exec(readGitFile(`${dir}/${name}`) ?? "")?.[0];
  const squashed = commitIn("SQUASH_MSG");
  const merged = commitIn("MERGE_HEAD") ?? squashed;
  if (merged) return { theirs: merged, base: await mergeBase(top, "HEAD", merged), isSquash: squashed !== undefined };
  // Git leaves REBASE_HEAD behind when a rebase ends.
  const isRebasing = statIfPresent(`${dir}/rebase-merge`) ?? statIfPresent(`${dir}/rebase-apply`);
  const copied = commitIn("CHERRY_PICK_HEAD") ?? (isRebasing && commitIn("REBASE_HEAD"));
  return copied ? { theirs: copied, base: await resolveRevision(top, `${copied}^`), isSquash: false } : undefined;
}

/** The tips of all local branches and stashes, as revisions. */
export async function localTips(repository: Repository): Promise<string[]> {
  const [branches, stashes] = await Promise.all([
    gitLines(repository.top, ["for-each-ref", "--format=%(refname)", "refs/heads/"]),
    stashCommits(repository),
  ]);
  return [...branches, ...stashes];
}

/** Changes whenever one of the `localTips` moves, and is found without starting git. */
export function localTipsStamp(repository: Repository): string {
  return `${refsStamp(repository, "refs/heads/")} ${stampAt(`${repository.commonDir}/logs/refs/stash`)}`;
}

/**
 * The last commit of a branch, here or on origin. Null while it has no commit of its own: it then lies within the
 * branch that it left, without having been merged. Undefined when there is no such branch.
 */
export async function tipOf(cwd: string, branch: string): Promise<string | null | undefined> {
  if (await isUnusedBranch(cwd, branch)) return null;
  return await resolveRevision(cwd, `refs/heads/${branch}`) ??
    await resolveRevision(cwd, `refs/remotes/origin/${branch}`);
}

/** Each ref below these prefixes, as its commit and its name. */
export function listRefs({ top }: Repository, prefixes: readonly string[]): Promise<string[]> {
  return gitLines(top, ["for-each-ref", "--format=%(objectname) %(refname)", ...prefixes]);
}

/** The local and remote branches whose last commit is HEAD, by their short names. */
export async function branchesAtHead({ top }: Repository): Promise<string[]> {
  const args = ["for-each-ref", "--points-at=HEAD", "--format=%(refname:short)", "refs/heads", "refs/remotes"];
  return await gitLines(top, args);
}

/** Tells whether a ref such as `refs/heads/main` or `worktrees/NAME/HEAD` exists. Only a reftable makes it start git. */
export async function refChecker({ top, commonDir }: Repository): Promise<(ref: string) => boolean> {
  const reftable = ifPresent(() => Deno.statSync(`${commonDir}/reftable`));
  let listed = reftable ? (await tryGit(top, ["show-ref"])).text : undefined;
  const known = new Map<string, boolean>();
  function look(ref: string): boolean {
    if (!(reftable && ref.startsWith("refs/")) && statThroughLinks(`${commonDir}/${ref}`)?.isFile) return true;
    listed ??= `${readGitFile(`${commonDir}/packed-refs`)}\n`;
    return listed.includes(` ${ref}\n`);
  }
  return (ref) => known.getOrInsertComputed(ref, look);
}
