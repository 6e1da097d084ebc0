import { ifPresent } from "../../store/files.ts";
import { type LedgerEvent, openEvent } from "../../store/ledger/event.ts";
import { lastClockOf } from "../../store/ledger/file_name.ts";
import { allFiles, type Listing } from "../../store/ledger/listing.ts";
import { inLedgerOrder } from "../../store/ledger/reader.ts";
import { perWorkspace, type Workspace } from "../workspace.ts";
import { type JournalEntry, journalPaths, readJournal, worktreeId } from "./journal.ts";

/** An event that a sibling worktree wrote and this one's ledger does not hold. */
export interface UnmergedEvent<Data = unknown> extends LedgerEvent<Data> {
  /** The branch that holds it. */
  branch: string;
}

/** Runs, claims and reports describe one tree, so they stay with it. */
const STAYS_HOME = /^(run|claim|report)\b/;
/** Lines of the journal and the ledger read before the snapshot is saved again. */
const READS_PER_SNAPSHOT = 50;

interface Snapshot {
  /** How far each journal has been read. */
  offsets: Record<string, number>;
  /** The ledger that `events` was last checked against. */
  listing: Listing;
  events: UnmergedEvent[];
}

const memories = perWorkspace(() => ({ snapshot: undefined as Snapshot | undefined, unsaved: 0 }));

/** The journal entries that this worktree's ledger lacks. */
export function notInLedger({ ledger }: Workspace, entries: readonly JournalEntry[]): JournalEntry[] {
  const oldest = entries.reduce((least, { clock }) => Math.min(least, clock), Infinity);
  const files = entries.length > 0 ? allFiles(ledger.listing).filter((file) => lastClockOf(file) >= oldest) : [];
  const held = new Set(ledger.reader.read(files, () => true).events.map(({ id }) => id));
  return entries.filter(({ id }) => !held.has(id));
}

/** What other worktrees wrote and this one lacks, whether or not anything still holds it. The cost follows the news. */
export function foreignEvents(workspace: Workspace): readonly UnmergedEvent[] {
  const { git, ledger, cache } = workspace;
  const me = git && worktreeId(git);
  const { main, linked } = journalPaths(workspace);
  const sizes = (me === "main" ? [linked] : [main, linked]).map((path) => ({
    path,
    size: ifPresent(() => Deno.statSync(path).size) ?? 0,
  }));
  if (!git || sizes.every(({ size }) => size === 0)) return [];
  const memory = memories(workspace);
  let snapshot = memory.snapshot ?? cache.read<Snapshot>("foreign-events", 1);
  const intact = snapshot && sizes.every(({ path, size }) => size >= (snapshot!.offsets[path] ?? 0));
  const arrived = intact ? ledger.since(snapshot!.listing, () => true) : undefined;
  // If events have left the ledger, any of them may be a sibling's again.
  if (!snapshot || !arrived) snapshot = { offsets: {}, listing: {}, events: [] };
  const entries = sizes.flatMap(({ path, size }) => {
    if (size === snapshot.offsets[path]) return [];
    const read = readJournal(path, snapshot.offsets[path]);
    snapshot.offsets[path] = read.offset;
    return read.entries;
  });
  const fresh = notInLedger(workspace, entries.filter(({ worktree }) => worktree !== me)).flatMap(
    ({ line, branch }) => {
      const event = openEvent(line, linked);
      return event && !STAYS_HOME.test(event.type) ? [{ ...event, branch }] : [];
    },
  );
  const merged = new Set(arrived?.events.map(({ id }) => id));
  if (fresh.length > 0 || merged.size > 0) {
    snapshot.events = inLedgerOrder([...snapshot.events.filter(({ id }) => !merged.has(id)), ...fresh]);
  }
  snapshot.listing = ledger.listing;
  memory.snapshot = snapshot;
  memory.unsaved += entries.length + (arrived?.lineCount ?? 0);
  if (memory.unsaved >= READS_PER_SNAPSHOT) cache.write("foreign-events", 1, snapshot), memory.unsaved = 0;
  return snapshot.events;
}
