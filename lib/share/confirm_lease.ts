// A lease is exclusive once the remote has it. The remote takes a push only on top of its present commit, so a push that
// it accepts shows that nobody got in since this clone chose its task.

import { asCockpitError, CockpitError } from "../base/errors.ts";
import { TAKE_RACE_MS, TAKE_WAIT_MS } from "../base/limits.ts";
import type { Session, Sharing } from "../core/session.ts";
import { endLeases } from "../sharing/leases.ts";
import { asSync, pauseAfterLostRace, refusedPush } from "../sharing/sync/sync_now.ts";
import type { SyncState, SyncTarget } from "../sharing/sync/target.ts";
import { BoardExchange } from "./board_exchange.ts";

type Grant = Parameters<Sharing["confirmLease"]>[1];

/** Two pushes that meet can both fail, so one failure with the branch unmoved is not yet a refusal. */
const REFUSALS_MAX = 3;

/** Why the task cannot be taken. It is returned, not thrown, because a thrown error is recorded as a failed sync. */
type Denial = CockpitError;

/** True if the remote has the lease. False if the sync failed, so that the lease holds only in this clone. */
export async function confirmLease(session: Session, target: SyncTarget, grant: Grant): Promise<boolean> {
  const { workspace, caller } = session;
  const deadlineMs = performance.now() + TAKE_RACE_MS;
  let granted: Awaited<ReturnType<Grant>>;

  async function race(syncState: SyncState): Promise<"confirmed" | Denial> {
    const exchange = await BoardExchange.open(caller, workspace.home!, syncState, TAKE_WAIT_MS);
    await exchange.pull();
    for (let attempt = 1;; attempt++) {
      try {
        exchange.requireLiveBoard();
        granted = await grant();
      } catch (thrown) {
        return asCockpitError(thrown);
      }
      const refusal = granted && await exchange.push();
      if (refusal === undefined) return "confirmed";
      await pauseAfterLostRace(attempt);
      await exchange.pull();
      if (exchange.refusals === REFUSALS_MAX) throw refusedPush(refusal);
      if (granted?.isNew) await endLeases(workspace, [granted.id]);
      granted = undefined;
      if (performance.now() > deadlineMs) {
        return new CockpitError("unavailable", "Other clones kept getting in first, so you hold no task", "Try again");
      }
    }
  }

  // The lock can time out, behind a sync that waits for the remote.
  const sync = await asSync(workspace, target, race, TAKE_WAIT_MS).catch(() => undefined);
  if (sync?.result === "confirmed") return true;
  if (sync?.result) throw sync.result;
  if (!granted) await grant();
  return false;
}
