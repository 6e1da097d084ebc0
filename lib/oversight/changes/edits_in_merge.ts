// When a merge, cherry-pick or rebase stops, the user can edit any file, and `commit -a` includes those edits. The
// commit looks as if it only brought in other work, so the edits must be picked out of it.

import type { TreeChange } from "../../git/diffs.ts";
import { type Commit, findCommits } from "../../git/history.ts";
import { mergeBase } from "../../git/refs.ts";
import type { GitView } from "./git_view.ts";
import { broughtBy } from "./incoming.ts";

/** The changes in a merge, cherry-pick or rebased commit that came from neither side. */
export async function editsInMerge(view: GitView, commit: string): Promise<TreeChange[]> {
  const { top } = view.repository;
  const [made] = await findCommits(top, { revisions: [commit], count: 1 });
  const [ours, ...merged] = made?.parents ?? [];
  if (!made || !ours || merged.length > 1) return [];
  // A merge names its other side. For a copied commit, the original that leaves the fewest edits is taken.
  const sources = merged[0]
    ? [{ theirs: merged[0], base: await mergeBase(top, ours, merged[0]) }]
    : (await originalsOf(top, made)).map(({ id, parents }) => ({ theirs: id, base: parents[0] }));
  const changes = await view.changes([{ from: ours, to: commit }]);
  let fewest: TreeChange[] | undefined;
  for (const { base, theirs } of sources.filter(({ base }) => base)) {
    const { fromTheirs, fromBoth } = await broughtBy(view, base, ours, theirs);
    const edits = changes.flatMap(([path, before, after]): TreeChange[] => {
      const brought = fromTheirs.has(path) ? fromTheirs.get(path)! : before;
      return fromBoth.has(path) || after === brought ? [] : [[path, brought, after]];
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
    // A later cherry-pick of this commit has the same edits and would hide them, so only earlier commits count.
    untilSeconds: copy.committedSeconds,
  });
  return candidates.filter(({ authorEmail, authoredSeconds, subject }) =>
    authorEmail === copy.authorEmail && authoredSeconds === copy.authoredSeconds && subject === copy.subject
  );
}
