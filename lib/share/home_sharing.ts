import type { BoardHome } from "../core/board_home.ts";
import type { Session, Sharing } from "../core/session.ts";
import { keepPulling, pullIfOld, pushSoon } from "../sharing/sync/background.ts";
import { worktreeSharing } from "../sharing/worktree_sharing.ts";
import { statIfPresent, textOrNothing } from "../store/files.ts";
import { inLedgerOrder } from "../store/ledger/event.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { boardTarget } from "./board_target.ts";
import { mirrorPath } from "./remote_state.ts";
import { copyToCodeLedger } from "./copy_to_code_ledger.ts";
import { belongsInHome } from "./shared_events.ts";
import { takeInChanges, waitingEvents } from "./take_in.ts";

/** The hooks that run at every commit and every turn never wait for the remote. The one that starts a session does. */
function mayWaitForPull({ call }: Session): boolean {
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
 * Adds what a board with a home needs: all worktrees use the same files, and other clones get them through the remote.
 * Runs, claims and whatever branches wrote outside the home are still handled by `worktreeSharing`. Each step asks where
 * the board lives, since it may move while a server runs.
 */
export const sharingByHome: Sharing = {
  async beforeCall(session) {
    const { workspace, workspace: { home }, caller, call, frontEnd } = session;
    if (home) restoreMissingFiles(home);
    await worktreeSharing.beforeCall(session);
    if (!home) return;
    if (!home.settings.isPrivate) await takeInChanges(session, home);
    const target = boardTarget(caller);
    // A write needs no pull here: it is pushed afterwards, and that sync pulls too.
    if (target && call.isRead) {
      if (mayWaitForPull(session)) await pullIfOld(session, target);
      else keepPulling(workspace, target, frontEnd.ownProcess);
    }
    session.refresh();
  },

  unmerged(session) {
    const { home } = session.workspace;
    if (!home) return worktreeSharing.unmerged(session);
    if (home.settings.isPrivate) return [];
    return inLedgerOrder([...waitingEvents(session), ...worktreeSharing.unmerged(session)]);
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
    await Promise.try(() => copyToCodeLedger(session)).catch(() => {});
    const target = boardTarget(session.caller);
    // After the write's own follow-ups, one of which may end a lease.
    if (target && transaction.changesHome) transaction.afterCommit(() => pushSoon(session, target));
  },
};
