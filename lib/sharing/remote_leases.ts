// Leases that cross machines. Each clone publishes its own in one file of the shared board, so no two write one file.

import { CLOCK_SKEW_MS } from "../base/limits.ts";
import { oneLine } from "../base/text.ts";
import { BoardHome } from "../core/board_home.ts";
import type { Workspace } from "../core/workspace.ts";
import { listFolder, statIfPresent, textOrNothing } from "../store/files.ts";
import type { Projection } from "../store/ledger/ledger.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { type Lease, liveLeases } from "./leases.ts";

export const LEASES_FOLDER = "leases";
const UNANSWERED_LEASE_FILES_MAX = 20;
const KEY_START = "remote ";

export interface PublishedLease extends Omit<Lease, "key" | "login"> {
  task: string;
  /** When it ends unless it is renewed, by its holder's clock. */
  untilMs: number;
}

export interface LeaseFile {
  /** When it was written, by the same clock. */
  writtenMs: number;
  /** Who is logged in where the clone is, so that people can tell machines apart. */
  login?: string;
  leases: PublishedLease[];
}

/** The leases of other clones that someone ended by force, as "TASK SINCE". Their files are not ours to change. */
const FORCED_RELEASES: Projection<string[], "task.released"> = {
  name: "forced-releases",
  version: 1,
  types: ["task.released"],
  initial: () => [],
  apply(released, { data }) {
    if (data.since) released.push(`${data.id} ${data.since}`);
  },
};

/**
 * The names under which this clone has lately published its leases. Each version gets a new name, since any fixed id
 * would be the same in a copy of the clone, such as a sandbox that was started from a snapshot.
 */
export function ownLeaseFiles({ store }: BoardHome): string[] {
  return textOrNothing(`${store}/own-leases.txt`)?.split("\n") ?? [];
}

export function noteOwnLeaseFile(home: BoardHome, name: string): void {
  const names = ownLeaseFiles(home);
  const published = names.filter((old) => statIfPresent(`${home.folder}/${LEASES_FOLDER}/${old}`));
  // The others were sent without an answer, so the remote may have one of them.
  const kept = new Set([...published, ...names.slice(-UNANSWERED_LEASE_FILES_MAX), name]);
  writeAtomic(`${home.store}/own-leases.txt`, [...kept].join("\n"), { durable: false });
}

export function isOfOtherClone({ key }: Lease): boolean {
  return key.startsWith(KEY_START);
}

/** Undefined for a text that is not such a file. */
export function parseLeaseFile(text: string | undefined): LeaseFile | undefined {
  try {
    const { writtenMs, login, leases } = JSON.parse(text!) as LeaseFile;
    const checked = leases.map(({ task, holder, branch, since, untilMs }) => ({
      task: oneLine(task),
      holder: oneLine(holder),
      branch: branch && oneLine(branch),
      since: oneLine(since),
      untilMs: Number(untilMs),
    }));
    return { writtenMs: Number(writtenMs), ...login && { login: oneLine(login) }, leases: checked };
  } catch {
    return undefined;
  }
}

/** By task. `untilMs` is by this machine's clock. */
export function leasesOfOtherClones(workspace: Workspace): Map<string, Lease & { untilMs: number }> {
  const { home, nowMs } = workspace;
  const found = new Map<string, Lease & { untilMs: number }>();
  if (!home) return found;
  const own = ownLeaseFiles(home);
  for (const { name } of listFolder(`${home.folder}/${LEASES_FOLDER}`)) {
    if (own.includes(name)) continue;
    const path = `${home.folder}/${LEASES_FOLDER}/${name}`;
    const { writtenMs = 0, login, leases = [] } = parseLeaseFile(textOrNothing(path)) ?? {};
    const arrivedMs = statIfPresent(path)?.mtime?.getTime() ?? 0;
    for (const { task, ...lease } of leases) {
      // Counting from its arrival needs no clocks to agree. But a new clone gets a dead machine's file late.
      const untilMs = Math.min(arrivedMs + lease.untilMs - writtenMs, lease.untilMs + CLOCK_SKEW_MS);
      if (untilMs > nowMs()) found.set(task, { ...lease, key: KEY_START + name, login, untilMs });
    }
  }
  return withoutForcedReleases(workspace, found);
}

/** This clone's own, less those that were taken while the remote was away and that another clone published first. */
export function ownLeases(workspace: Workspace): ReturnType<typeof liveLeases> {
  const leases = withoutForcedReleases(workspace, liveLeases(workspace));
  if (leases.size === 0) return leases;
  for (const task of leasesOfOtherClones(workspace).keys()) leases.delete(task);
  return leases;
}

export function leasesOnSharedBoard(workspace: Workspace): Map<string, Lease> {
  return new Map<string, Lease>([...ownLeases(workspace), ...leasesOfOtherClones(workspace)]);
}

function withoutForcedReleases<T extends Lease>({ ledger }: Workspace, leases: Map<string, T>): Map<string, T> {
  const released = leases.size > 0 ? ledger.fold(FORCED_RELEASES) : [];
  return new Map([...leases].filter(([task, { since }]) => !released.includes(`${task} ${since}`)));
}
