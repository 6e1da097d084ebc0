// A hook reports a write before it is tried. If it then fails, as `open(path, "x")` does where the file is there, a
// later read gets the old content and not the run's own work.

import type { Touch } from "../observe/observation.ts";
import { look } from "../outside/looks.ts";
import type { FinishedRun } from "./finished_run.ts";
import { statFile } from "./snapshot.ts";

/** Makes inputs of the files that were read after they seemed to be replaced, and that never changed. */
export async function settleFailedWrites(finished: FinishedRun): Promise<void> {
  const { observation: { touches }, before, present, startedMs } = finished;
  const outside: string[] = [];
  for (const [path, touch] of touches) {
    if (!touch.readBack) continue;
    const was = before.stats.get(path);
    if (!touch.inside) outside.push(path);
    else if (was && was.stamp === statFile(present.root, path)?.stamp) countAsRead(touch);
  }
  if (outside.length === 0) return;
  const unchanged = await look(present.root, "findUnchanged", { paths: outside, sinceMs: startedMs });
  for (const path of unchanged) countAsRead(touches.get(path)!);
}

function countAsRead(touch: Touch): void {
  if (touch.read !== "data") touch.read = touch.readBack;
  delete touch.wrote;
}
