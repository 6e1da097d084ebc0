import { asCockpitError, CockpitError } from "../../base/errors.ts";
import { PUSH_ATTEMPTS_MAX, RACE_PAUSE_MS_MAX, REMOTE_WAIT_MS } from "../../base/limits.ts";
import { sleep } from "../../base/wait.ts";
import type { Workspace } from "../../core/workspace.ts";
import { acquireLock } from "../../store/lock.ts";
import { type Problem, readState, type SyncState, type SyncTarget, writeState } from "./target.ts";

/** Fetches, merges and pushes. True if the remote now has everything. `begun` is called once no other sync is going. */
export async function syncNow(workspace: Workspace, target: SyncTarget, begun?: () => void): Promise<boolean> {
  const { problem } = await asSync(workspace, target, async (state) => {
    begun?.();
    const exchange = await target.open(state);
    for (let attempt = 1;; attempt++) {
      const refusal = await exchange.round();
      if (refusal === undefined) break;
      if (attempt === PUSH_ATTEMPTS_MAX) throw refusedPush(refusal);
      await pauseAfterLostRace(attempt);
    }
    const [unreadable] = exchange.skipped.values();
    if (unreadable) throw unreadable;
  });
  return problem === undefined;
}

/** Keeps out other syncs, and nothing else: writers never wait for the network. */
export function lockSync(store: string, waitMs: number = 4 * REMOTE_WAIT_MS): Promise<Disposable> {
  return acquireLock(`${store}/.local/sync.lock`, waitMs);
}

/** Runs `body` as the one sync of its target, and records how that went. What it throws becomes the `problem`. */
export async function asSync<T>(
  workspace: Workspace,
  target: SyncTarget,
  body: (state: SyncState) => Promise<T>,
  waitMs?: number,
): Promise<{ result?: T; problem?: Problem }> {
  using _lock = await lockSync(target.store, waitMs);
  const state: SyncState = { ...readState(target), problem: undefined };
  const result = await body(state).catch((thrown) => {
    const { message, hint } = asCockpitError(thrown);
    state.problem = { message, fix: hint };
    return undefined;
  });
  if (!state.problem) state.syncedMs = workspace.nowMs();
  writeState(target, { ...state, attemptedMs: workspace.nowMs() });
  return { result, problem: state.problem };
}

export function refusedPush(reason: string): CockpitError {
  const hint = "All that was written is safe here. Fix what the remote reports, then run `cockpit sync`";
  return new CockpitError("refused", `The remote refused the push: ${reason}`, hint);
}

/** The pause is random, so that clones which lost the same race do not retry at the same moment. */
export function pauseAfterLostRace(attempt: number): Promise<void> {
  return sleep(Math.random() * Math.min(50 * attempt ** 2, RACE_PAUSE_MS_MAX));
}
