// What the other worktrees of the clone have written and this one has not merged. An event counts for as long as some
// worktree, branch or stash holds it, not while its own branch exists: that may have been merged into main and deleted.

import { VERSION } from "../base/version.ts";
import { kindOfEvent } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { perWorkspace, Workspace } from "../core/workspace.ts";
import { currentBranch, refChecker } from "../git/refs.ts";
import { readJson, writeJsonIfAble } from "../store/json_file.ts";
import { type LedgerEvent, typeOfLine } from "../store/ledger/event.ts";
import { discardedInClone } from "./discards.ts";
import { fetchedEvents } from "./fetched.ts";
import { findPlaces, type Place } from "./find_events.ts";
import { type JournalEntry, journalPaths, worktreeId } from "./journal.ts";
import { journalSource, missingEvents } from "./missing_events.ts";
import { ON_OLD_COMMIT } from "./old_commit.ts";

/** For events that are no longer where they were written: where they are now, or null if nothing holds them. */
type Moved = Record<string, Place | null>;

const movedPath = ({ shared }: Workspace): string => `${shared}/moved.json`;
const readMoved = (workspace: Workspace): Moved => readJson(movedPath(workspace), {});

/** What is checked out, as of the start of the last call. Finding out may start git, which `unmergedEvents` cannot wait for. */
const checkouts = perWorkspace(() => ({ ownPlace: "", isOnOldCommit: false }));

/** What other worktrees wrote for everyone and this one lacks, whether or not anything still holds it. */
function writtenElsewhere({ workspace, app }: Session): readonly LedgerEvent[] {
  return missingFromJournal(workspace, "sibling-events", (type) => kindOfEvent(app.kinds, type)?.scope === "everyone");
}

/** The events of one type that other worktrees wrote and this one lacks, whatever their scope and their fate. */
export function eventsOfSiblings({ workspace }: Session, type: string): readonly LedgerEvent[] {
  return missingFromJournal(workspace, `sibling-${type}`, (other) => other === type);
}

function missingFromJournal(
  workspace: Workspace,
  name: string,
  isWanted: (type: string) => boolean,
): readonly LedgerEvent[] {
  if (!workspace.git) return [];
  const own = worktreeId(workspace.git);
  const { main, linked } = journalPaths(workspace);
  const wants = ({ worktree, line }: JournalEntry): boolean => worktree !== own && isWanted(typeOfLine(line));
  return missingEvents(
    workspace,
    journalSource(name, VERSION, own === "main" ? [linked] : [main, linked], wants),
  );
}

function placeOf({ id, branch }: LedgerEvent, moved: Moved): Place | null {
  return Object.hasOwn(moved, id) ? moved[id]! : `refs/heads/${branch}`;
}

/** Follows the events whose branch has gone. It was either dropped, or merged into one that this worktree lacks. */
export async function followSiblings(session: Session): Promise<void> {
  const { workspace } = session;
  const events = session.once(writtenElsewhere);
  if (events.length === 0) return;
  const git = workspace.git!;
  const ownPlace = `refs/heads/${await currentBranch(git)}`;
  const isOnOldCommit = await session.fact(ON_OLD_COMMIT);
  Object.assign(checkouts(workspace), { ownPlace, isOnOldCommit });
  if (isOnOldCommit) return;
  const moved = readMoved(workspace);
  const exists = await refChecker(git);
  const withoutBranch = events.filter((event) => {
    const place = placeOf(event, moved);
    return place !== null && !exists(place);
  });
  if (withoutBranch.length > 0) await relocate(workspace, withoutBranch, exists);
}

export function unmergedEvents(session: Session): LedgerEvent[] {
  const events = session.once(writtenElsewhere);
  const { ownPlace, isOnOldCommit } = checkouts(session.workspace);
  if (events.length === 0 || isOnOldCommit) return [];
  const moved = readMoved(session.workspace);
  const discarded = discardedInClone(session.workspace);
  return events.flatMap((event) => {
    const place = placeOf(event, moved);
    // What is missing from this worktree's own branch was undone here.
    if (place === null || place === ownPlace || discarded.has(event.id)) return [];
    return moved[event.id] ? { ...event, branch: shortName(place) } : event;
  });
}

function shortName(place: Place): string {
  return place.replace(/^refs\/(heads\/)?/, "").replace(/^worktrees\/(?=.*\/HEAD$)/, "");
}

/**
 * Looks whether siblings have undone what they wrote, or brought it back. That takes git, so it is done for overviews
 * and when a task seems taken, not on every call. True if anything was looked for.
 */
export async function recheckSiblings(session: Session): Promise<boolean> {
  const { workspace } = session;
  const events = session.once(writtenElsewhere);
  if (events.length === 0 || checkouts(workspace).isOnOldCommit) return false;
  const moved = readMoved(workspace);
  const exists = await refChecker(workspace.git!);
  // This call has just read the trunk and the idle branches, so what it found there needs no search.
  const foundOn = new Map(session.once(fetchedEvents).map(({ id, branch }) => [id, branch]));
  const possible = events.filter(({ id, branch }) => {
    if (moved[id] === undefined) return foundOn.get(id) !== branch;
    return moved[id] !== null || exists(`refs/heads/${branch}`);
  });
  if (possible.length > 0 && await relocate(workspace, possible, exists)) session.refresh();
  return possible.length > 0;
}

/** Forgets where these events were last seen, because they have been put back, or have left the journal. */
export function forgetPlaces(workspace: Workspace, events: readonly { id: string }[]): void {
  const moved = readMoved(workspace);
  for (const { id } of events) delete moved[id];
  writeJsonIfAble(movedPath(workspace), moved);
}

/** True if any of the events has moved. */
async function relocate(
  workspace: Workspace,
  events: readonly LedgerEvent[],
  exists: (place: Place) => boolean,
): Promise<boolean> {
  const before = readMoved(workspace);
  const places = await findPlaces(workspace, events, ({ id }) => before[id] !== null);
  const moved = readMoved(workspace);
  for (const { id, branch } of events) {
    if (places.has(id) && exists(`refs/heads/${branch}`)) delete moved[id];
    else moved[id] = places.get(id) ?? null;
  }
  const hasChanged = JSON.stringify(moved) !== JSON.stringify(before);
  if (hasChanged) writeJsonIfAble(movedPath(workspace), moved);
  return hasChanged;
}
