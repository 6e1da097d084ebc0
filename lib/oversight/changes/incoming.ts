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

type Changes = Map<string, { before: BlobId; after: BlobId }>;

async function changesSince(view: GitView, base: string | undefined, commit: string): Promise<Changes> {
  const changes = await view.changes([{ from: base ?? null, to: commit }]);
  return new Map(changes.map(([path, before, after]) => [path, { before, after }]));
}

/** The files that merging `theirs` into `ours` changes. Without a base, both sides may have changed any of them. */
export async function broughtBy(
  view: GitView,
  base: string | undefined,
  ours: string | null,
  theirs: string,
): Promise<Incoming> {
  const theirChanges = await changesSince(view, base, theirs);
  const ourChanges = base && ours ? await changesSince(view, base, ours) : theirChanges;
  const fromBoth = new Set(theirChanges.keys().filter((path) => ourChanges.has(path)));
  // Git follows a rename, so an edit to a file that one side no longer has can land in any file that side added.
  for (const side of [ourChanges, theirChanges]) {
    if (!fromBoth.values().some((path) => side.get(path)?.after === null)) continue;
    for (const [path, { before }] of side) if (before === null) fromBoth.add(path);
  }
  const onlyTheirs = [...theirChanges].filter(([path]) => !fromBoth.has(path));
  return { fromTheirs: new Map(onlyTheirs.map(([path, { after }]) => [path, after])), fromBoth };
}

/** What an unfinished merge, squash, rebase or cherry-pick is bringing in. */
export async function incomingFiles(view: GitView, head: string | null): Promise<Incoming & { isSquash: boolean }> {
  const merge = await unfinishedMerge(view.repository);
  if (!merge) return { fromTheirs: new Map(), fromBoth: new Set(), isSquash: false };
  return { ...await broughtBy(view, merge.base, head, merge.theirs), isSquash: merge.isSquash };
}
