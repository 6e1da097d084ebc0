import { AUTOMATIC_ACTOR, recordIdOf } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { Transaction } from "../core/transaction.ts";
import { selects } from "../store/ledger/event.ts";
import { eventList } from "../store/ledger/ledger.ts";

/**
 * Takes in the events by which other worktrees settled this branch's records, such as a person's answer to its question.
 * Otherwise the branch would be merged with the question open, and the answer would stay behind.
 */
export function copyReplies(transaction: Transaction, session: Session): void {
  const { app, workspace } = session;
  const taken = new Set(transaction.sealed.map(({ event }) => event.id));
  const replies = app.kinds.flatMap(({ name, types, replies = [] }) => {
    const theirs = session.unmerged(replies).filter(({ id }) => !taken.has(id));
    if (theirs.length === 0) return [];
    const own = workspace.ledger.fold(eventList(`${name}-events`, types)).filter(({ type }) => !selects(replies, type));
    const ownRecords = new Set(own.map(recordIdOf));
    return theirs.filter((event) => ownRecords.has(recordIdOf(event)));
  });
  if (replies.length === 0) return;
  transaction.copy(replies);
  // This also gives the file a name of its own. Git will not pull a file that the other worktree has untracked.
  transaction.record("events.copied", { ids: replies.map(({ id }) => id) }, { actor: AUTOMATIC_ACTOR });
}
