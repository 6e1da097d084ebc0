// Events that a commit took out of the ledger, as a revert does. Git's history shows them alike in every clone
// that has it. For those that do not, such as a shallow one in CI, the next commit carries a note of what is missing.

import { shortList } from "../base/fit.ts";
import { REMOVALS_BEFORE_LEDGER_MS } from "../base/limits.ts";
import type { LogEntry } from "../core/log_entry.ts";
import { AUTOMATIC_ACTOR, isFleeting, type RecordKind } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { Workspace } from "../core/workspace.ts";
import { deletions } from "../git/history.ts";
import { currentCommit, isAncestor } from "../git/refs.ts";
import { shallowStamp, trackedPath } from "../git/repository.ts";
import { statIfPresent } from "../store/files.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { isNamedByHash } from "../store/ledger/file_name.ts";
import { filesIn } from "../store/ledger/listing.ts";
import { eventsInBlobs } from "./committed_events.ts";
import { discardLog } from "./discards.ts";
import { type Candidate, missingEvents } from "./missing_events.ts";

/** Nothing of what the event said: whoever removed it may want that gone from the history too. */
type RemovedEvent = Omit<LogEntry, "subject" | "summary">;

declare module "../store/ledger/event.ts" {
  interface EventData {
    "removal.noted": { events: RemovedEvent[] };
  }
}

export const removalLog: RecordKind<RemovedEvent[], "removal.noted"> = {
  name: "removals",
  version: 1,
  scope: "tree",
  types: ["removal.noted"],
  initial: () => [],
  apply(noted, { data }) {
    for (const event of data.events) noted.push(event);
  },
  describe: ({ data }) => shortList(data.events.map(({ id }) => id), 3),
};

export const SHALLOW_NOTE =
  "This clone is shallow, so it may not see all that commits removed: `git fetch --unshallow`";

export function isShallow({ workspace: { git } }: Session): boolean {
  return git !== undefined && shallowStamp(git) !== undefined;
}

const CACHE_NAME = "removed-from-history";
const CACHE_VERSION = 1;

interface Removals {
  /** The commit up to which history has been searched. */
  head: string;
  /** Where a shallow clone's history was cut at that time. */
  cut?: string;
  /** Where the search last had to start over. While this stays, `entries` only grows. */
  start: string;
  entries: Candidate[];
}

/** The events that commits removed, and whose removal is a loss. */
export async function removedEvents(session: Session): Promise<LedgerEvent[]> {
  const removed = await session.once(allRemovedEvents);
  if (removed.length === 0) return [];
  const lists = await Promise.all(
    session.app.kinds.map(async (kind) => await kind.expendable?.(removed, session) ?? []),
  );
  const expendable = new Set(lists.flat());
  return removed.filter((event) => !expendable.has(event));
}

/** For the commit hook, so that the note lands on the branch that lost the events. */
export async function noteRemovals(session: Session): Promise<void> {
  const noted = new Set(session.fold(removalLog).map(({ id }) => id));
  const events = (await removedEvents(session)).filter(({ id }) => !noted.has(id))
    .map(({ id, clock, time, actor, via, type }) => ({ id, clock, time, actor, via, type }));
  if (events.length === 0) return;
  await session.writeIfAble((transaction) =>
    transaction.record("removal.noted", { events }, { actor: AUTOMATIC_ACTOR })
  );
}

/** The removals that are known only from a note. This clone's history lacks the events, so it cannot bring them back. */
export async function removedOutOfReach(session: Session): Promise<LogEntry[]> {
  const missing = session.workspace.ledger.lacks(session.fold(removalLog));
  if (missing.length === 0) return [];
  const known = new Set([...session.fold(discardLog), ...(await session.once(allRemovedEvents)).map(({ id }) => id)]);
  // Two branches may have noted the same one.
  const unknown = new Map(missing.filter(({ id }) => !known.has(id)).map((event) => [event.id, event]));
  return [...unknown.values()].map((event) => ({
    ...event,
    subject: null,
    summary: `${event.id}, from a commit that this clone lacks`,
  }));
}

/** The events that commits removed, unless they are back in the ledger or have been discarded. */
export async function allRemovedEvents(session: Session): Promise<LedgerEvent[]> {
  const { workspace, app } = session;
  const { git, context } = workspace;
  const head = git && statIfPresent(context) && await currentCommit(git);
  if (!head) return [];
  const { start, entries } = await removalsUpTo(workspace, head);
  const missing = missingEvents(workspace, {
    name: "removed-events",
    key: start,
    sizes: { entries: entries.length },
    read: (_part, offset) => ({ entries: entries.slice(offset), offset: entries.length }),
  });
  const discarded = new Set(missing.length > 0 ? session.fold(discardLog) : []);
  return missing.filter((event) => !isFleeting(app.kinds, event) && !discarded.has(event.id));
}

async function removalsUpTo(workspace: Workspace, head: string): Promise<Removals> {
  const { cache, ledger } = workspace;
  const git = workspace.git!;
  const cut = shallowStamp(git);
  const stored = cache.read<Removals>(CACHE_NAME, CACHE_VERSION);
  const cached = stored?.cut === cut ? stored : undefined;
  if (cached?.head === head) return cached;
  const earlier = cached && await isAncestor(git, cached.head, head) ? cached : undefined;
  const revisions = earlier ? [head, `^${earlier.head}`] : [head];
  const deleted = await deletions(git, revisions, trackedPath(git, ledger.root), searchStart(workspace));
  const paths = new Map(
    deleted.flatMap(({ path, before }) => path.endsWith(".jsonl") && before ? [[before, path]] : []),
  );
  const found = await eventsInBlobs(workspace, Array.from(paths, ([blob, path]) => ({ path, blob, tip: "" })));
  const removals = {
    head,
    cut,
    start: earlier?.start ?? `${head} ${cut}`,
    entries: [...earlier?.entries ?? [], ...found],
  };
  cache.write(CACHE_NAME, CACHE_VERSION, removals);
  return removals;
}

/** A project's history may be far older than its ledger, and walking all of it would take long for nothing. */
function searchStart({ ledger, nowMs }: Workspace): Date {
  const files = Object.keys(ledger.listing).sort().values().flatMap((folder) => filesIn(ledger.listing, folder).sort());
  const first = files.find(isNamedByHash);
  const [oldest] = first === undefined ? [] : ledger.reader.open(first).sealed;
  return new Date((Date.parse(oldest?.event.time ?? "") || nowMs()) - REMOVALS_BEFORE_LEDGER_MS);
}
