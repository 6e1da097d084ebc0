import { asCockpitError, CockpitError } from "../../base/errors.ts";
import { PUSH_ATTEMPTS_MAX, RACE_PAUSE_MS_MAX, REMOTE_WAIT_MS } from "../../base/limits.ts";
import { sleep } from "../../base/wait.ts";
import type { Workspace } from "../../core/workspace.ts";
import { acquireLock } from "../../store/lock.ts";
import { readState, type SyncState, type SyncTarget, writeState } from "./target.ts";

/** Fetches, merges and pushes. True if the remote now has everything. `begun` is called once no other sync is going. */
export function syncNow(workspace: Workspace, target: SyncTarget, begun?: () => void): Promise<boolean> {
  return asSync(workspace, target, 4 * REMOTE_WAIT_MS, async (state) => {
    begun?.();
    const exchange = await target.open(state);
    for (let attempt = 1;; attempt++) {
      const refusal = await exchange.round();
      if (refusal === undefined) break;
      if (attempt === PUSH_ATTEMPTS_MAX) throw refusedPush(refusal);
      await pauseAfterLostRace(attempt);
    }
    for (const error of exchange.skipped.values()) throw error;
  });
}

/**
 * Runs `body` as the one sync of its target, and records how that went. False if it threw. The lock keeps out only
 * other syncs: writers never wait for the network.
 */
export async function asSync(
  workspace: Workspace,
  target: SyncTarget,
  waitMs: number,
  body: (state: SyncState) => Promise<void>,
): Promise<boolean> {
  using _lock = await acquireLock(`${target.store}/.local/sync.lock`, waitMs);
  const state: SyncState = { ...readState(target), problem: undefined };
  try {
    await body(state);
    state.syncedMs = workspace.nowMs();
  } catch (thrown) {
    const { message, hint } = asCockpitError(thrown);
    state.problem = { message, fix: hint };
  }
  writeState(target, { ...state, attemptedMs: workspace.nowMs() });
  return state.problem === undefined;
}

export function refusedPush(reason: string): CockpitError {
  const hint = "All that was written is safe here. Fix what the remote reports, then run `cockpit sync`";
  return new CockpitError("refused", `The remote refused the push: ${reason}`, hint);
}

/** Clones that lost a race together must not return together. */
export function pauseAfterLostRace(attempt: number): Promise<void> {
  return sleep(Math.random() * Math.min(50 * attempt ** 2, RACE_PAUSE_MS_MAX));
}
