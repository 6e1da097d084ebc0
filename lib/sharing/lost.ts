// The three ways in which records are lost: a commit removed them, git erased their files, or their Markdown went back.

import { noneIfUnavailable } from "../base/errors.ts";
import { REFLOG_ENTRIES_MAX } from "../base/limits.ts";
import { isFleeting } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { unmergedVersions } from "../git/history.ts";
import { readBlobTexts } from "../git/objects.ts";
import { recentCheckouts } from "../git/reflog.ts";
import { currentBranch, localTips } from "../git/refs.ts";
import { trackedPath } from "../git/repository.ts";
import { type EventSelector, eventsOfType, type LedgerEvent } from "../store/ledger/event.ts";
import { inLedgerOrder } from "../store/ledger/reader.ts";
import { discardedInClone, discardLog } from "./discards.ts";
import { fetchedEvents } from "./fetched.ts";
import { findPlaces } from "./find_events.ts";
import { journalPaths, wholeJournal } from "./journal.ts";
import { type FileEvents, lacking } from "./markdown_state.ts";
import { journalSource, missingEvents, notInLedger } from "./missing_events.ts";
import { ON_OLD_COMMIT } from "./old_commit.ts";
import { removedEvents } from "./removed.ts";
import { filesOfOtherBranches } from "./uncommitted.ts";
import { undoneEvents, unlessUnreadable } from "./undone.ts";

export interface Lost {
  /** All of them, oldest first. */
  events: LedgerEvent[];
  /** The ids of those that are still in the ledger, and missing only from their Markdown. */
  inLedger: Set<string>;
  /** The ids of those that a commit removed. */
  removed: Set<string>;
}

/** What nothing holds any more and nobody has discarded: of the branch that is checked out, or of the whole clone. */
export async function lostRecords(session: Session, extent: "branch" | "clone"): Promise<Lost> {
  // First, since it may take the write lock, and that makes the session look at the disk again.
  const undone = await notHeldElsewhere(session, await undoneEvents(session));
  const [removed, erased] = await Promise.all([removedEvents(session), erasedEvents(session, extent)]);
  const idsOf = (events: LedgerEvent[]): Set<string> => new Set(events.map(({ id }) => id));
  return {
    events: inLedgerOrder([...undone, ...removed, ...erased]),
    inLedger: idsOf(undone),
    removed: idsOf(removed),
  };
}

/** Lost events of types that change no Markdown. It starts git only if there may be any, or HEAD has moved. */
export async function eventsGoneFromBranch<Selector extends EventSelector>(
  session: Session,
  types: readonly Selector[],
): Promise<LedgerEvent<Selector>[]> {
  const found = await Promise.all([removedEvents(session), erasedEvents(session, "branch", types)]).catch(
    noneIfUnavailable,
  );
  return eventsOfType(inLedgerOrder(found.flat()), types);
}

/** Events that were written in this clone, and whose files no worktree, branch or stash has. */
async function erasedEvents(
  session: Session,
  extent: "branch" | "clone",
  types: readonly EventSelector[] = ["*"],
): Promise<LedgerEvent[]> {
  const { workspace, app } = session;
  const { git, ledger } = workspace;
  if (!git || (extent === "branch" && await session.fact(ON_OLD_COMMIT))) return [];
  const branch = await currentBranch(git) ?? "";
  const paths = Object.values(journalPaths(workspace));
  const missing = extent === "clone"
    ? notInLedger(workspace, wholeJournal(workspace))
    : missingEvents(workspace, journalSource("branch-events", branch, paths, (entry) => entry.branch === branch));
  const wanted = eventsOfType(missing, types);
  if (wanted.length === 0) return [];
  const ofOtherBranches = (await filesOfOtherBranches(workspace)).map(({ file }) => file);
  const accountedFor = new Set([
    ...discardedInClone(workspace),
    ...session.fold(discardLog),
    ...session.once(fetchedEvents).map(({ id }) => id),
    ...ledger.reader.read(ofOtherBranches, () => true).events.map(({ id }) => id),
  ]);
  const candidates = wanted.filter((event) => !isFleeting(app.kinds, event) && !accountedFor.has(event.id));
  const places = await findPlaces(workspace, candidates);
  return candidates.filter(({ id }) => !places.has(id));
}

/** A stash, or a commit on another branch, may have taken the Markdown and left the ledger file behind. */
async function notHeldElsewhere(session: Session, files: readonly FileEvents[]): Promise<LedgerEvent[]> {
  const { git } = session.workspace;
  const events = inLedgerOrder(files.flatMap((file) => file.events));
  if (!git || events.length === 0) return events;
  const since = new Date(events.reduce((least, { time }) => Math.min(least, Date.parse(time)), Infinity) - 1000);
  const [all, checkouts] = await Promise.all([localTips(git), recentCheckouts(git, REFLOG_ENTRIES_MAX)]);
  // Only a branch that was checked out here: that another worktree finished the same task does not save this one's work.
  const visited = new Set(checkouts.map(({ from }) => `refs/heads/${from}`));
  const tips = all.tips.filter((tip) => visited.has(tip) || !tip.startsWith("refs/heads/"));
  const lost: LedgerEvent[] = [];
  for (const file of files) {
    const versions = await unmergedVersions(git, tips, [trackedPath(git, file.path)], since);
    let missing = file.events;
    for (const text of await readBlobTexts(git.top, [...new Set(versions.map(({ after }) => after))])) {
      const lackedThere = new Set(await unlessUnreadable(() => lacking(file, text)) ?? missing);
      missing = missing.filter((event) => lackedThere.has(event));
    }
    lost.push(...missing);
  }
  return lost;
}
