import { PUSHED_LEASE_MS } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { fetchedEvents } from "../../sharing/fetched.ts";
import { type Lease, liveLeases } from "../../sharing/leases.ts";
import { callerKey } from "../../sharing/presence.ts";
import { leasesOnSharedBoard } from "../../sharing/remote_leases.ts";
import { eventsOfType } from "../../store/ledger/event.ts";
import { leaseLog } from "../projections.ts";

/** Who holds each task: in this clone, in another that shares the board, or on a pushed branch. */
export function leasesInForce(session: Session): Map<string, Lease> {
  if (session.workspace.home) return leasesOnSharedBoard(session.workspace);
  const leases = new Map<string, Lease>(liveLeases(session.workspace));
  for (const { data: { id }, time, branch = null } of eventsOfType(session.once(fetchedEvents), ["task.taken"])) {
    const lease = session.fold(leaseLog).get(id);
    // Nothing tells whether a holder on another machine is still there. Its clock may also be ahead of this one.
    const isRecent = Math.abs(session.nowMs() - Date.parse(time)) < PUSHED_LEASE_MS;
    if (lease?.since === time && isRecent) leases.getOrInsert(id, { ...lease, key: `pushed ${branch}`, branch });
  }
  return leases;
}

/**
 * Who holds the task, if not the caller. Anyone may close a task, since one agent counts as two holders over MCP and the
 * command line. So the reply names the holder instead of refusing.
 */
export function otherHolder(session: Session, id: string): string | undefined {
  const lease = leasesInForce(session).get(id);
  return lease?.key === callerKey(session) ? undefined : lease?.holder;
}
