import { noneIfUnavailable } from "../base/errors.ts";
import type { Sharing } from "../core/session.ts";
import { Workspace } from "../core/workspace.ts";
import { inLedgerOrder } from "../store/ledger/event.ts";
import { discardedInClone } from "./discards.ts";
import { fetchedEvents, followFetched } from "./fetched.ts";
import { appendToJournal } from "./journal.ts";
import { markActive } from "./presence.ts";
import { copyReplies } from "./replies.ts";
import { followSiblings, unmergedEvents } from "./siblings.ts";
import { filesOfOtherBranches, noteBranch } from "./uncommitted.ts";

/** Leaves out the uncommitted records that describe another branch's code. */
async function hideOtherBranches(workspace: Workspace): Promise<void> {
  // Where git fails, this worktree's own records can still be used.
  const others = await filesOfOtherBranches(workspace).catch(noneIfUnavailable);
  workspace.ledger.ignoreFiles(others.filter(({ scope }) => scope === "tree").map(({ file }) => file));
}

/** Sharing with the board in the branch: each worktree has its own files, and sees the others' through the journal. */
export const worktreeSharing: Sharing = {
  async beforeCall(session) {
    markActive(session);
    await hideOtherBranches(session.workspace);
    await followSiblings(session).catch(noneIfUnavailable);
    await followFetched(session).catch(noneIfUnavailable);
  },

  unmerged(session) {
    const ofSiblings = unmergedEvents(session);
    const fetched = session.once(fetchedEvents);
    if (fetched.length === 0) return ofSiblings;
    const shown = new Set(ofSiblings.map(({ id }) => id));
    const discarded = discardedInClone(session.workspace);
    return inLedgerOrder([...ofSiblings, ...fetched.filter(({ id }) => !shown.has(id) && !discarded.has(id))]);
  },

  confirmLease: (_session, grant) => grant().then(() => false),

  pushedCopyOf: () => undefined,

  async beforeCommit(transaction, session) {
    if (transaction.changesLedger) copyReplies(transaction, session);
    const paths = transaction.changedFiles.map(({ path }) => path);
    if (paths.length > 0) await (await import("./undone.ts")).examineFiles(session, paths).catch(noneIfUnavailable);
  },

  async afterCommit(transaction, session) {
    await appendToJournal(session.workspace, transaction.sealed);
    const versionsNoted = transaction.changedFiles.length > 0 &&
      import("./undone.ts").then(({ noteVersions }) => noteVersions(transaction, session));
    // The write is safe, and to fail now would make the caller repeat it.
    await Promise.allSettled([versionsNoted, noteBranch(transaction, session)]);
  },
};
