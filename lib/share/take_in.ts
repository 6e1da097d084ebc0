// Board changes can still reach the code's main branch after the board has moved: from a branch that was opened before
// the move, a teammate who has not joined, or a clone whose pushes are refused. The first clone to see them takes them
// in, which means that it writes them into the shared board. On any other branch they are only shown, as unmerged,
// because checking out a pull request does not accept it.

import { isOnSideBranch } from "../board/side_handover.ts";
import type { BoardHome } from "../core/board_home.ts";
import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import { perWorkspace } from "../core/workspace.ts";
import { currentBranch } from "../git/refs.ts";
import { unlessUnreadable, writeIntoFiles } from "../sharing/markdown_state.ts";
import { statIfPresent } from "../store/files.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { lastClockOf } from "../store/ledger/file_name.ts";
import { allFiles, filesBeyond, type Listing } from "../store/ledger/listing.ts";
import { stampAt } from "../store/stat_cache.ts";
import { markerPath } from "./marker.ts";
import { mergeCopies } from "./old_copies.ts";
import { belongsInHome } from "./shared_events.ts";

/** What this worktree held when it was last looked through. */
interface Seen {
  board: string;
  branch: string;
  listing: Listing;
  stamps: string;
  /** The ledger files with events that wait for this branch to be merged. */
  waiting: string[];
}

const CACHE_NAME = "taken-in";
const CACHE_VERSION = 1;

const latest = perWorkspace((): { seen?: Seen } => ({}));

/** Takes in what is new in this worktree. With nothing new, it costs a few stats. */
export async function takeInChanges(session: Session, home: BoardHome): Promise<void> {
  const { workspace, workspace: { ledger, cache, git } } = session;
  const { board } = home.settings;
  const stored = latest(workspace).seen ?? cache.read<Seen>(CACHE_NAME, CACHE_VERSION);
  const seen = stored?.board === board ? stored : undefined;
  latest(workspace).seen = seen;
  const branch = await currentBranch(git!) ?? "HEAD";
  const copies = ["state.md", "decisions.md", "threads"].map((path) => `${workspace.context}/${path}`);
  const stamps = stampAt(...copies, markerPath(workspace));
  const now: Seen = { board, branch, listing: ledger.ownListing, stamps, waiting: [] };
  const arrived = filesBeyond(now.listing, seen?.listing ?? {});
  const copiesMayDiffer = now.stamps !== seen?.stamps || branch !== seen.branch;
  if (arrived.length === 0 && !copiesMayDiffer) return;

  const files = [...new Set([...seen?.waiting ?? [], ...arrived])];
  const lacking = new Set(eventsNotInHome(session, files).map(({ id }) => id));
  const withMarkdown = copiesMayDiffer && statIfPresent(markerPath(workspace)) !== undefined;
  const hasChanges = lacking.size > 0 || withMarkdown;
  if (hasChanges && await isOnSideBranch(session)) {
    now.waiting = files.filter((file) => ledger.reader.open(file).sealed.some(({ event }) => lacking.has(event.id)));
  } else if (hasChanges) {
    const isTakenIn = await session.writeIfAble((transaction) => takeIn(session, transaction, files, withMarkdown));
    if (!isTakenIn) return;
  }
  latest(workspace).seen = now;
  cache.write(CACHE_NAME, CACHE_VERSION, now);
}

/** The board's events on the branch that is checked out, which the shared board lacks until that branch is merged. */
export function waitingEvents(session: Session): LedgerEvent[] {
  const { waiting = [], branch } = latest(session.workspace).seen ?? {};
  return eventsNotInHome(session, waiting).map((event) => ({ ...event, branch }));
}

/** False if some file cannot be read now, as in the middle of a merge. */
export async function takeIn(
  session: Session,
  transaction: Transaction,
  ledgerFiles: string[],
  withMarkdown: boolean,
): Promise<boolean> {
  const events = eventsNotInHome(session, ledgerFiles);
  const isMerged = await unlessUnreadable(async () => {
    if (withMarkdown) await mergeCopies(session, transaction);
    return true;
  });
  const isWritten = await unlessUnreadable(() => {
    writeIntoFiles(session, transaction, events);
    transaction.copy(events);
    return true;
  });
  return Boolean(isMerged && isWritten);
}

function eventsNotInHome({ workspace: { ledger, home }, app }: Session, files: string[]): LedgerEvent[] {
  const events = ledger.eventsIn(files).filter((event) => belongsInHome(home!, app.kinds, event));
  if (events.length === 0) return [];
  const homeFiles = allFiles(ledger.homeListing).filter((file) => lastClockOf(file) >= events[0]!.clock);
  const inHome = new Set(ledger.eventsIn(homeFiles).map(({ id }) => id));
  return events.filter(({ id }) => !inHome.has(id));
}
