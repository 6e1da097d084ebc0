import type { Cache } from "../cache.ts";
import { compareEvents, type EventPosition, type LedgerEvent } from "./event.ts";
import { fileNameOf, lastClockOf, lastClockOfFolder } from "./file_name.ts";
import { allFiles, filesBeyond, filesIn, Lister, type Listing } from "./listing.ts";
import { type Damage, inLedgerOrder, Reader, type Reading } from "./reader.ts";

/** State that is a pure fold of events. It must survive JSON, because it is kept as a snapshot. */
export interface Projection<State> {
  /** Names the snapshot. Raise `version` whenever `apply` or the state's shape changes. */
  name: string;
  version: number;
  /** The event types that it reads; one that ends in "." stands for all that start so, and "*" for all. */
  types: readonly string[];
  /** Kept in memory only. */
  transient?: boolean;
  initial(): State;
  /** Changes `state` in place. After a merge or a cherry-pick, an event may name records that never arrive. */
  apply(state: State, event: LedgerEvent): void;
}

interface Snapshot<State = unknown> {
  listing: Listing;
  /** The last event applied. */
  last: EventPosition | null;
  /** Files read while damaged, and their stamp then: a repair changes no name, yet must start the fold again. */
  damaged: { files: string[]; stamp: string };
  state: State;
}

/** Lines gone through before a snapshot is saved again. A later process reads at most this many to catch up. */
const LINES_PER_SNAPSHOT = 24;

export function typeFilter(types: readonly string[]): (type: string) => boolean {
  if (types.includes("*")) return () => true;
  return (type) => types.some((wanted) => wanted.endsWith(".") ? type.startsWith(wanted) : type === wanted);
}

/** Reads the events of one worktree. The cost of a fold follows the new events, not the history. */
export class Ledger {
  readonly reader: Reader;
  private readonly lister: Lister;
  private readonly snapshots = new Map<string, { snapshot: Snapshot; unsaved: number }>();
  private listed: Listing | undefined;

  constructor(readonly root: string, private readonly cache: Cache) {
    this.reader = new Reader(root, cache);
    this.lister = new Lister(root, cache);
  }

  /** Makes the next read look at the disk again. The gate does so at each call and each write. */
  refresh(): void {
    this.listed = undefined;
  }

  get listing(): Listing {
    return this.listed ??= this.lister.list();
  }

  /** The present state of a projection. It is shared between calls, so never change it. */
  fold<State>(projection: Projection<State>): State {
    const name = `fold-${projection.name}`;
    const held = this.snapshots.get(name);
    let snapshot = (held?.snapshot ?? this.cache.read(name, projection.version)) as Snapshot<State> | undefined;
    if (snapshot?.listing === this.listing) return snapshot.state;
    // If `apply` throws, the half-changed state must not be used again.
    this.snapshots.delete(name);
    const wants = typeFilter(projection.types);
    let news = snapshot && this.continuation(snapshot, wants);
    if (!snapshot || !news) {
      snapshot = { listing: {}, last: null, damaged: { files: [], stamp: "" }, state: projection.initial() };
      news = this.since({}, wants)!;
    }
    for (const event of news.events) projection.apply(snapshot.state, event);
    const last = news.events.at(-1);
    if (last) snapshot.last = { clock: last.clock, id: last.id };
    const damaged = [...new Set([...snapshot.damaged.files, ...news.damage.map(({ file }) => file)])];
    snapshot.damaged = { files: damaged, stamp: this.reader.stamp(damaged) };
    snapshot.listing = this.listing;
    const unsaved = (held?.unsaved ?? 0) + news.lineCount;
    const due = unsaved >= LINES_PER_SNAPSHOT;
    if (due && !projection.transient) this.cache.write(name, projection.version, snapshot);
    this.snapshots.set(name, { snapshot, unsaved: due ? 0 : unsaved });
    return snapshot.state;
  }

  /** What to apply to bring a snapshot up to date; undefined if history was rewritten under it. */
  private continuation({ listing, last, damaged }: Snapshot, wants: (type: string) => boolean) {
    if (this.reader.stamp(damaged.files) !== damaged.stamp) return undefined;
    const news = this.since(listing, wants);
    const first = news?.events[0];
    return first && last && compareEvents(first, last) <= 0 ? undefined : news;
  }

  /** The wanted events that have arrived since `earlier` was listed; undefined if some event may have left. */
  since(earlier: Listing, wants: (type: string) => boolean): Reading | undefined {
    const arrived = filesBeyond(this.listing, earlier);
    const left = new Set(filesBeyond(earlier, this.listing));
    if (left.size === 0) return this.reader.read(arrived, wants);
    // Packing moves events from files of their own into one. Such an event is known by the name its file had.
    const { events, ...rest } = this.reader.read(arrived, () => true);
    const fresh = events.filter((event) => !left.delete(fileNameOf([event])) && wants(event.type));
    return left.size === 0 ? { events: fresh, ...rest } : undefined;
  }

  /** All events of these types, or of every type, oldest first. A process reads the whole history for the first call: prefer `fold`. */
  events(types: readonly string[] = ["*"]): LedgerEvent[] {
    const apply = (events: LedgerEvent[], event: LedgerEvent) => void events.push(event);
    return this.fold({ name: `events-${types}`, version: 0, transient: true, types, initial: () => [], apply }).slice();
  }

  /**
   * Events from the newest back, starting at `clock`. Files are read only as far as the caller goes. `mention` is text
   * that the line of each wanted event holds, in any case; it makes a rare event cheap to find.
   */
  *newestFirst(clock = Infinity, mention?: string): Generator<LedgerEvent> {
    const folders = Object.keys(this.listing).sort((a, b) => lastClockOfFolder(b) - lastClockOfFolder(a) || 0);
    const pattern = mention === undefined ? undefined : new RegExp(RegExp.escape(mention), "i");
    let waiting: LedgerEvent[] = [];
    for (const folder of folders) {
      for (const file of filesIn(this.listing, folder).reverse()) {
        // A pack can reach back past later files, so an event waits until no unread file can hold a newer one.
        const ceiling = Math.max(lastClockOf(file), lastClockOfFolder(folder) === Infinity ? Infinity : 0);
        while (waiting.length > 0 && waiting.at(-1)!.clock > ceiling) yield waiting.pop()!;
        const events = this.reader.search(file, pattern);
        waiting = inLedgerOrder(waiting.concat(events.filter((event) => event.clock <= clock)));
      }
    }
    yield* waiting.reverse();
  }

  /** Every place where a file differs from what was written. An unchanged file costs one stat. */
  damage(newestFiles = Infinity): Damage[] {
    return this.reader.read(allFiles(this.listing).sort().slice(-newestFiles)).damage;
  }
}
