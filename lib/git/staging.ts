import { git, tryGit } from "./git.ts";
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

/** Whether git's rules would ignore a file of this name, which need not exist. */
export async function wouldIgnore({ top }: Repository, path: string): Promise<boolean> {
  return (await tryGit(top, ["check-ignore", "-q", "--no-index", "--", path])).code === 0;
}
