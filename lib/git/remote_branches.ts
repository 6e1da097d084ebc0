// The branches of other repositories, as far as the user has fetched them. Nothing here reaches the network.

import { listFolder } from "../store/files.ts";
import { stampAt } from "../store/stat_cache.ts";
import { localConfigText } from "./config.ts";
import { gitLines } from "./git.ts";
import type { Repository } from "./repository.ts";

const PREFIX = "refs/remotes/";

export function hasRemote(repository: Repository): boolean {
  return /^\s*\[\s*remote\b/im.test(localConfigText(repository));
}

/** Changes whenever a fetch or a push moves one of them, and is found without starting git. */
export function remoteBranchesStamp(repository: Repository): string {
  return refsStamp(repository, PREFIX);
}

/** Changes whenever a local or a fetched branch moves. */
export function branchesStamp(repository: Repository): string {
  return refsStamp(repository, "refs/heads/", PREFIX);
}

/** Changes whenever a ref under one of these prefixes, such as `refs/heads/`, does. */
export function refsStamp({ commonDir }: Repository, ...prefixes: string[]): string {
  const folders = prefixes.map((prefix) => `${commonDir}/${prefix}`);
  // Git moves a branch by renaming a file into its folder. Each folder that is added gets its turn in this loop.
  for (const folder of folders) {
    for (const { name, isDirectory } of listFolder(folder)) if (isDirectory) folders.push(`${folder}${name}/`);
  }
  return stampAt(...folders, `${commonDir}/packed-refs`, `${commonDir}/reftable/tables.list`);
}

/** As full refs. */
export async function remoteBranches({ top }: Repository): Promise<string[]> {
  const refs = await gitLines(top, ["for-each-ref", "--format=%(refname)", PREFIX]);
  return refs.filter((ref) => !ref.endsWith("/HEAD"));
}

/** Such as `origin/feature`, or `feature` for a local branch. */
export function shortBranchName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, "");
}

/** The branch that a remote takes pull requests on, as its last clone or `git remote set-head` found. */
export async function defaultBranches({ top }: Repository): Promise<string[]> {
  const targets = await gitLines(top, ["for-each-ref", "--format=%(symref:lstrip=3)", `${PREFIX}*/HEAD`]);
  return targets.filter(Boolean);
}
