import type { FinishedRun } from "./finished_run.ts";
import { hashBefore } from "./record_outputs.ts";
import { restat } from "./snapshot.ts";

/**
 * Tests set the times of their fixtures. Where the content is known to be as it was, that is neither an output nor a
 * person's edit. Otherwise it counts as a write into the file.
 */
export async function settleTouchedFiles(finished: FinishedRun): Promise<void> {
  const { observation, before, present } = finished;
  for (const [path, touch] of observation.touches) {
    if (!touch.setTimes || observation.wrote(path) || !before.stats.has(path)) continue;
    const hash = await hashBefore(path, finished);
    if (hash !== undefined && hash === await present.hash(path)) restat(present.root, [path], before);
    else touch.wrote = "update";
  }
}
