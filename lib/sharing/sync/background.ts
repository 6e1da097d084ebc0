// When to sync. A server does it between calls. A command ends too soon, so it leaves a process behind that does.

import {
  BACKGROUND_SYNCS_MAX,
  PULL_EVERY_MS,
  PULL_WAIT_MS,
  RETRY_PAUSE_MS,
  RETRY_PAUSE_MS_MAX,
} from "../../base/limits.ts";
import { sleep } from "../../base/wait.ts";
import type { Session } from "../../core/session.ts";
import { perWorkspace, type Workspace } from "../../core/workspace.ts";
import { selfCommand } from "../../platform/self.ts";
import { statIfPresent } from "../../store/files.ts";
import { acquireLock, isLocked } from "../../store/lock.ts";
import { lastProblem, readState, type SyncTarget } from "./target.ts";

/** After a write. Returns at once. */
export function pushSoon({ frontEnd, workspace }: Session, target: SyncTarget): void {
  if (frontEnd.ownProcess) syncInNewProcess(workspace, target);
  else syncLoopOf(workspace, target).wake(target, true);
}

/** Keeps the local copy fresh for as long as this process lives. True if it is due for a fetch, which has begun. */
export function keepPulling(workspace: Workspace, target: SyncTarget, endsSoon: boolean): boolean {
  const loop = syncLoopOf(workspace, target);
  const first = loop.start(target);
  // A server may have started before there was anything to sync.
  if (msUntilOld(workspace, target, first && !endsSoon ? target.pollMs : PULL_EVERY_MS) > 0) return false;
  if (endsSoon && first) syncInNewProcess(workspace, target);
  else loop.wake(target, false);
  return true;
}

/** Before a read. A remote that is slow, or that failed last time, is not waited for. */
export async function pullIfOld(session: Session, target: SyncTarget): Promise<void> {
  const { attemptedMs } = readState(target);
  if (!keepPulling(session.workspace, target, session.frontEnd.ownProcess) || lastProblem(target)) return;
  const deadlineMs = performance.now() + PULL_WAIT_MS;
  // The sync may belong to another process, so its record is what shows that it has ended.
  while (readState(target).attemptedMs === attemptedMs && performance.now() < deadlineMs) await sleep(10);
}

/** What the process left behind does. At most one waits at a time, and its sync covers every write before it begins. */
export async function syncWithRetries(workspace: Workspace, target: SyncTarget): Promise<void> {
  const { syncNow } = await import("./sync_now.ts");
  for (let tries = 0; tries < BACKGROUND_SYNCS_MAX && !isLocked(waitingLock(target)); tries++) {
    using waiting = new DisposableStack();
    waiting.use(await acquireLock(waitingLock(target)));
    if (tries > 0) await sleep(retryPauseMs(tries));
    if (isGone(target) || await syncNow(workspace, target, () => waiting.dispose())) return;
  }
}

const waitingLock = ({ store }: SyncTarget): string => `${store}/.local/waiting.lock`;
const retryPauseMs = (failures: number): number => Math.min(RETRY_PAUSE_MS * 2 ** (failures - 1), RETRY_PAUSE_MS_MAX);
/** A sync must not bring back a repository that the user has deleted. */
const isGone = ({ store }: SyncTarget): boolean => !statIfPresent(store);

/** Every process of the clone reads the same record, so together they fetch no more often than one would. */
function msUntilOld({ nowMs }: Workspace, target: SyncTarget, freshMs = PULL_EVERY_MS): number {
  const { attemptedMs = 0 } = readState(target);
  const now = nowMs();
  const outdatedMs = target.outdatedAtMs?.() ?? 0;
  const isOutdated = attemptedMs < outdatedMs && outdatedMs <= now;
  return attemptedMs > now || isOutdated ? 0 : attemptedMs + freshMs - now;
}

function syncInNewProcess({ root }: Workspace, target: SyncTarget): void {
  if (isGone(target) || isLocked(waitingLock(target))) return;
  const [program, ...start] = selfCommand();
  const args = [...start, "sync", "--retry", "--repo", root];
  try {
    new Deno.Command(program, { args, detached: true, stdin: "null", stdout: "null", stderr: "null" }).spawn().unref();
  } catch {
    // Not every process may start programs. What is pending is shown, and the next command pushes it.
  }
}

/** A long-lived process's syncs: one at a time, soon after each write, and otherwise at intervals. */
class SyncLoop {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private running = false;
  /** Set if a write came after the running sync had begun. */
  private again = false;
  private failures = 0;
  /** Set while a write of this process has not been pushed. */
  private hasUnpushedWrite = false;
  private target: SyncTarget | undefined;

  constructor(private readonly workspace: Workspace) {
    addEventListener("unload", () => {
      if (this.target && (this.hasUnpushedWrite || this.target.syncsAtExit?.())) {
        syncInNewProcess(workspace, this.target);
      }
    });
  }

  /** False if it had started already. */
  start(target: SyncTarget): boolean {
    if (this.timer !== undefined) return false;
    this.schedule(target, target.pollMs);
    return true;
  }

  /** Syncs now. While the remote is failing, a read changes nothing, and a write only shortens the pause. */
  wake(target: SyncTarget, afterWrite: boolean): void {
    if (afterWrite) this.hasUnpushedWrite = true;
    if (this.running) {
      this.again ||= afterWrite;
    } else if (this.failures === 0) {
      this.schedule(target, 0);
    } else if (afterWrite && retryPauseMs(this.failures) > RETRY_PAUSE_MS) {
      this.schedule(target, RETRY_PAUSE_MS);
      this.failures = 1;
    }
  }

  private schedule(target: SyncTarget, pauseMs: number): void {
    this.target = target;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.run(target), pauseMs);
    Deno.unrefTimer(this.timer);
  }

  private async run(target: SyncTarget): Promise<void> {
    if (isGone(target)) return;
    const freshMs = this.hasUnpushedWrite || this.failures > 0 ? 0 : msUntilOld(this.workspace, target, target.pollMs);
    if (freshMs > 0) return this.schedule(target, freshMs);
    this.running = true;
    const { syncNow } = await import("./sync_now.ts");
    const synced = await syncNow(this.workspace, target, () => this.again = false).catch(() => false);
    this.running = false;
    if (!synced) {
      this.failures++;
      return this.schedule(target, retryPauseMs(this.failures));
    }
    this.failures = 0;
    if (!this.again) this.hasUnpushedWrite = false;
    this.schedule(target, this.again ? 0 : target.pollMs);
  }
}

const loops = perWorkspace(() => new Map<string, SyncLoop>());

function syncLoopOf(workspace: Workspace, { store }: SyncTarget): SyncLoop {
  return loops(workspace).getOrInsertComputed(store, () => new SyncLoop(workspace));
}
