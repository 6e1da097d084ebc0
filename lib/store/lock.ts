// Kernel locks die with their process, so a crash never leaves one held. A lock file that writers compete for is
// never deleted: two of them could then lock different inodes.

import { dirname } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { LOCK_WAIT_MS } from "../base/limits.ts";
import { within } from "../base/wait.ts";
import { confined, ifPresent, readable } from "./files.ts";

/** The last in line for each lock within this process, so that its calls take turns in order of arrival. */
const queues = new Map<string, Promise<unknown>>();

/** Runs `body` while holding the lock at `path`. Not re-entrant. */
export function withLock<T>(path: string, body: () => T | Promise<T>, waitMs = LOCK_WAIT_MS): Promise<T> {
  const turn = (queues.get(path) ?? Promise.resolve()).then(async () => {
    using _lock = await acquireLock(path, waitMs);
    return await body();
  });
  queues.set(path, turn.catch(() => {}));
  return turn;
}

/** Takes the lock and holds it until the result is disposed of, or the process ends. */
export async function acquireLock(path: string, waitMs = LOCK_WAIT_MS): Promise<Disposable> {
  const file = openLockFile(confined(path, "write"));
  if (file.tryLockSync(true)) return file;
  const locked = file.lock(true).then(() => file);
  if (await within(waitMs, locked)) return file;
  // The wait cannot be cancelled, so let go as soon as it ends.
  locked.finally(() => file.close()).catch(() => {});
  throw new CockpitError(
    "unavailable",
    `Timeout waiting for lock on ${path} after ${waitMs / 1000}s`,
    "Another cockpit process is stopped in the middle of a write; resume or end it, then retry",
  );
}

function openLockFile(path: string): Deno.FsFile {
  const open = (): Deno.FsFile => Deno.openSync(path, { create: true, read: true, write: true });
  const file = ifPresent(open);
  if (file) return file;
  Deno.mkdirSync(dirname(path), { recursive: true });
  return open();
}

/** Whether a living process holds the lock. This, and never a PID, says that a process is alive. */
export function isLocked(path: string): boolean {
  using file = ifPresent(() => Deno.openSync(readable(path)));
  return file !== undefined && !file.tryLockSync(false);
}

/** Resolves once nobody holds the lock, as when its holder dies. */
export async function whenUnlocked(path: string): Promise<void> {
  using file = ifPresent(() => Deno.openSync(readable(path)));
  await file?.lock(false);
}
