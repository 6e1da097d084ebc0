import { SIGN_OF_LIFE_MS, WAIT_SECONDS_MAX } from "../base/limits.ts";
import { within } from "../base/wait.ts";
import type { Session } from "../core/session.ts";
import { watchRecords } from "../core/watch.ts";
import { markActive } from "../sharing/presence.ts";
import { whenUnlocked } from "../store/lock.ts";

/** Reasons to look again, beyond a change in the records. */
export interface Alarms {
  onUnlock(path: string): void;
  at(timeMs: number): void;
}

/** A wait for a lock cannot be cancelled and takes a thread, so all sleepers share one for each lock. */
const unlockings = new Map<string, Promise<unknown>>();

/** Gives the first thing that `probe` finds, or undefined at the time-out. It looks only when something has changed. */
export async function sleepUntil<Found>(
  session: Session,
  seconds: number,
  probe: (alarms: Alarms) => Found | undefined | Promise<Found | undefined>,
): Promise<Found | undefined> {
  if (seconds <= 0) return await probe({ onUnlock() {}, at() {} });
  const deadlineMs = performance.now() + Math.min(seconds, WAIT_SECONDS_MAX) * 1000;
  let woken = Promise.withResolvers<void>();
  const wake = (): void => woken.resolve();
  using cleanUp = new DisposableStack();
  // Before the first look, so that nothing can happen unseen in between.
  cleanUp.use(watchRecords(session.workspace, wake));
  const showLife = (): void => {
    session.progress("Waiting");
    markActive(session);
  };
  cleanUp.adopt(setInterval(showLife, SIGN_OF_LIFE_MS), clearInterval);
  session.signal.addEventListener("abort", wake);
  cleanUp.defer(() => session.signal.removeEventListener("abort", wake));
  const watched = new Set<string>();
  while (!session.signal.aborted) {
    woken = Promise.withResolvers();
    let nextMs = deadlineMs;
    session.refresh();
    await session.app.sharing.beforeCall(session);
    const found = await probe({
      at(timeMs) {
        const delayMs = timeMs - session.nowMs();
        nextMs = Math.min(nextMs, performance.now() + delayMs);
      },
      onUnlock(path) {
        if (watched.has(path)) return;
        watched.add(path);
        unlocking(path).then(() => {
          watched.delete(path);
          wake();
        });
      },
    });
    if (found !== undefined || performance.now() >= deadlineMs) return found;
    await within(nextMs - performance.now() + 1, woken.promise);
  }
}

function unlocking(path: string): Promise<unknown> {
  return unlockings.getOrInsertComputed(
    path,
    () => whenUnlocked(path).catch(() => {}).then(() => unlockings.delete(path)),
  );
}
