// Git's index: what the next commit will hold.

import { git, literal } from "./git.ts";
import { readBlobs } from "./objects.ts";
import type { Repository } from "./repository.ts";

/** In a hook of `git commit FILE`. Git builds a throwaway index for that, so what is staged would show as deleted afterwards. */
export function isCommittingNamedFiles(): boolean {
  return /next-index-[^/]*$/.test(Deno.env.get("GIT_INDEX_FILE") ?? "");
}

/** For a hook: stages files as they are on disk, ignored or missing ones too, and takes others out of the index. */
export async function restage(
  { top }: Repository,
  added: readonly string[],
  removed: readonly string[],
): Promise<void> {
  for (const [paths, flags] of [[added, ["--add", "--remove"]], [removed, ["--force-remove"]]] as const) {
    const stdin = paths.map((path) => `${path}\0`).join("");
    if (stdin !== "") await git(top, ["update-index", ...flags, "-z", "--stdin"], { hookIndex: true, stdin });
  }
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

/** The files under a folder that one side of a merge deleted and the other changed. No merge driver is asked about those. */
export async function deletedOnOneSide(cwd: string, folder: string): Promise<string[]> {
  const entries = await gitList(cwd, ["ls-files", "--unmerged", "-z", "--", literal(folder)]);
  const byPath = Map.groupBy(entries, (entry) => entry.slice(entry.indexOf("\t") + 1));
  // Each entry is "MODE ID STAGE", and stage 1 is the base.
  return [...byPath].filter(([, stages]) => stages.length === 2 && stages[0]!.includes(" 1\t")).map(([path]) => path);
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
