import type { Session, Sharing } from "../core/session.ts";
import { appendToJournal } from "../sharing/journal.ts";
import { markActive } from "../sharing/presence.ts";
import { keepPulling, pullIfOld, pushSoon } from "../sharing/sync/background.ts";
import { noteBranch } from "../sharing/uncommitted.ts";
import { hideOtherBranches, worktreeSharing } from "../sharing/worktree_sharing.ts";
import { boardTarget } from "./board_target.ts";
import { rideWithCode } from "./ride_with_code.ts";
import { belongsInHome } from "./shared_events.ts";
import { takeInNews } from "./take_in.ts";

/** The hooks that run at every commit and every turn never wait for the remote. The one that starts a session does. */
function mayWaitForNews({ call }: Session): boolean {
  return !call.input.hook || call.operation === "status";
}

/** Sharing for a board with a home: all worktrees use the same files, and other clones meet them through the remote. */
const homeSharing: Sharing = {
  async beforeCall(session) {
    const { workspace, caller, call, frontEnd } = session;
    markActive(session);
    await hideOtherBranches(workspace);
    await takeInNews(session, workspace.home!);
    const target = boardTarget(caller);
    // A write is pushed afterwards, which brings the news too.
    if (!target || !call.isRead) return;
    if (mayWaitForNews(session)) await pullIfOld(session, target);
    else keepPulling(workspace, target, frontEnd.ownProcess);
    session.refresh();
  },

  unmerged: () => [],

  async confirmLease(session, grant) {
    const target = boardTarget(session.caller);
    if (!target) return await worktreeSharing.confirmLease(session, grant);
    return await (await import("./confirm_lease.ts")).confirmLease(session, target, grant);
  },

  beforeCommit(transaction, { workspace, app }) {
    transaction.sendHome((event) => belongsInHome(workspace.home!, app.kinds, event));
    return Promise.resolve();
  },

  async afterCommit(transaction, session) {
    const { workspace, caller, call } = session;
    await appendToJournal(workspace, transaction.sealed);
    const ride = (): void => call.isRead ? undefined : rideWithCode(workspace, workspace.home!);
    // The write is safe, and to fail now would make the caller repeat it.
    await Promise.allSettled([noteBranch(transaction, session), Promise.try(ride)]);
    const target = boardTarget(caller);
    // After the write's own follow-ups, one of which may end a lease.
    if (target && transaction.changesHome) transaction.afterCommit(() => pushSoon(session, target));
  },
};

function sharingOf({ workspace }: Session): Sharing {
  return workspace.home ? homeSharing : worktreeSharing;
}

/** Asks at each call where the board lives, since it may move under a running server. */
export const sharingByHome: Sharing = {
  beforeCall: (session) => sharingOf(session).beforeCall(session),
  unmerged: (session) => sharingOf(session).unmerged(session),
  confirmLease: (session, grant) => sharingOf(session).confirmLease(session, grant),
  beforeCommit: (transaction, session) => sharingOf(session).beforeCommit(transaction, session),
  afterCommit: (transaction, session) => sharingOf(session).afterCommit(transaction, session),
};
