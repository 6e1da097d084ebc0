import { newId } from "../base/ids.ts";
import { CLOCK_SKEW_MS } from "../base/limits.ts";
import type { BoardHome } from "../core/board_home.ts";
import type { Workspace } from "../core/workspace.ts";
import { loginName } from "../platform/user.ts";
import {
  type LeaseFile,
  LEASES_FOLDER,
  noteOwnLeaseFile,
  ownLeaseFiles,
  ownLeases,
  parseLeaseFile,
  type PublishedLease,
} from "../sharing/remote_leases.ts";
import { listFolder, textOrNothing } from "../store/files.ts";

/** The lease files to change on the remote: this clone's own, and those that a dead machine left. Null removes one. */
export function leaseChanges(workspace: Workspace, home: BoardHome): Map<string, string | null> {
  const nowMs = workspace.nowMs();
  const read = (name: string): LeaseFile | undefined =>
    parseLeaseFile(textOrNothing(`${home.folder}/${LEASES_FOLDER}/${name}`));
  const names = listFolder(`${home.folder}/${LEASES_FOLDER}`).map(({ name }) => name);
  // Long after every clone has stopped counting them, however wrong this machine's clock is likely to be.
  const dead = names.filter((name) => read(name)?.leases.every(({ untilMs }) => untilMs + 24 * CLOCK_SKEW_MS < nowMs));
  const own = ownLeaseFiles(home).filter((name) => names.includes(name));
  const leases = Array.from(ownLeases(workspace), ([task, { holder, branch, since, untilMs }]): PublishedLease => {
    return { task, holder, branch, since, untilMs };
  });
  const isDue = own.length > 1 || needsPublishing(leases, own[0] === undefined ? undefined : read(own[0]));
  const removed = isDue ? [...dead, ...own] : dead;
  const changes = new Map<string, string | null>(removed.map((name) => [`${LEASES_FOLDER}/${name}`, null]));
  if (!isDue || leases.length === 0) return changes;
  const name = `${newId("clone")}.json`;
  noteOwnLeaseFile(home, name);
  const file: LeaseFile = { writtenMs: nowMs, login: loginName(), leases };
  return changes.set(`${LEASES_FOLDER}/${name}`, `${JSON.stringify(file, null, 2)}\n`);
}

/** Each call by a holder renews its lease in this clone. That is pushed once it adds a quarter of the lease's length. */
function needsPublishing(leases: PublishedLease[], published: LeaseFile | undefined): boolean {
  if (leases.length !== (published?.leases.length ?? 0)) return true;
  return leases.some(({ task, since, untilMs }) => {
    const old = published!.leases.find((lease) => lease.task === task && lease.since === since);
    return !old || untilMs - old.untilMs > (old.untilMs - published!.writtenMs) / 4;
  });
}
