// Code that a run did not execute cannot make it stale, but the edits that did may now call that code. So its changes
// belong in the diff that a person vouches for.

import { hashBytes } from "../../base/hash.ts";
import { isSource } from "../../code/language.ts";
import { isObjectId, readCommitted } from "../../git/objects.ts";
import type { VouchedChange } from "../claims/vouch_record.ts";
import type { Present } from "../inputs/present.ts";
import { recordedHash } from "../inputs/recorded_hash.ts";
import { hasHash } from "../inputs/stored_hashes.ts";
import type { RunRecord } from "../runs/run_record.ts";

/** The changes in the files that the runs loaded. */
export async function changesInLoaded(runs: RunRecord[], present: Present): Promise<VouchedChange[]> {
  const changes = [];
  for (const run of runs) {
    for (const [path, { hash: before }] of Object.entries(run.code ?? {})) {
      const after = await present.hash(path);
      if (!await hasHash(path, before, present)) changes.push({ path, run: run.id, before, after });
    }
  }
  return changes;
}

/** The changes in the source among `paths` that no run recorded. It is compared with the commit on which the first of them ran. */
export async function changesInUnloaded(
  paths: string[],
  runs: RunRecord[],
  present: Present,
): Promise<VouchedChange[]> {
  const { root, workspace } = present;
  const isUnknown = (path: string): boolean => runs.every((run) => recordedHash(root, run, path) === undefined);
  const changes = [];
  for (const path of paths.filter(isSource).filter(isUnknown)) {
    const { id, commit } = runs[0]!;
    const committed = workspace.git && isObjectId(commit) ? await readCommitted(root, commit, path) : undefined;
    const before = committed && await hashBytes(committed);
    const after = await present.hash(path);
    if (!before || !await hasHash(path, before, present)) changes.push({ path, run: id, before, after });
  }
  return changes;
}
