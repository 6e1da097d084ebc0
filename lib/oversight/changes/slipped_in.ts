// A merge, cherry-pick or rebase that stops lets its user edit any file, and `commit -a` then sweeps those edits into a
// commit that looks like an arrival.

import type { TreeChange } from "../../git/diffs.ts";
import { type Commit, findCommits } from "../../git/history.ts";
import { mergeBase } from "../../git/refs.ts";
import type { GitView } from "./git_view.ts";
import { broughtBy } from "./incoming.ts";

/** What a merge or a copy of a commit, finished by hand, holds that neither side brought. */
export async function slippedInto(view: GitView, commit: string): Promise<TreeChange[]> {
  const { top } = view.repository;
  const [made] = await findCommits(top, { revisions: [commit], count: 1 });
  const [ours, ...merged] = made?.parents ?? [];
  if (!made || !ours || merged.length > 1) return [];
  const sources = merged[0]
    ? [{ theirs: merged[0], base: await mergeBase(top, ours, merged[0]) }]
    : (await originalsOf(top, made)).map(({ id, parents }) => ({ theirs: id, base: parents[0] }));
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
async function originalsOf(top: string, copy: Commit): Promise<Commit[]> {
  const candidates = await findCommits(top, {
    revisions: ["--all", "--reflog", `^${copy.id}`],
    sinceSeconds: copy.authoredSeconds,
    // A later copy of the copy would account for its edits, so only commits made up to then count.
    untilSeconds: copy.committedSeconds,
  });
  return candidates.filter(({ authorEmail, authoredSeconds, subject }) =>
    authorEmail === copy.authorEmail && authoredSeconds === copy.authoredSeconds && subject === copy.subject
  );
}
