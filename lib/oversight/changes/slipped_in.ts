// A merge, cherry-pick or rebase that stops lets its user edit any file, and `commit -a` then sweeps those edits into a
// commit that looks like an arrival.

import type { GitView, TreeChange } from "./git_view.ts";
import { broughtBy } from "./incoming.ts";

/** What a merge or a copy of a commit, finished by hand, holds that neither side brought. */
export async function slippedInto(view: GitView, commit: string): Promise<TreeChange[]> {
  const [ours, ...merged] = (await view.commit("rev-parse", `${commit}^@`))?.split("\n") ?? [];
  if (!ours || merged.length > 1) return [];
  const sources = merged[0]
    ? [{ theirs: merged[0], base: await view.commit("merge-base", ours, merged[0]) }]
    : await originalsOf(view, commit);
  const changes = await view.changes([{ from: ours, to: commit }]);
  let fewest: TreeChange[] | undefined;
  for (const { base, theirs } of sources.filter(({ base }) => base)) {
    const { taken, blended } = await broughtBy(view, base, ours, theirs);
    const edits = changes.flatMap(([path, before, after]): TreeChange[] => {
      const brought = taken.has(path) ? taken.get(path)! : before;
      return blended.has(path) || after === brought ? [] : [[path, brought, after]];
    });
    if (!fewest || edits.length < fewest.length) fewest = edits;
  }
  return fewest ?? [];
}

/** Git does not record what a commit was copied from, but the copy keeps its author, date and subject. */
async function originalsOf(view: GitView, copy: string) {
  const log = async (...args: string[]) =>
    (await view.commit("log", "--no-show-signature", "--format=%H %P%x00%at %ae %s", ...args, "--") ?? "")
      .split("\n").map((line) => line.split("\0"));
  const signature = (await log("-1", copy))[0]?.[1];
  if (!signature) return [];
  const since = `--max-age=${parseInt(signature)}`;
  // A later copy of the copy would account for its edits, so only commits made up to then count.
  const until = `--min-age=${await view.commit("log", "-1", "--no-show-signature", "--format=%ct", copy, "--")}`;
  return (await log("--all", "--reflog", since, until, `^${copy}`)).flatMap(([ids = "", other]) => {
    const [theirs, base] = ids.split(" ");
    return other === signature ? [{ theirs: theirs!, base }] : [];
  });
}
