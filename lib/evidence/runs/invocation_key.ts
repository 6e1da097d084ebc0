import type { RunIndex } from "../verdicts/run_index.ts";
import { commandKey, type RunRecord } from "./run_record.ts";

/** Equal for runs that were surely asked to do the same: the same words, folder, settings and declared inputs. */
export function invocationKey(history: RunIndex, run: RunRecord): string {
  const original = history.get(run.rerunOf ?? "");
  if (original && hasUnknownSettings(original) && history.position(original) < history.position(run)) {
    return invocationKey(history, original);
  }
  if (hasUnknownSettings(run)) return run.id;
  const { deps, stdin } = run.options ?? {};
  return JSON.stringify([commandKey(run), run.settingsHash ?? "none", deps, stdin]);
}

/** Version 0.1.0 recorded no hash of a run's settings, so only its reruns are known to share them. */
function hasUnknownSettings({ settingsHash, masked, options, variables }: RunRecord): boolean {
  return settingsHash === undefined && Boolean(masked || options?.env || variables);
}
