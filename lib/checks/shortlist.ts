// A check is run thousands of times, and judging one run is costly. The hashes in the records pick the few to judge.

import { CHECK_RUNS_UNMATCHED_MAX, REPEATS_JUDGED_MAX } from "../base/limits.ts";
import { Ignored } from "../evidence/inputs/ignored.ts";
import { hashMembers } from "../evidence/inputs/manifest.ts";
import type { Present } from "../evidence/inputs/present.ts";
import { hasHash } from "../evidence/inputs/stored_hashes.ts";
import { leftOut, membersOf } from "../evidence/inputs/trees.ts";
import type { RunRecord, TreeInput } from "../evidence/runs/run_record.ts";
import { changedUnitsOf } from "../evidence/verdicts/changed_code.ts";
import { changedParts } from "../evidence/verdicts/changed_parts.ts";
import type { CheckRun } from "./runs_of_check.ts";

/** Yields the runs that may have had the present inputs, the likeliest first. `runs` must be oldest first. */
export async function* shortlist(runs: readonly CheckRun[], present: Present): AsyncGenerator<CheckRun> {
  const unmatched: CheckRun[] = [];
  // Most runs differ from the present in the same few files, so those are compared first.
  const suspects = new Set<string>();
  let matched = 0;
  for (const run of runs.toReversed()) {
    const { record } = run;
    const changed = await firstChanged(record, [...suspects], present) ??
      await firstChanged(record, [...Object.keys(record.files ?? {}), ...Object.keys(record.code ?? {})], present);
    if (changed !== undefined) {
      suspects.add(changed);
      continue;
    }
    if (!await treesMatch(record, present)) {
      unmatched.push(run);
      continue;
    }
    yield run;
    matched++;
    if (matched === REPEATS_JUDGED_MAX) return;
  }
  // A tree can differ and the run still be valid, as when a later run added a file to it.
  yield* unmatched.slice(0, CHECK_RUNS_UNMATCHED_MAX);
}

/** The first of these paths that the run read, or executed code of, and that differs now. */
async function firstChanged(run: RunRecord, paths: string[], present: Present): Promise<string | undefined> {
  const hashes = await present.hashAll(paths);
  for (const path of paths) {
    const readHash = run.files?.[path];
    if (readHash && !run.outputs?.[path] && !await hasHash(path, readHash, present)) {
      if ((await changedParts(run, path, present))?.length !== 0) return path;
    }
    const code = run.code?.[path];
    if (code && code.hash !== hashes.get(path) && (await changedUnitsOf(run, path, present))?.length !== 0) return path;
  }
}

/** Whether each folder that the run rests on holds the very same files, ignored ones aside. */
export async function treesMatch(run: RunRecord, present: Present): Promise<boolean> {
  for (const tree of run.trees ?? []) {
    const key = JSON.stringify(["unignored hash", tree.folder, tree.select, leftOut(tree, run), run.ignored]);
    if (!present.keys.matches(tree.hash, await present.once(key, () => hashNow(tree, run, present)))) return false;
  }
  return true;
}

async function hashNow(tree: TreeInput, run: RunRecord, present: Present): Promise<string> {
  const ignored = new Ignored(run.ignored);
  return await hashMembers((await membersOf(tree, run, present)).filter(([path]) => !ignored.entryFor(path)));
}
