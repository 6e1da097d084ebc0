import { isoTime } from "../base/clock.ts";
import { LEASE_IDLE_MINUTES } from "../base/limits.ts";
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
    return untilMs ? [[id, { ...lease, untilMs, lockFile }]] : [];
  });
}

/** The leases in force in all worktrees, by task. */
export function liveLeases(workspace: Workspace): Map<string, LiveLease> {
  return new Map(registries(workspace).flatMap((registry) => leasesIn(registry, workspace.nowMs())));
}

function store(registry: string, leases: [string, Lease][]): void {
  const plain = leases.map(([id, { key, holder, branch, since }]) => [id, { key, holder, branch, since }]);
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

export async function endLeases(workspace: Workspace, ids: readonly string[]): Promise<void> {
  for (const registry of registries(workspace)) {
    if (!leasesIn(registry, workspace.nowMs()).some(([id]) => ids.includes(id))) continue;
    try {
      await withLock(`${registry}/leases.lock`, () => {
        const others = leasesIn(registry, workspace.nowMs()).filter(([id]) => !ids.includes(id));
        store(registry, others);
      });
    } catch (error) {
      if (!isReadOnly(error)) throw error;
    }
  }
}

function isReadOnly(error: unknown): boolean {
  return ["EACCES", "EPERM", "EROFS"].includes((error as { code?: string }).code ?? "");
}
