// A lease is exclusive once the remote has it. The remote takes a push only on top of its present commit, so a push that
// it accepts shows that nobody got in since this clone chose its task.

import { CockpitError } from "../base/errors.ts";
import { TAKE_RACE_MS, TAKE_WAIT_MS } from "../base/limits.ts";
import type { Session, Sharing } from "../core/session.ts";
import { endLeases } from "../sharing/leases.ts";
import { asSync, pauseAfterLostRace, refusedPush } from "../sharing/sync/sync_now.ts";
import type { SyncTarget } from "../sharing/sync/target.ts";
import { BoardExchange } from "./board_exchange.ts";

type Grant = Parameters<Sharing["confirmLease"]>[1];

/** Two pushes that meet can both fail, so one failure with the branch unmoved is not yet a refusal. */
const REFUSALS_MAX = 3;

export async function confirmLease(session: Session, target: SyncTarget, grant: Grant): Promise<boolean> {
  const { workspace, caller } = session;
  const deadlineMs = performance.now() + TAKE_RACE_MS;
  let outcome: "unconfirmed" | "confirmed" | { thrown: unknown } = "unconfirmed";
  let granted: Awaited<ReturnType<Grant>>;
  async function withdraw(): Promise<void> {
    if (granted?.isNew) await endLeases(workspace, [granted.id]);
    granted = undefined;
  }

  const race = asSync(workspace, target, TAKE_WAIT_MS, async (syncState) => {
    const exchange = await BoardExchange.open({ caller, home: workspace.home!, syncState, waitMs: TAKE_WAIT_MS });
    await exchange.pull();
    for (let attempt = 1;; attempt++) {
      try {
        exchange.requireLiveBoard();
        granted = await grant();
      } catch (thrown) {
        // The task cannot be had, which is no fault of the sync.
        return void (outcome = { thrown });
      }
      const refusal = granted && await exchange.push();
      if (refusal === undefined) return void (outcome = "confirmed");
      await pauseAfterLostRace(attempt);
      await exchange.pull();
      if (exchange.refusals === REFUSALS_MAX) throw refusedPush(refusal);
      await withdraw();
      if (performance.now() > deadlineMs) return void (outcome = { thrown: tooBusy() });
    }
  });
  // The lock can time out, behind a sync that waits for the remote.
  await race.catch(() => {});
  if (typeof outcome === "object") throw (outcome as { thrown: unknown }).thrown;
  if (outcome === "unconfirmed" && !granted) await grant();
  return outcome !== "unconfirmed";
}

function tooBusy(): CockpitError {
  return new CockpitError("unavailable", "Other clones kept getting in first, so you hold no task", "Try again");
}
