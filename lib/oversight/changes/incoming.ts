import { readGitFile } from "../../git/repository.ts";
import { statIfPresent } from "../../store/hash_cache.ts";
import type { GitView } from "./git_view.ts";

/** The files that an unfinished merge, squash, rebase or cherry-pick is bringing in. */
export async function incomingFiles(view: GitView): Promise<{ paths: Set<string>; isSquash: boolean }> {
  const file = (name: string) => `${view.repository.dir}/${name}`;
  const commitIn = (name: string) => /\b[0-9a-f]{40,}\b/.exec(readGitFile(file(name)) ?? "")?.[0];
  // Git leaves REBASE_HEAD behind when a rebase ends.
  const isRebasing = statIfPresent(file("rebase-merge")) ?? statIfPresent(file("rebase-apply"));
  const squashed = commitIn("SQUASH_MSG");
  const merged = commitIn("MERGE_HEAD") ?? squashed;
  const to = merged ?? commitIn("CHERRY_PICK_HEAD") ?? (isRebasing && commitIn("REBASE_HEAD"));
  const from = merged && await view.commit("merge-base", "HEAD", merged);
  const changes = to ? await view.changes([{ from: from ?? null, to }]) : [];
  return { paths: new Set(changes.map(([path]) => path)), isSquash: squashed !== undefined };
}
