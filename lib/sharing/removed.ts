// Events that a commit took out of the ledger, as a revert does. Git's history shows them alike in every clone.

import { REMOVALS_BEFORE_LEDGER_MS } from "../base/limits.ts";
import { isFleeting } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { Workspace } from "../core/workspace.ts";
import { deletions } from "../git/history.ts";
import { readBlobTexts } from "../git/objects.ts";
import { currentCommit, isAncestor } from "../git/refs.ts";
import { trackedPath } from "../git/repository.ts";
import { statIfPresent } from "../store/files.ts";
import { type LedgerEvent, openEvent } from "../store/ledger/event.ts";
import { lastClockOf } from "../store/ledger/file_name.ts";
import { allFiles } from "../store/ledger/listing.ts";
import { discardLog } from "./discards.ts";
import { type Candidate, missingEvents } from "./missing_events.ts";

const CACHE_NAME = "removed-from-history";
const CACHE_VERSION = 1;

interface Removals {
  /** The commit up to which history has been searched. */
  head: string;
  /** The commit at which the search last had to start over. While this stays, `entries` only grows. */
  start: string;
  entries: Candidate[];
}

/** Those whose removal is a loss. */
export async function removedEvents(session: Session): Promise<LedgerEvent[]> {
  const removed = await session.once(allRemovedEvents);
  if (removed.length === 0) return [];
  const lists = await Promise.all(
    session.app.kinds.map(async (kind) => await kind.expendable?.(removed, session) ?? []),
  );
  const expendable = new Set(lists.flat());
  return removed.filter((event) => !expendable.has(event));
}

/** Those that are not back in the ledger, and that no commit has discarded. */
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
  const cached = cache.read<Removals>(CACHE_NAME, CACHE_VERSION);
  if (cached?.head === head) return cached;
  const earlier = cached && await isAncestor(git, cached.head, head) ? cached : undefined;
  const revisions = earlier ? [head, `^${earlier.head}`] : [head];
  const deleted = await deletions(git, revisions, trackedPath(git, ledger.root), searchStart(workspace));
  const blobs = new Set(deleted.flatMap(({ path, before }) => path.endsWith(".jsonl") && before ? [before] : []));
  const lines = (await readBlobTexts(git.top, [...blobs])).flatMap((text) =>
    text.split("\n").map((line) => line.trim())
  );
  const found = lines.flatMap((line) => {
    const event = openEvent(line, ledger.root);
    return event ? [{ id: event.id, clock: event.clock, line, branch: "" }] : [];
  });
  const removals = { head, start: earlier?.start ?? head, entries: [...earlier?.entries ?? [], ...found] };
  cache.write(CACHE_NAME, CACHE_VERSION, removals);
  return removals;
}

/** A project's history may be far older than its ledger, and walking all of it would take long for nothing. */
function searchStart({ ledger, nowMs }: Workspace): Date {
  const [first] = allFiles(ledger.listing).filter((file) => lastClockOf(file) !== Infinity).sort();
  const [oldest] = first === undefined ? [] : ledger.reader.open(first).sealed;
  return new Date((Date.parse(oldest?.event.time ?? "") || nowMs()) - REMOVALS_BEFORE_LEDGER_MS);
}
