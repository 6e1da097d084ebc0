// Whether the language hooks were enough for a run. The next run of its command goes by that: see `skip_trace.ts`.

import { UNTRACED_RUN_MS_MAX } from "../../base/limits.ts";
import type { Observation, Touch } from "../observe/observation.ts";
import { type RunRecord, succeeded } from "../runs/run_record.ts";
import { addImpliedReads } from "./implied_reads.ts";
import { missedLooks } from "./missed_looks.ts";
import type { Snapshot } from "./snapshot.ts";

type Finding = Pick<RunRecord, "hooksSawAll" | "lackedTrace">;

/** For a run that went without strace only because its command had not needed it. */
export function judgeSkippedTrace(observation: Observation): Finding {
  return observation.mayWriteUnseen ? { lackedTrace: true } : { hooksSawAll: true };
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
  return missedUse || await missedLooks(traced, hooks, before) ? {} : { hooksSawAll: true };
}

/** Whether strace saw a read, write or listing of this path that the hooks did not. */
function missedUseOf(path: string, touch: Touch, hooks: Observation, before: Snapshot): boolean {
  const seen = hooks.touches.get(path);
  // Renaming counts as reading, also of a temporary file that the run itself made.
  const isOwnWork = touch.wrote === "replace" && !before.stats.has(path) && !before.folders.has(path);
  if (touch.read && !seen?.read && !isOwnWork) return true;
  // Native code read the text of source that the hooks only saw running.
  if (touch.read === "data" && seen?.read === "code") return true;
  return touch.listed === "own" && !seen?.listed;
}
