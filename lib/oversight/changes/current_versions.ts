import { hashBytes } from "../../base/hash.ts";
import { DIFF_FILE_BYTES_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { readSmallBlobs } from "../../git/objects.ts";
import type { Dirty } from "../../git/status.ts";
import type { GitView } from "./git_view.ts";
import { beingWritten, leftByRuns } from "./run_outputs.ts";
import { blobsOnDisk, hashesOnDisk, type Version } from "./versions.ts";

/** A file that may have changed. */
export type Candidate = [path: string, dirty: Dirty];

/**
 * The content of each candidate on disk or, with `inIndex`, as it is staged. The outputs of runs are left out, and are
 * picked out first so that git does not have to hash them.
 */
export async function currentVersions(
  candidates: Candidate[],
  session: Session,
  view: GitView,
  inIndex = false,
): Promise<Map<string, Version>> {
  const hashes = await hashesOf(candidates, session, view, inIndex);
  const isOutput = leftByRuns(session);
  const notOutputs = candidates.filter(([path]) => !isOutput(path, hashes.get(path)));
  const unfinished = await beingWritten(session, notOutputs.map(([path]) => path));
  const remaining = notOutputs.filter(([path]) => !unfinished.has(path));

  const gitKnowsId = ({ edited }: Dirty): boolean => inIndex || !edited;
  const withoutId = remaining.filter(([path, dirty]) => !gitKnowsId(dirty) && hashes.has(path));
  const blobs = await blobsOnDisk(session, view, withoutId.map(([path]) => [path, hashes.get(path)!]));
  return new Map(remaining.map(([path, dirty]): [string, Version] => {
    const blob = gitKnowsId(dirty) ? dirty.staged : blobs.get(path) ?? null;
    return [path, { blob, hash: hashes.get(path) }];
  }));
}

/** The SHA-256 of each candidate that exists. Runs know files by that, not by git's ids. */
async function hashesOf(
  candidates: Candidate[],
  session: Session,
  view: GitView,
  inIndex: boolean,
): Promise<Map<string, string>> {
  const isOnlyInIndex = ({ edited }: Dirty): boolean => inIndex && edited;
  const onDisk = candidates.filter(([, dirty]) => !isOnlyInIndex(dirty) && !dirty.gone);
  const hashes = await hashesOnDisk(session, onDisk.map(([path]) => path));

  const staged = candidates.flatMap(([path, dirty]) =>
    isOnlyInIndex(dirty) && dirty.staged ? [{ path, blob: dirty.staged }] : []
  );
  const contents = await readSmallBlobs(view.repository.top, staged.map(({ blob }) => blob), DIFF_FILE_BYTES_MAX);
  for (const { path, blob } of staged) {
    const bytes = contents.get(blob);
    // A staged file that is too large to read keeps git's id. So it matches no output, and counts as changed.
    hashes.set(path, bytes ? await hashBytes(bytes) : blob);
  }
  return hashes;
}
