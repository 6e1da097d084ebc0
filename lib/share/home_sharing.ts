import type { BoardHome } from "../core/board_home.ts";
import type { Session, Sharing } from "../core/session.ts";
import { keepPulling, pullIfOld, pushSoon } from "../sharing/sync/background.ts";
import { worktreeSharing } from "../sharing/worktree_sharing.ts";
import { statIfPresent, textOrNothing } from "../store/files.ts";
import { inLedgerOrder } from "../store/ledger/event.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { boardTarget } from "./board_target.ts";
import { mirrorPath } from "./remote_state.ts";
import { rideWithCode } from "./ride_with_code.ts";
import { belongsInHome } from "./shared_events.ts";
import { takeInNews, waitingEvents } from "./take_in.ts";

/** The hooks that run at every commit and every turn never wait for the remote. The one that starts a session does. */
function mayWaitForNews({ call }: Session): boolean {
  return !call.input.hook || call.operation === "status";
}

/** The next write would start a missing file afresh, and pushing that would empty the board for everyone. */
function restoreMissingFiles(home: BoardHome): void {
  for (const path of ["state.md", "decisions.md"].filter((path) => !statIfPresent(`${home.folder}/${path}`))) {
    const text = textOrNothing(mirrorPath(home, path));
    if (text !== undefined) writeAtomic(`${home.folder}/${path}`, text);
  }
}

/**
 * Adds what a board with a home needs: all worktrees use the same files, and other clones meet them through the remote.
 * Runs and claims, and what branches wrote outside the home, still go the way of a board in the branch. Each step asks
 * where the board lives, since it may move under a running server.
 */
export const sharingByHome: Sharing = {
  async beforeCall(session) {
    const { workspace, workspace: { home }, caller, call, frontEnd } = session;
    if (home) restoreMissingFiles(home);
    await worktreeSharing.beforeCall(session);
    if (!home) return;
    if (!home.settings.isPrivate) await takeInNews(session, home);
    const target = boardTarget(caller);
    // A write is pushed afterwards, which brings the news too.
    if (target && call.isRead && mayWaitForNews(session)) await pullIfOld(session, target);
    else if (target && call.isRead) keepPulling(workspace, target, frontEnd.ownProcess);
    session.refresh();
  },

  unmerged(session) {
    const { home } = session.workspace;
    if (!home) return worktreeSharing.unmerged(session);
    return home.settings.isPrivate
      ? []
      : inLedgerOrder([...waitingEvents(session), ...worktreeSharing.unmerged(session)]);
  },

  async confirmLease(session, grant) {
    const target = boardTarget(session.caller);
    if (!target) return await worktreeSharing.confirmLease(session, grant);
    return await (await import("./confirm_lease.ts")).confirmLease(session, target, grant);
  },

  pushedCopyOf: ({ home }, path) => home?.settings.remote ? mirrorPath(home, path) : undefined,

  async beforeCommit(transaction, session) {
    const { workspace: { home }, app } = session;
    await worktreeSharing.beforeCommit(transaction, session);
    if (home) transaction.sendHome((event) => belongsInHome(home, app.kinds, event));
  },

  async afterCommit(transaction, session) {
    await worktreeSharing.afterCommit(transaction, session);
    if (!session.workspace.home) return;
    // The write is safe, and to fail now would make the caller repeat it.
    await Promise.try(() => rideWithCode(session)).catch(() => {});
    const target = boardTarget(session.caller);
    // After the write's own follow-ups, one of which may end a lease.
    if (target && transaction.changesHome) transaction.afterCommit(() => pushSoon(session, target));
  },
};
