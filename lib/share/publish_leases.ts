import { CLOCK_SKEW_MS } from "../base/limits.ts";
import type { BoardHome } from "../core/board_home.ts";
import type { Workspace } from "../core/workspace.ts";
import {
  type LeaseFile,
  LEASES_FOLDER,
  ownLeases,
  parseLeaseFile,
  type PublishedLease,
} from "../sharing/remote_leases.ts";
import { listFolder, textOrNothing } from "../store/files.ts";

/** The lease files to change on the remote: this clone's own, and those that a dead machine left. Null removes one. */
export function leaseChanges(workspace: Workspace, home: BoardHome): Map<string, string | null> {
  const nowMs = workspace.nowMs();
  const ownPath = `${LEASES_FOLDER}/${home.settings.clone}.json`;
  const read = (path: string): LeaseFile | undefined => parseLeaseFile(textOrNothing(`${home.folder}/${path}`));
  const changes = new Map<string, string | null>();
  for (const { name } of listFolder(`${home.folder}/${LEASES_FOLDER}`)) {
    const path = `${LEASES_FOLDER}/${name}`;
    // Long after every clone has stopped counting them, however wrong this machine's clock is likely to be.
    if (read(path)?.leases.every(({ untilMs }) => untilMs + 24 * CLOCK_SKEW_MS < nowMs)) changes.set(path, null);
  }
  const leases = Array.from(ownLeases(workspace), ([task, { holder, branch, since, untilMs }]): PublishedLease => {
    return { task, holder, branch, since, untilMs };
  });
  if (needsPublishing(leases, read(ownPath))) {
    const file: LeaseFile = { writtenMs: nowMs, leases };
    changes.set(ownPath, leases.length > 0 ? `${JSON.stringify(file, null, 2)}\n` : null);
  }
  return changes;
}

/** Each call of a holder renews its lease here. The remote hears of that once a quarter of the lease has been added. */
function needsPublishing(leases: PublishedLease[], published: LeaseFile | undefined): boolean {
  if (leases.length !== (published?.leases.length ?? 0)) return true;
  return leases.some(({ task, since, untilMs }) => {
    const old = published!.leases.find((lease) => lease.task === task && lease.since === since);
    return !old || untilMs - old.untilMs > (old.untilMs - published!.writtenMs) / 4;
  });
}
