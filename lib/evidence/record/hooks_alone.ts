// Whether the language hooks were enough for a run. The next run of its command goes by that: see `skip_trace.ts`.

import { UNTRACED_RUN_MS_MAX } from "../../base/limits.ts";
import { STOPPED_JAVASCRIPT } from "../observe/hook_log.ts";
import type { Observation, Touch } from "../observe/observation.ts";
import { look } from "../outside/looks.ts";
import { wasStopped } from "../runs/endings.ts";
import { type RunRecord, succeeded } from "../runs/run_record.ts";
import { addImpliedReads } from "./implied_reads.ts";
import { missedLooks } from "./missed_looks.ts";
import { type Snapshot, statFile } from "./snapshot.ts";

type Finding = Pick<RunRecord, "hooksSawAll" | "lackedTrace">;

/** For a run that went without strace only because its command had not needed it. */
export function judgeSkippedTrace(run: RunRecord, observation: Observation): Finding {
  if (!observation.mayWriteUnseen) return { hooksSawAll: true };
  // Node's hook logs each use of a file at once, so Ctrl-C only hides which code ran. Every file then counts as read.
  const { blindSpots, nativeCode } = observation;
  const isOnlyCutShort = blindSpots.size === 1 && blindSpots.has(STOPPED_JAVASCRIPT) && nativeCode.size === 0;
  return wasStopped(run) && isOnlyCutShort ? {} : { lackedTrace: true };
}

/** For a run under strace, which shows whether the hooks missed anything. `readHooks` reads their log by itself. */
export async function judgeHooksByTrace(
  run: RunRecord,
  traced: Observation,
  before: Snapshot,
  readHooks: () => Promise<Observation | undefined>,
): Promise<Finding> {
  // Without strace, Deno's type checker can read files that nothing reports.
  const hasFullHooks = (traced.observers.has("python") || traced.observers.has("node")) &&
    !traced.observers.has("deno");
  if (!hasFullHooks || !succeeded(run) || run.durationMs > UNTRACED_RUN_MS_MAX) return {};
  const hooks = await readHooks();
  if (!hooks) return {};
  addImpliedReads(hooks, before);
  if (hooks.mayWriteUnseen) return {};
  const missedUse = traced.touches.entries().some(([path, touch]) => missedUseOf(path, touch, hooks, before));
  if (missedUse || await missedWrites(traced, hooks, before) || await missedLooks(traced, hooks, before)) return {};
  return { hooksSawAll: true };
}

/** Whether strace saw a read or listing of this path that the hooks did not. */
function missedUseOf(path: string, touch: Touch, hooks: Observation, before: Snapshot): boolean {
  const seen = hooks.touches.get(path);
  // Renaming counts as reading, also of a temporary file that the run itself made.
  const isNew = touch.inside && !before.stats.has(path) && !before.folders.has(path);
  const isOwnWork = touch.wrote === "replace" && isNew;
  if (touch.read && !seen?.read && !isOwnWork) return true;
  // Native code read the text of source that the hooks only saw running.
  if (touch.inside && touch.read === "data" && seen?.read === "code") return true;
  const isScratchFolder = !touch.inside && touch.wrote === "replace";
  return touch.listed === "own" && !seen?.listed && !isScratchFolder;
}

/** Whether only strace saw a file being written or removed. One that came and went during the run does not count. */
async function missedWrites(traced: Observation, hooks: Observation, before: Snapshot): Promise<boolean> {
  const { root } = traced.places;
  const unseen = [...traced.touches].filter(([path, { wrote }]) => wrote && !hooks.wrote(path));
  if (unseen.some(([path, { inside }]) => inside && (before.stats.has(path) || statFile(root, path)))) return true;
  // Outside the repository, such a path may be a folder that the run made, and filled in sight of the hooks.
  const paths = unseen.filter(([, { inside }]) => !inside).map(([path]) => path);
  const files = paths.length > 0 ? await look(root, "listData", { paths }) : [];
  return files.some(({ path }) => !hooks.wrote(path));
}
