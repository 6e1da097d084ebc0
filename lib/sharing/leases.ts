import { isoTime } from "../base/clock.ts";
import { DROP_UNDO_MS, LEASE_IDLE_MINUTES } from "../base/limits.ts";
import { readConfig } from "../core/config.ts";
import * as field from "../core/fields.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { withLock } from "../store/lock.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { callerKey, presenceFile, presentUntilMs, register, registries, removeEndedCallers } from "./presence.ts";

/** A task that someone is working on. */
export interface Lease {
  /** Tells two instances of one client apart. */
  key: string;
  holder: string;
  branch: string | null;
  since: string;
  /** For a lease of another clone: the login under which that clone is used, if it said. */
  login?: string;
  /** When its task was dropped. It is not in force, and is kept for a moment in case that is undone. */
  suspendedMs?: number;
}

export interface LiveLease extends Lease {
  /** When it ends if its holder makes no further call. */
  untilMs: number;
  /** Kept locked by the holder for as long as it lives, if it is an MCP process. */
  lockFile: string | undefined;
}

const SETTINGS = {
  lease_idle_minutes: field.optional(field.number("Minutes without a call after which a lease ends")),
};

/** Also the suspended ones. */
function leasesIn(registry: string, nowMs: number): [string, LiveLease][] {
  let stored: [string, Lease][] = [];
  try {
    stored = Object.entries(JSON.parse(readText(`${registry}/leases.json`) ?? "{}"));
  } catch (error) {
    // Leases are not synced to disk: a power cut that tears the file has also ended their holders.
    if (!(error instanceof SyntaxError)) throw error;
  }
  const until = new Map(
    [...new Set(stored.map(([, { key }]) => key))].map((key) => [key, presentUntilMs(registry, key, nowMs)]),
  );
  return stored.flatMap(([id, lease]): [string, LiveLease][] => {
    const untilMs = until.get(lease.key);
    const lockFile = lease.key.startsWith("actor-") ? undefined : presenceFile(registry, lease.key);
    const isOver = lease.suspendedMs !== undefined && nowMs - lease.suspendedMs > DROP_UNDO_MS;
    return untilMs && !isOver ? [[id, { ...lease, untilMs, lockFile }]] : [];
  });
}

/** The leases in force in all worktrees, by task. */
export function liveLeases(workspace: Workspace): Map<string, LiveLease> {
  return new Map(allLeases(workspace).filter(([, { suspendedMs }]) => suspendedMs === undefined));
}

export function suspendedLease(workspace: Workspace, id: string): Lease | undefined {
  return allLeases(workspace).find(([task, { suspendedMs }]) => task === id && suspendedMs !== undefined)?.[1];
}

function allLeases(workspace: Workspace): [string, LiveLease][] {
  return registries(workspace).flatMap((registry) => leasesIn(registry, workspace.nowMs()));
}

function store(registry: string, leases: [string, Lease][]): void {
  const plain = leases.map((
    [id, { key, holder, branch, since, suspendedMs }],
  ) => [id, { key, holder, branch, since, suspendedMs }]);
  writeAtomic(`${registry}/leases.json`, JSON.stringify(Object.fromEntries(plain)), { durable: false });
}

/**
 * Leases the task that `choose` picks to the caller, while no other worktree can do the same.
 * `shared` is false where the git directory cannot be written, so that other worktrees will not see the lease.
 */
export async function grantLease(
  session: Session,
  branch: string | null,
  choose: () => Promise<string | undefined>,
): Promise<{ id: string | undefined; shared: boolean }> {
  const { lease_idle_minutes = LEASE_IDLE_MINUTES } = await readConfig(session.workspace, SETTINGS);
  const grantIn = (registry: string): Promise<string | undefined> =>
    withLock(`${registry}/leases.lock`, async () => {
      const id = await choose();
      if (id === undefined) return undefined;
      // Read before registering, or the caller's own expired leases would come back.
      const leases = leasesIn(registry, session.nowMs());
      removeEndedCallers(registry);
      await register(session, registry, lease_idle_minutes * 60_000);
      const lease = { key: callerKey(session), holder: session.actor.name, branch, since: isoTime(session.nowMs()) };
      store(registry, [...leases, [id, lease]]);
      return id;
    });
  const [shared, local] = registries(session.workspace);
  try {
    return { id: await grantIn(shared!), shared: true };
  } catch (error) {
    if (!local || !isReadOnly(error)) throw error;
    return { id: await grantIn(local), shared: false };
  }
}

export function endLeases(workspace: Workspace, ids: readonly string[]): Promise<void> {
  return changeLeases(workspace, ids, () => undefined);
}

export function suspendLeases(workspace: Workspace, ids: readonly string[]): Promise<void> {
  return changeLeases(workspace, ids, (lease) => ({ suspendedMs: workspace.nowMs(), ...lease }));
}

export function resumeLease(workspace: Workspace, id: string): Promise<void> {
  return changeLeases(workspace, [id], (lease) => ({ ...lease, suspendedMs: undefined }));
}

/** `change` gives undefined to end a lease. */
async function changeLeases(
  workspace: Workspace,
  ids: readonly string[],
  change: (lease: Lease) => Lease | undefined,
): Promise<void> {
  for (const registry of registries(workspace)) {
    if (!leasesIn(registry, workspace.nowMs()).some(([id]) => ids.includes(id))) continue;
    try {
      await withLock(`${registry}/leases.lock`, () => {
        const leases = leasesIn(registry, workspace.nowMs()).flatMap(([id, lease]): [string, Lease][] => {
          const changed = ids.includes(id) ? change(lease) : lease;
          return changed ? [[id, changed]] : [];
        });
        store(registry, leases);
      });
    } catch (error) {
      if (!isReadOnly(error)) throw error;
    }
  }
}

function isReadOnly(error: unknown): boolean {
  return ["EACCES", "EPERM", "EROFS"].includes((error as { code?: string }).code ?? "");
}
