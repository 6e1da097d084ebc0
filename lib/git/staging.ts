// Git's index: what the next commit will hold.

import { git, gitList, literal } from "./git.ts";
import { readBlobs } from "./objects.ts";
import type { Repository } from "./repository.ts";

/** For a hook: stages files as they are on disk, ignored or missing ones too, and takes others out of the index. */
export async function restage(
  { top, dir }: Repository,
  added: readonly string[],
  removed: readonly string[],
): Promise<void> {
  // `git commit FILE` commits from a throwaway index. The one that takes effect afterwards waits in the lock file, and
  // must change too, or what was committed would show as deleted.
  const isThrowaway = /next-index-[^/]*$/.test(Deno.env.get("GIT_INDEX_FILE") ?? "");
  const indexes = [{ hookIndex: true }, ...isThrowaway ? [{ env: { GIT_INDEX_FILE: `${dir}/index.lock` } }] : []];
  async function update(paths: readonly string[], flags: string[]): Promise<void> {
    if (paths.length === 0) return;
    const stdin = paths.map((path) => `${path}\0`).join("");
    for (const index of indexes) await git(top, ["update-index", ...flags, "-z", "--stdin"], { ...index, stdin });
  }
  await update(added, ["--add", "--remove"]);
  await update(removed, ["--force-remove"]);
}

/** For a hook: whether the commit has a file as it is on disk, once git has converted line ends and run its filters. */
export async function isWhollyStaged({ top }: Repository, path: string): Promise<boolean> {
  const args = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignored",
    "--",
    literal(path),
  ];
  // The second letter compares the disk with the index.
  return (await gitList(top, args, { hookIndex: true })).every((entry) => entry[1] === " ");
}

/** As `git add`. Paths are relative to `cwd`. */
export async function stageFiles(cwd: string, paths: readonly string[]): Promise<void> {
  if (paths.length > 0) await git(cwd, ["add", "--", ...paths.map(literal)]);
}

/** The base, our side and their side of a file that a merge left in conflict. A side that lacks the file is empty. */
export async function conflictedVersions(cwd: string, path: string): Promise<[string, string, string] | undefined> {
  const [base, ours, theirs] = await readBlobs(cwd, [1, 2, 3].map((stage) => `:${stage}:./${path}`));
  if (!base && !ours && !theirs) return undefined;
  const decoder = new TextDecoder();
  return [decoder.decode(base), decoder.decode(ours), decoder.decode(theirs)];
}

/** Commits every file. The user's identity, ignore rules, signing and hooks have no part in it. */
export async function commitAllAs(
  cwd: string,
  { name, email }: { name: string; email: string },
  subject: string,
): Promise<void> {
  await git(cwd, ["-c", "core.excludesFile=/dev/null", "add", "-A"]);
  const settings = ["-c", "commit.gpgSign=false", "-c", "core.hooksPath=/dev/null"];
  const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
  await git(cwd, [...settings, "commit", "-q", "-m", subject], { env });
}
