import type { FinishedRun } from "./finished_run.ts";
import { statFile } from "./snapshot.ts";

const LOCK_FILE = /(^|[/._-])(lock|lck|lockfile)$/i;

/** A file that is named like a lock, and is empty before and after the run, passes nothing from one run to the next. */
export function isEmptyLock(path: string, { before, present }: FinishedRun): boolean {
  return LOCK_FILE.test(path) && !before.stats.get(path)?.bytes && statFile(present.root, path)?.bytes === 0;
}

/** Drops empty lock files from a run's inputs and outputs. If it only looked for one, it still depends on its existence. */
export function forgetEmptyLocks(finished: FinishedRun): void {
  const { observation: { touches }, before } = finished;
  for (const [path, { inside, wrote, read }] of touches) {
    if (!inside || !isEmptyLock(path, finished)) continue;
    if (wrote || read && !before.stats.has(path)) touches.delete(path);
    else touches.set(path, { inside, looked: "own" });
  }
}
