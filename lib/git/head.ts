// Where HEAD is and has been, and which branches exist.

import { ifPresent, stampOf } from "../store/files.ts";
import { tryGit } from "./git.ts";
import { readGitFile, type Repository } from "./repository.ts";

/** Changes whenever HEAD moves, and is found without starting git. */
export function headStamp({ dir }: Repository): string {
  const stamps = ["logs/HEAD", "reftable/tables.list"].map((file) =>
    ifPresent(() => stampOf(Deno.statSync(`${dir}/${file}`)))
  );
  return [readGitFile(`${dir}/HEAD`), ...stamps].join(" ");
}

export interface Checkout {
  /** A branch, or whatever else was typed to get there. */
  from: string;
  to: string;
  /** Only the name changed, as with `git checkout -b`. */
  sameCommit: boolean;
}

/** The checkouts among the last `count` movements of HEAD, oldest first. */
export async function recentCheckouts({ top }: Repository, count: number): Promise<Checkout[]> {
  const args = ["log", "--walk-reflogs", `-n${count}`, "--no-show-signature", "--format=%H %gs", "HEAD", "--"];
  const entries = (await tryGit(top, args)).text.split("\n").filter(Boolean).reverse();
  return entries.flatMap((entry, index) => {
    const [, commit, from, to] = /^(\w+) checkout: moving from (\S+) to (\S+)/.exec(entry) ?? [];
    if (!from || !to) return [];
    const sameCommit = entries[index - 1]?.startsWith(`${commit} `) ?? false;
    return [{ from, to, sameCommit }];
  });
}

/** The local and remote branches whose last commit is HEAD, by their short names. */
export async function branchesAtHead({ top }: Repository): Promise<string[]> {
  const args = ["for-each-ref", "--points-at=HEAD", "--format=%(refname:short)", "refs/heads", "refs/remotes"];
  return (await tryGit(top, args)).text.split("\n").filter(Boolean);
}

/** Tells whether a ref such as `refs/heads/main` or `worktrees/NAME/HEAD` exists. Only a reftable makes it start git. */
export async function refChecker({ top, commonDir }: Repository): Promise<(ref: string) => boolean> {
  const reftable = ifPresent(() => Deno.statSync(`${commonDir}/reftable`));
  let listed = reftable ? (await tryGit(top, ["show-ref"])).text : undefined;
  const known = new Map<string, boolean>();
  function look(ref: string): boolean {
    if (!(reftable && ref.startsWith("refs/")) && isFile(`${commonDir}/${ref}`)) return true;
    return (listed ??= `${readGitFile(`${commonDir}/packed-refs`)}\n`).includes(` ${ref}\n`);
  }
  return (ref) => known.getOrInsertComputed(ref, look);
}

function isFile(path: string): boolean {
  try {
    return Deno.statSync(path).isFile;
  } catch {
    // Also when a branch `a` now stands where the folder of `a/b` was.
    return false;
  }
}
