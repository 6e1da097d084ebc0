import type { Session } from "../core/session.ts";
import { makeLocalFolder } from "../store/cache.ts";
import { withLock } from "../store/lock.ts";

/** Checking for an earlier ADR and adding one are separate steps. Without this lock, two calls could both add one. */
export function withPromoteLock<T>(session: Session, promote: () => Promise<T>): Promise<T> {
  makeLocalFolder(session.workspace.local);
  return withLock(`${session.workspace.local}/promote.lock`, () => {
    session.refresh();
    return promote();
  });
}
