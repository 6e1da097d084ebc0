// Changes that a merge brings in need no report. Edits that someone makes before committing the merge do.

import type { BlobId } from "../../git/objects.ts";
import { unfinishedMerge } from "../../git/refs.ts";
import type { GitView } from "./git_view.ts";

export interface Incoming {
  /** The files that only the other side changed, with its content. */
  fromTheirs: Map<string, BlobId>;
  /** The files that both sides may have changed, so that the merged content is neither side's. */
  fromBoth: Set<string>;
}

/** The files that merging `theirs` into `ours` changes. Without a base, both sides may have changed any of them. */
export async function broughtBy(view: GitView, base: string | undefined, ours: string | null, theirs: string) {
  const contentsAt = async (to: string) =>
    new Map((await view.changes([{ from: base ?? null, to }])).map(([path, before, blob]) => [path, { before, blob }]));
  const right = await contentsAt(theirs);
  const left = base && ours ? await contentsAt(ours) : right;
  const fromBoth = new Set(right.keys().filter((path) => left.has(path)));
  // Git follows a rename, so an edit to a file that one side no longer has can land in any file that side added.
  for (const side of [left, right]) {
    if (!fromBoth.values().some((path) => side.get(path)?.blob === null)) continue;
    for (const [path, { before }] of side) if (before === null) fromBoth.add(path);
  }
  const fromTheirs = new Map(
    [...right].flatMap(([path, { blob }]) => fromBoth.has(path) ? [] : [[path, blob] as const]),
  );
  return { fromTheirs, fromBoth } satisfies Incoming;
}

/** What an unfinished merge, squash, rebase or cherry-pick is bringing in. */
export async function incomingFiles(view: GitView, head: string | null): Promise<Incoming & { isSquash: boolean }> {
  const merge = await unfinishedMerge(view.repository);
  if (!merge) return { fromTheirs: new Map(), fromBoth: new Set(), isSquash: false };
  return { ...await broughtBy(view, merge.base, head, merge.theirs), isSquash: merge.isSquash };
}
