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
import { otherWorktrees, readInWorktree } from "../git/worktrees.ts";
import { type EventSelector, eventsOfType, inLedgerOrder, type LedgerEvent } from "../store/ledger/event.ts";
import { discardedInClone, discardLog } from "./discards.ts";
import { fetchedEvents } from "./fetched.ts";
import { eventsOnRemoteBranches, findPlaces } from "./find_events.ts";
import { type JournalEntry, journalPaths, wholeJournal, worktreeId } from "./journal.ts";
import { eventsByFile, type FileEvents, lacking, unlessUnreadable } from "./markdown_state.ts";
import { journalSource, missingEvents, missingFromClone, notInLedger } from "./missing_events.ts";
import { ON_OLD_COMMIT } from "./old_commit.ts";
import { allRemovedEvents, removedEvents } from "./removed.ts";
import { filesOfOtherBranches } from "./uncommitted.ts";
import { undoneEvents } from "./undone.ts";

export interface Lost {
  /** All of them, oldest first. */
  events: LedgerEvent[];
  /** The ids of those that other clones have, or will get: a commit removed them, or only their Markdown lacks them. */
  published: Set<string>;
  /** The ids of those that are another branch's loss. */
  elsewhere: Set<string>;
}

export const RECOVERY_ADVICE = "`cockpit recover` brings them back; if you meant it, run `cockpit recover --discard`";

export const ELSEWHERE_ADVICE = "`cockpit recover --all --dry-run` lists them; " +
  "`cockpit recover --all` brings them here, or lets them go with `--discard`";

/** What nothing holds any more and nobody has discarded: of the branch that is checked out, or of the whole clone. */
export async function lostRecords(session: Session, extent: "branch" | "clone"): Promise<Lost> {
  // First, since it may take the write lock, and that makes the session look at the disk again.
  const undone = await notHeldElsewhere(session, await undoneEvents(session));
  const [removed, erased] = await Promise.all([removedEvents(session), erasedEvents(session, extent)]);
  const erasedHere = extent === "clone" && erased.length > 0 ? await erasedEvents(session, "branch") : erased;
  const idsOf = (events: LedgerEvent[]): Set<string> => new Set(events.map(({ id }) => id));
  return {
    events: inLedgerOrder([...undone, ...removed, ...erased]),
    published: idsOf([...undone, ...removed]),
    elsewhere: idsOf(erased).difference(idsOf(erasedHere)),
  };
}

/** Lost events of types that change no Markdown. It starts git only if there may be any, or HEAD has moved. */
export async function eventsGoneFromBranch<Selector extends EventSelector>(
  session: Session,
  types: readonly Selector[],
): Promise<LedgerEvent<Selector>[]> {
  const found = await Promise.all([session.once(allRemovedEvents), erasedEvents(session, "branch", types)]).catch(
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
  const own = worktreeId(git);
  // Detached worktrees have no branch to tell them apart.
  const isOwn = (entry: JournalEntry): boolean => entry.branch === branch && (branch !== "" || entry.worktree === own);
  const missing = extent === "clone"
    ? missingAnywhere(session)
    : missingEvents(workspace, journalSource("branch-events", branch, paths, isOwn));
  const wanted = eventsOfType(missing, types);
  if (wanted.length === 0) return [];
  const ofOtherBranches = (await filesOfOtherBranches(workspace)).map(({ file }) => file);
  const accountedFor = new Set([
    ...discardedInClone(workspace),
    ...session.fold(discardLog),
    ...(await session.once(allRemovedEvents)).map(({ id }) => id),
    ...session.once(fetchedEvents).map(({ id }) => id),
    ...ledger.eventsIn(ofOtherBranches).map(({ id }) => id),
  ]);
  // This clone remembers its discards without their events.
  const matters = (event: LedgerEvent): boolean => !isFleeting(app.kinds, event) && event.type !== "events.discarded";
  const candidates = wanted.filter((event) => matters(event) && !accountedFor.has(event.id));
  const places = await findPlaces(workspace, candidates);
  const notElsewhere = candidates.filter(({ id }) => !places.has(id));
  // Another process in this worktree may have written them since the ledger was listed.
  if (notElsewhere.length > 0) ledger.refresh();
  const unplaced = ledger.lacks(notElsewhere);
  // What was pushed is safe, unless it has since been taken off the branch that is checked out.
  const pushed = unplaced.some((event) => event.branch !== branch) ? await eventsOnRemoteBranches(workspace) : {};
  return unplaced.filter((event) => event.branch === branch || !Object.hasOwn(pushed, event.id));
}

/** The cached answer goes by file names, so it overlooks an event whose line was damaged. `recover` must find those too. */
function missingAnywhere({ workspace, call }: Session): readonly LedgerEvent[] {
  return call.operation === "recover" ? notInLedger(workspace, wholeJournal(workspace)) : missingFromClone(workspace);
}

/** A stash, another branch or another worktree may have taken the Markdown and left the ledger file behind. */
async function notHeldElsewhere(session: Session, files: readonly FileEvents[]): Promise<LedgerEvent[]> {
  const { git } = session.workspace;
  const events = inLedgerOrder(files.flatMap((file) => file.events));
  if (!git || session.workspace.home || events.length === 0) return events;
  const since = new Date(events.reduce((least, { time }) => Math.min(least, Date.parse(time)), Infinity) - 1000);
  const [tips, checkouts] = await Promise.all([localTips(git), recentCheckouts(git, REFLOG_ENTRIES_MAX)]);
  const visited = new Set(checkouts.map(({ from }) => `refs/heads/${from}`));
  const { own = [], others = [] } = Object.groupBy(
    tips,
    (tip) => visited.has(tip) || !tip.startsWith("refs/heads/") ? "own" : "others",
  );
  const lost: LedgerEvent[] = [];
  for (const file of files) {
    const path = trackedPath(git, file.path);
    const textsOn = async (tips: readonly string[]): Promise<string[]> => {
      const versions = await unmergedVersions(git, tips, [path], since);
      return await readBlobTexts(git.top, [...new Set(versions.map(({ after }) => after))]);
    };
    let missing = file.events;
    for (const text of await textsOn(own)) missing = await stillLacking(file, missing, text);
    if (missing.length === 0) continue;
    const inWorktrees = await Promise.all(otherWorktrees(git).map((worktree) => readInWorktree(worktree, path)));
    if (!await wasMoved(session, file, missing, [...inWorktrees, ...await textsOn(others)])) lost.push(...missing);
  }
  return lost;
}

/** Those of `missing` that this version of the file lacks too. */
async function stillLacking(file: FileEvents, missing: LedgerEvent[], text: string): Promise<LedgerEvent[]> {
  const lackedThere = new Set(await unlessUnreadable(() => lacking(file, text)) ?? missing);
  return missing.filter((event) => lackedThere.has(event));
}

/** Whether another worktree was given this work. It must have all of it, and not by having done the same itself. */
async function wasMoved(session: Session, file: FileEvents, missing: LedgerEvent[], texts: string[]): Promise<boolean> {
  const actionOf = (event: LedgerEvent): string => `${event.type} ${file.kind.markdown.keyOf(event)}`;
  const doneByOthers = new Set(
    eventsByFile(session, session.unmerged(file.kind.types)).get(file.path)?.events.map(actionOf),
  );
  if (missing.some((event) => doneByOthers.has(actionOf(event)))) return false;
  for (const text of texts) if ((await stillLacking(file, missing, text)).length === 0) return true;
  return false;
}
