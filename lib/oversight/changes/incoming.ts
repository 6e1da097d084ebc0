// What a merge brings is nobody's change, but what someone edits before committing it is theirs.

import type { BlobId } from "../../git/objects.ts";
import { unfinishedMerge } from "../../git/refs.ts";
import type { GitView } from "./git_view.ts";

export interface Incoming {
  /** The files that only the other side changed, with its content. */
  taken: Map<string, BlobId>;
  /** The files in which the changes of both sides may meet, so that neither has the result. */
  blended: Set<string>;
}

/** What joining `theirs` to `ours` brings. Without a base, any file of theirs may be a blend. */
export async function broughtBy(view: GitView, base: string | undefined, ours: string | null, theirs: string) {
  const contentsAt = async (to: string) =>
    new Map((await view.changes([{ from: base ?? null, to }])).map(([path, before, blob]) => [path, { before, blob }]));
  const right = await contentsAt(theirs);
  const left = base && ours ? await contentsAt(ours) : right;
  const blended = new Set(right.keys().filter((path) => left.has(path)));
  // Git follows a rename, so an edit to a file that one side no longer has can land in any file that side added.
  for (const side of [left, right]) {
    if (!blended.values().some((path) => side.get(path)?.blob === null)) continue;
    for (const [path, { before }] of side) if (before === null) blended.add(path);
  }
  const taken = new Map([...right].flatMap(([path, { blob }]) => blended.has(path) ? [] : [[path, blob] as const]));
  return { taken, blended } satisfies Incoming;
}

/** What an unfinished merge, squash, rebase or cherry-pick is bringing in. */
export async function incomingFiles(view: GitView, head: string | null): Promise<Incoming & { isSquash: boolean }> {
  const merge = await unfinishedMerge(view.repository);
  if (!merge) return { taken: new Map(), blended: new Set(), isSquash: false };
  return { ...await broughtBy(view, merge.base, head, merge.theirs), isSquash: merge.isSquash };
}
