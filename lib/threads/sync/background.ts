// When to sync. A server does it between calls. A command ends too soon, so it leaves a process behind that does.

import {
  BACKGROUND_SYNCS_MAX,
  PULL_EVERY_MS,
  PULL_WAIT_MS,
  RETRY_PAUSE_MS,
  RETRY_PAUSE_MS_MAX,
} from "../../base/limits.ts";
import { sleep, within } from "../../base/wait.ts";
import { selfCommand } from "../../platform/self.ts";
import type { Session } from "../../core/session.ts";
import { perWorkspace, type Workspace } from "../../core/workspace.ts";
import { headMovedAtMs } from "../../git/refs.ts";
import { ifPresent } from "../../store/files.ts";
import { acquireLock, isLocked } from "../../store/lock.ts";
import type { Remote } from "../storage/home.ts";
import { lastProblem, readState } from "./sync_status.ts";

/** After a write. Returns at once. */
export function pushSoon({ frontEnd, workspace }: Session, remote: Remote): void {
  if (frontEnd.ownProcess) leaveBehind(workspace, remote);
  else syncLoopOf(workspace).wake(remote, true);
}

/** Keeps the local copy fresh for as long as this process lives. True if it is due for a fetch, which has begun. */
export function keepPulling(workspace: Workspace, remote: Remote, endsSoon: boolean): boolean {
  const loop = syncLoopOf(workspace);
  const first = loop.start(remote);
  if (msUntilOld(workspace, remote) > 0) return false;
  if (endsSoon && first) leaveBehind(workspace, remote);
  else loop.wake(remote, false);
  return true;
}

/** Before a read. A remote that is slow, or that failed last time, is not waited for. */
export async function pullIfOld(session: Session, remote: Remote): Promise<void> {
  if (!keepPulling(session.workspace, remote, session.frontEnd.ownProcess) || lastProblem(remote)) return;
  const { promise, resolve } = Promise.withResolvers();
  // The sync may belong to another process, so its record is what shows that it has ended.
  const watch = setInterval(() => msUntilOld(session.workspace, remote) > 0 && resolve(undefined), 10);
  await within(PULL_WAIT_MS, promise);
  clearInterval(watch);
}

/** What the process left behind does. At most one waits at a time, and its sync covers every write before it begins. */
export async function syncWithRetries(workspace: Workspace, remote: Remote): Promise<void> {
  const { syncNow } = await import("./sync_now.ts");
  for (let tries = 0; tries < BACKGROUND_SYNCS_MAX && !isLocked(waitingLock(remote)); tries++) {
    using waiting = new DisposableStack();
    waiting.use(await acquireLock(waitingLock(remote)));
    if (tries > 0) await sleep(retryPauseMs(tries));
    if (isGone(remote) || await syncNow(workspace, () => waiting.dispose())) return;
  }
}

const waitingLock = ({ store }: Remote) => `${store}/.local/waiting.lock`;
const retryPauseMs = (failures: number) => Math.min(RETRY_PAUSE_MS * 2 ** (failures - 1), RETRY_PAUSE_MS_MAX);
/** A sync must not bring back a repository that the user has deleted. */
const isGone = ({ store }: Remote) => !ifPresent(() => Deno.statSync(store));

/** Every process of the clone reads the same record, so together they fetch no more often than one would. */
function msUntilOld({ git, nowMs }: Workspace, remote: Remote): number {
  const { attemptedMs = 0 } = readState(remote);
  const now = nowMs();
  // A checkout or a merge changes which threads a paired branch should show.
  const movedMs = Number(remote.codeBranch && headMovedAtMs(git!));
  return attemptedMs > now || attemptedMs < movedMs && movedMs <= now ? 0 : attemptedMs + PULL_EVERY_MS - now;
}

function leaveBehind({ root }: Workspace, remote: Remote): void {
  if (isGone(remote) || isLocked(waitingLock(remote))) return;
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
  private again = false;
  private failures = 0;
  /** Set while a write of this process has not been pushed. */
  private owed: Remote | undefined;

  constructor(private readonly workspace: Workspace) {
    addEventListener("unload", () => this.owed && leaveBehind(workspace, this.owed));
  }

  /** False if it had started already. */
  start(remote: Remote): boolean {
    if (this.timer !== undefined) return false;
    this.schedule(remote, PULL_EVERY_MS);
    return true;
  }

  /** Syncs now. While the remote is failing, a read changes nothing, and a write only shortens the pause. */
  wake(remote: Remote, afterWrite: boolean): void {
    if (afterWrite) this.owed = remote;
    if (this.running) this.again ||= afterWrite;
    else if (this.failures === 0 || afterWrite && retryPauseMs(this.failures) > RETRY_PAUSE_MS) {
      this.schedule(remote, this.failures === 0 ? 0 : RETRY_PAUSE_MS);
      this.failures = Math.min(this.failures, 1);
    }
  }

  private schedule(remote: Remote, pauseMs: number): void {
    clearTimeout(this.timer);
    Deno.unrefTimer(this.timer = setTimeout(() => this.run(remote), pauseMs));
  }

  private async run(remote: Remote): Promise<void> {
    if (isGone(remote)) return;
    const freshMs = this.owed || this.failures > 0 ? 0 : msUntilOld(this.workspace, remote);
    if (freshMs > 0) return this.schedule(remote, freshMs);
    this.running = true;
    const { syncNow } = await import("./sync_now.ts");
    const synced = await syncNow(this.workspace, () => this.again = false).catch(() => false);
    this.running = false;
    this.failures = synced ? 0 : this.failures + 1;
    if (synced && !this.again) this.owed = undefined;
    this.schedule(remote, !synced ? retryPauseMs(this.failures) : this.again ? 0 : PULL_EVERY_MS);
  }
}

const syncLoopOf = perWorkspace((workspace) => new SyncLoop(workspace));
