// Which events of some other source this worktree's ledger lacks. The answer is cached, so a call reads only what is new.

import { perWorkspace, type Workspace } from "../core/workspace.ts";
import { ifPresent } from "../store/files.ts";
import { inLedgerOrder, type LedgerEvent, openEvent } from "../store/ledger/event.ts";
import type { Listing } from "../store/ledger/listing.ts";
import { type JournalEntry, journalPaths, readJournal } from "./journal.ts";

/** An event's line, not yet checked against its hash. */
export type Candidate = Pick<JournalEntry, "id" | "clock" | "line" | "branch">;

/** Events that are kept somewhere other than the ledger, and that only grow in number while `key` stays the same. */
export interface EventSource {
  /** The name of its cache entry. */
  name: string;
  key: string;
  /** How much each of its parts holds, in any unit. */
  sizes: Record<string, number>;
  /** What a part holds from `offset` on, and the offset after that. `skipped` counts what was read and not wanted. */
  read(part: string, offset: number): { entries: Candidate[]; offset: number; skipped?: number };
}

interface Snapshot {
  key: string;
  offsets: Record<string, number>;
  /** The ledger that `events` was last checked against. */
  listing: Listing;
  events: LedgerEvent[];
}

const CACHE_VERSION = 1;
/** Lines of the source and the ledger that are read before the snapshot is saved again. */
const READS_PER_SNAPSHOT = 50;

const memories = perWorkspace(() => new Map<string, { snapshot: Snapshot; unsaved: number }>());

/** The entries of the journal that `wants` picks. `key` must change whenever `wants` does. */
export function journalSource(
  name: string,
  key: string,
  paths: readonly string[],
  wants: (entry: JournalEntry) => boolean,
): EventSource {
  const stats = paths.map((path) => ifPresent(() => Deno.statSync(path)));
  // Trimming puts a new file in the place of the old, and offsets into that mean nothing.
  const files = stats.map((stat) => `${stat?.ino}:${stat?.birthtime?.getTime()}`);
  return {
    name,
    key: [key, ...files].join(" "),
    sizes: Object.fromEntries(paths.map((path, index) => [path, stats[index]?.size ?? 0])),
    read(path, from) {
      const { entries, offset } = readJournal(path, from);
      const wanted = entries.filter(wants);
      return { entries: wanted, offset, skipped: entries.length - wanted.length };
    },
  };
}

/** The sound events among the candidates that the ledger lacks, oldest first, each with its branch. */
export function notInLedger({ ledger, shared }: Workspace, candidates: readonly Candidate[]): LedgerEvent[] {
  // An event that was put back is listed again, with the branch that now has it.
  const latest = new Map(ledger.lacks(candidates).map((candidate) => [candidate.id, candidate]));
  return inLedgerOrder([...latest.values()].flatMap(({ line, branch }) => {
    const event = openEvent(line, shared);
    return event ? [{ ...event, branch }] : [];
  }));
}

/** What was written anywhere in this clone, and this worktree lacks. */
export function missingFromClone(workspace: Workspace): readonly LedgerEvent[] {
  return missingEvents(
    workspace,
    journalSource("clone-events", "", Object.values(journalPaths(workspace)), () => true),
  );
}

/** As `notInLedger`, for all of a source. */
export function missingEvents(workspace: Workspace, source: EventSource): readonly LedgerEvent[] {
  const { ledger, cache } = workspace;
  const { name, key } = source;
  const sizes = Object.entries(source.sizes);
  if (sizes.every(([, size]) => size === 0)) return [];
  const held = memories(workspace).get(name);
  const earlier = held?.snapshot ?? readSnapshot(workspace, name);
  const hasOnlyGrown = earlier?.key === key && sizes.every(([part, size]) => size >= (earlier.offsets[part] ?? 0));
  // If events have left the ledger, any of those seen before may be missing now.
  const arrived = hasOnlyGrown ? ledger.since(earlier.listing, () => true) : undefined;
  const snapshot: Snapshot = earlier && arrived ? earlier : { key, offsets: {}, listing: {}, events: [] };
  // Taken now, since `notInLedger` may list the ledger again. What arrives in between is then settled by the next call.
  const { listing } = ledger;
  const offsets = { ...snapshot.offsets };
  let skipped = 0;
  const entries = sizes.flatMap(([part, size]) => {
    if (size === offsets[part]) return [];
    const read = source.read(part, offsets[part] ?? 0);
    offsets[part] = read.offset;
    skipped += read.skipped ?? 0;
    return read.entries;
  });
  const fresh = notInLedger(workspace, entries);
  const settled = new Set([...arrived?.events ?? [], ...fresh].map(({ id }) => id));
  const events = settled.size === 0
    ? snapshot.events
    : inLedgerOrder([...snapshot.events.filter(({ id }) => !settled.has(id)), ...fresh]);
  if (arrived?.isPartial) return events;
  const updated = { key, offsets, listing, events };
  const unsaved = (held?.unsaved ?? 0) + entries.length + skipped + (arrived?.cost ?? READS_PER_SNAPSHOT);
  const isDue = unsaved >= READS_PER_SNAPSHOT;
  if (isDue) cache.write(name, CACHE_VERSION, { ...updated, listing: ledger.shorten(listing) });
  memories(workspace).set(name, { snapshot: updated, unsaved: isDue ? 0 : unsaved });
  return events;
}

function readSnapshot({ cache, ledger }: Workspace, name: string): Snapshot | undefined {
  const stored = cache.read<Snapshot>(name, CACHE_VERSION);
  const listing = stored && ledger.restore(stored.listing);
  return listing && { ...stored, listing };
}
