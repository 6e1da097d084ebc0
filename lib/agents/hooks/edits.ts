// Whether files were edited during a turn. Unreported changes cannot tell: a report, a commit or a finished task takes a
// change off that list, and the checks still have to pass on it.

import type { Session } from "../../core/session.ts";
import type { BlobId } from "../../git/objects.ts";
import { movesSince, type ReflogMark } from "../../git/reflog.ts";
import { gitViewOf } from "../../oversight/changes/git_view.ts";
import { leftByRuns } from "../../oversight/changes/run_outputs.ts";
import { blobsOnDisk, hashesOnDisk } from "../../oversight/changes/versions.ts";

/** A worktree at one moment: the end of HEAD's reflog, and the content of each file that differed from HEAD. */
export interface Snapshot {
  mark: ReflogMark | null;
  dirty: [path: string, blob: BlobId][];
}

export interface Look {
  snapshot: Snapshot;
  /** The files edited since the earlier snapshot. What a run wrote, or a pull or checkout brought, is no edit. */
  edited: string[];
}

/** Undefined outside a git repository. */
export async function lookForEdits(session: Session, earlier?: Snapshot): Promise<Look | undefined> {
  const view = gitViewOf(session);
  if (!view) return undefined;
  const [{ dirty }, { moves, mark }] = await Promise.all([
    view.status(),
    movesSince(view.repository, earlier?.mark ?? null),
  ]);
  const commits = earlier ? await view.changes(moves.filter(({ kind }) => kind === "commit")) : [];
  const committed = commits.map(([path]) => path);
  const before = new Map(earlier?.dirty);
  const paths = [...new Set([...dirty.keys(), ...committed, ...before.keys()])];
  const hashes = await hashesOnDisk(session, paths.filter((path) => !dirty.get(path)?.gone));
  const isOutput = leftByRuns(session);
  const byHand = paths.filter((path) => !isOutput(path, hashes.get(path)));
  const present = byHand.filter((path) => hashes.has(path));
  const blobs = await blobsOnDisk(session, view, present.map((path) => [path, hashes.get(path)!]));
  const now = byHand.map((path): [string, BlobId] => [path, blobs.get(path) ?? null]);
  return {
    snapshot: { mark, dirty: now.filter(([path]) => dirty.has(path)) },
    edited: earlier ? now.filter(([path, blob]) => before.get(path) !== blob).map(([path]) => path) : [],
  };
}
