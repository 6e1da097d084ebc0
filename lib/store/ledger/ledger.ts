import { basename, dirname } from "pathe";
import { renameOver } from "../../platform/file_system.ts";
import type { Cache } from "../cache.ts";
import { confined, listFolder } from "../files.ts";
import {
  clockOfLine,
  compareEvents,
  type EventPosition,
  type EventSelector,
  eventsOfType,
  idOfLine,
  inLedgerOrder,
  type LedgerEvent,
  selects,
} from "./event.ts";
import { IN_HOME, lastClockOf, lastClockOfFolder, placeInLedger, withoutHomeMark } from "./file_name.ts";
import { type Damage, type Lines, parseLines, type Reading, withoutMoved } from "./lines.ts";
import {
  filesIn,
  joinListings,
  Lister,
  type Listing,
  listingBeyond,
  listingFrom,
  namesOf,
  newestFiles,
  NOTICED,
  withoutFiles,
} from "./listing.ts";
import { type Found, Reader } from "./reader.ts";
import { fullListing, shortListing } from "./short_listing.ts";

/** State that is a pure fold of events. It is kept as a snapshot, so it must be JSON, or a Map or Set of JSON. */
export interface Projection<State, Selector extends EventSelector = EventSelector> {
  /** Names the snapshot. Raise `version` whenever `apply` or the state's shape changes. */
  name: string;
  version: number;
  types: readonly Selector[];
  /** Kept in memory only. */
  transient?: boolean;
  initial(): State;
  /** For a state that is better kept as some other JSON. */
  snapshot?: { store(state: State): unknown; load(stored: unknown): State };
  /** Changes `state` in place. After a merge or a cherry-pick, an event may name records that never arrive. */
  apply(state: State, event: LedgerEvent<Selector>): void;
}

/** The projection that only collects its events, oldest first. */
export function eventList<Selector extends EventSelector>(
  name: string,
  types: readonly Selector[],
): Projection<LedgerEvent<Selector>[], Selector> {
  return { name, version: 1, types, initial: () => [], apply: (events, event) => void events.push(event) };
}

/** Applies, in their order, those of `events` that the projection reads. Gives the same state. */
export function applyEvents<State>(
  projection: Pick<Projection<State>, "types" | "apply">,
  state: State,
  events: readonly LedgerEvent[],
): State {
  for (const event of eventsOfType(events, projection.types)) projection.apply(state, event);
  return state;
}

interface Snapshot<State = unknown> {
  listing: Listing;
  /** The last event applied. */
  last: EventPosition | null;
  /** Files read while damaged, and their stamp then: a repair changes no name, yet must start the fold again. */
  damaged: { files: string[]; stamp: string };
  state: State;
}

/** The cost of reading, in short lines, after which a snapshot is saved again. A later process pays at most this to catch up. */
const LINES_PER_SNAPSHOT = 24;

/** A fold that had to read this much also saves its snapshot for the other worktrees, which then need not. */
const LINES_PER_SHARED_SNAPSHOT = 1000;

function sharedName({ name }: Pick<Projection<unknown>, "name">): string {
  return `folds/${name}`;
}

/** How many of the newest folders `newestFirst` reads one file at a time. */
const FOLDERS_READ_BY_FILE = 3;

/** How often a read starts over because a listed file has gone. */
const LISTING_ATTEMPTS_MAX = 3;

/**
 * Reads the events of one worktree. The cost of a fold follows the new events, not the history.
 *
 * What a read notices, such as a break, must not show in `git status`. Such events wait in a folder that git ignores,
 * one to a file. They count like any others, and the next write moves them in.
 */
export class Ledger {
  readonly reader: Reader;
  private readonly lister: Lister;
  private readonly snapshots = new Map<string, { snapshot: Snapshot; unsaved: number }>();
  private homeLister: Lister | undefined;
  private listed: { own: Listing; home: Listing; all: Listing } | undefined;
  /** The ids of the listed events from a clock on. Several sources of events are compared with them in one call. */
  private heldIds: { from: number; ids: Set<string> } | undefined;
  private setAside: ReadonlySet<string> = new Set();

  /** `homeRoot` gives the ledger folder of a shared or private board, whose events count beside this worktree's. */
  constructor(
    readonly root: string,
    readonly noticed: string,
    private readonly cache: Cache,
    private readonly sharedCache: Cache,
    private readonly homeRoot: () => string | undefined = () => undefined,
  ) {
    this.reader = new Reader((file) => this.pathOf(file), cache, sharedCache);
    this.lister = new Lister(root, cache);
  }

  pathOf(file: string): string {
    if (file.endsWith(IN_HOME)) return `${this.homeRoot()}/${withoutHomeMark(file)}`;
    return file.startsWith(`${NOTICED}/`) ? this.noticed + file.slice(NOTICED.length) : `${this.root}/${file}`;
  }

  /** Reads on as if these files were not there. */
  ignoreFiles(files: readonly string[]): void {
    if (files.length + this.setAside.size > 0) this.refresh();
    this.setAside = new Set(files);
  }

  /** Moves the noticed events into the ledger. Hold the write lock. */
  publishNoticed(): void {
    for (const file of filesIn(this.listing, NOTICED)) {
      const target = `${this.root}/${placeInLedger(basename(file))}`;
      try {
        Deno.mkdirSync(dirname(confined(target, "write")), { recursive: true });
        renameOver(this.pathOf(file), target);
      } catch {
        // It still counts where it is, and the next write tries again.
      }
    }
    this.refresh();
  }

  /** Makes the next read look at the disk again. The gate does so at each call and each write. */
  refresh(): void {
    this.listed = undefined;
    this.heldIds = undefined;
    this.reader.refresh();
  }

  get listing(): Listing {
    return this.listings().all;
  }

  /** The part of the listing that lies in this worktree. */
  get ownListing(): Listing {
    return this.listings().own;
  }

  get homeListing(): Listing {
    return this.listings().home;
  }

  private listings(): NonNullable<Ledger["listed"]> {
    if (this.listed) return this.listed;
    // First, so that a file which is moved into the ledger meanwhile is seen at least once.
    const noticed = namesOf(listFolder(this.noticed));
    const own = withoutFiles({ ...this.lister.list(), [NOTICED]: noticed }, this.setAside);
    const homeRoot = this.homeRoot();
    if (homeRoot) {
      this.homeLister ??= new Lister(homeRoot, this.cache, IN_HOME);
      const home = this.homeLister.list();
      this.listed = { own, home, all: joinListings(own, home) };
    } else {
      this.listed = { own, home: {}, all: own };
    }
    return this.listed;
  }

  /** A listing as a snapshot stores it. */
  shorten(listing: Listing): Listing {
    return shortListing(listing, (folder, names) => this.lister.hashOf(folder, names));
  }

  /** The listing that `shorten` was given; undefined if an old folder has changed since. */
  restore(short: Listing): Listing | undefined {
    return fullListing(short, this.listing, (folder, names) => this.lister.hashOf(folder, names));
  }

  /** The present state of a projection. It is shared between calls, so never change it. */
  fold<State>(projection: Projection<State>): State {
    const name = `fold-${projection.name}`;
    const held = this.snapshots.get(name);
    const own = held ? held.snapshot as Snapshot<State> : this.readSnapshot(this.cache, name, projection);
    if (own?.listing === this.listing) return own.state;
    // If `apply` throws, the half-changed state must not be used again.
    this.snapshots.delete(name);
    const { snapshot, news, isBorrowed } = this.startOfFold(projection, own);
    for (const event of news.events) projection.apply(snapshot.state, event);
    const last = news.events.at(-1);
    if (last) snapshot.last = { clock: last.clock, id: last.id };
    const damaged = [...new Set([...snapshot.damaged.files, ...news.damage.map(({ file }) => file)])];
    snapshot.damaged = { files: damaged, stamp: this.reader.stamp(damaged) };
    snapshot.listing = this.listing;
    if (news.isPartial) return snapshot.state;
    const unsaved = (held?.unsaved ?? 0) + news.cost;
    const due = unsaved >= LINES_PER_SNAPSHOT || isBorrowed;
    if (due && !projection.transient) {
      const stored = this.storedForm(projection, snapshot);
      this.cache.write(name, projection.version, stored);
      if (news.cost >= LINES_PER_SHARED_SNAPSHOT) {
        this.sharedCache.write(sharedName(projection), projection.version, stored);
      }
    }
    this.snapshots.set(name, { snapshot, unsaved: due ? 0 : unsaved });
    return snapshot.state;
  }

  /** The first snapshot that can go on, and what to apply to it: this worktree's, the one that all share, or an empty one. */
  private startOfFold<State>(
    projection: Projection<State>,
    own: Snapshot<State> | undefined,
  ): { snapshot: Snapshot<State>; news: Reading; isBorrowed?: true } {
    const wants = (type: string): boolean => selects(projection.types, type);
    const sinceOwn = own && this.continuation(own, wants);
    if (sinceOwn) return { snapshot: own, news: sinceOwn };
    const shared = this.readSnapshot(this.sharedCache, sharedName(projection), projection);
    const sinceShared = shared && this.continuation(shared, wants);
    if (sinceShared) return { snapshot: shared, news: sinceShared, isBorrowed: true };
    const empty = { listing: {}, last: null, damaged: { files: [], stamp: "" }, state: projection.initial() };
    return { snapshot: empty, news: this.since({}, wants)! };
  }

  private storedForm<State>(projection: Projection<State>, snapshot: Snapshot<State>): Snapshot {
    const { state } = snapshot;
    const stored = projection.snapshot?.store(state) ??
      (state instanceof Map || state instanceof Set ? [...state] : state);
    return { ...snapshot, listing: this.shorten(snapshot.listing), state: stored };
  }

  private readSnapshot<State>(cache: Cache, name: string, projection: Projection<State>): Snapshot<State> | undefined {
    const stored = cache.read<Snapshot>(name, projection.version);
    const listing = stored && this.restore(stored.listing);
    if (!listing) return undefined;
    const snapshot = { ...stored, listing };
    if (projection.snapshot) return { ...snapshot, state: projection.snapshot.load(snapshot.state) };
    const empty = projection.initial();
    if (!(empty instanceof Map || empty instanceof Set)) return snapshot as Snapshot<State>;
    if (!Array.isArray(snapshot.state)) return undefined;
    const state = empty instanceof Map ? new Map(snapshot.state) : new Set(snapshot.state);
    return { ...snapshot, state: state as State };
  }

  /** What to apply to bring a snapshot up to date; undefined if history was rewritten under it. */
  private continuation({ listing, last, damaged }: Snapshot, wants: (type: string) => boolean): Reading | undefined {
    if (this.reader.stamp(damaged.files) !== damaged.stamp) return undefined;
    const news = this.since(listing, wants);
    const first = news?.events[0];
    return first && last && compareEvents(first, last) <= 0 ? undefined : news;
  }

  /** The wanted events that have arrived since `earlier` was listed; undefined if some event may have left. */
  since(earlier: Listing, wants: (type: string) => boolean): Reading | undefined {
    const arrived = this.readListed((listing) => listingBeyond(listing, earlier));
    const left = listingBeyond(earlier, this.listing);
    const fresh = Object.values(left).some(Boolean) ? withoutMoved(arrived, left) : arrived;
    return fresh && parseLines(fresh, wants);
  }

  /** All events of these types, or of every type, oldest first. A process reads the whole history for the first call: prefer `fold`. */
  events<Selector extends EventSelector>(types: readonly Selector[]): LedgerEvent<Selector>[] {
    return this.fold({ ...eventList(`events-${types}`, types), transient: true }).slice();
  }

  /**
   * Events from the newest back, starting at `clock`. Files are read only as far as the caller goes. `mention` is text
   * that the line of each wanted event holds, in any case; it makes a rare event cheap to find.
   */
  *newestFirst(clock = Infinity, mention?: string): Generator<LedgerEvent> {
    const pattern = mention === undefined ? undefined : new RegExp(RegExp.escape(mention), "i");
    let given: LedgerEvent | undefined;
    for (let attempt = 1;; attempt++) {
      const events = this.listedNewestFirst(given?.clock ?? clock, pattern, attempt < LISTING_ATTEMPTS_MAX);
      let next = events.next();
      for (; !next.done; next = events.next()) {
        if (!given || compareEvents(next.value, given) < 0) yield given = next.value;
      }
      if (next.value.isWhole) return;
      // As in `readListed`: a file was packed away, so go on with a new listing.
      this.refresh();
    }
  }

  /** As `newestFirst`, for the present listing. With `mayStop`, it stops at a file that has gone. */
  private *listedNewestFirst(
    clock: number,
    pattern: RegExp | undefined,
    mayStop: boolean,
  ): Generator<LedgerEvent, { isWhole: boolean }> {
    let waiting: LedgerEvent[] = [];
    for (const { ceiling, read } of this.batchesNewestFirst(pattern)) {
      // A pack can reach back past later files, so an event waits until no unread file can hold a newer one.
      while (waiting.length > 0 && waiting.at(-1)!.clock > ceiling) yield waiting.pop()!;
      const { lines, isPartial } = read();
      if (isPartial && mayStop) return { isWhole: false };
      const wanted = lines.filter((line) => clockOfLine(line) <= clock);
      waiting = inLedgerOrder(waiting.concat(wanted.map((line) => JSON.parse(line))));
    }
    yield* waiting.reverse();
    return { isWhole: true };
  }

  /** File by file at first, since most callers stop soon, and then folder by folder. `ceiling` is a batch's highest clock. */
  private *batchesNewestFirst(pattern?: RegExp): Generator<{ ceiling: number; read(): Found }> {
    const { listing, reader } = this;
    // Folders without a number can hold any clock, and come first. Between two of those the difference is NaN.
    const folders = Object.keys(listing).sort((a, b) => lastClockOfFolder(b) - lastClockOfFolder(a) || 0);
    let foldersRead = 0;
    for (const folder of folders) {
      const ceiling = lastClockOfFolder(folder);
      const isNumbered = ceiling !== Infinity;
      if (isNumbered) foldersRead++;
      if (isNumbered && foldersRead > FOLDERS_READ_BY_FILE) {
        const read = (): Found => {
          const { groups, isPartial } = reader.lines({ [folder]: listing[folder]! }, listing);
          const lines = groups.flatMap(([, lines]) => lines);
          return { lines: pattern ? lines.filter((line) => pattern.test(line)) : lines, isPartial };
        };
        yield { ceiling, read };
        continue;
      }
      for (const file of filesIn(listing, folder).sort().reverse()) {
        yield { ceiling: isNumbered ? lastClockOf(file) : Infinity, read: () => reader.search(file, pattern) };
      }
    }
  }

  /** The events of these files, oldest first. */
  eventsIn(files: readonly string[]): LedgerEvent[] {
    return this.reader.read(files, () => true).events;
  }

  /** Those of these events that no file holds. */
  lacks<Event extends EventPosition>(events: readonly Event[]): Event[] {
    if (events.length === 0) return [];
    const oldest = events.reduce((least, { clock }) => Math.min(least, clock), Infinity);
    if (!this.heldIds || this.heldIds.from > oldest) {
      const ids = new Set<string>();
      for (const [, lines] of this.linesFrom(oldest).groups) for (const line of lines) ids.add(idOfLine(line));
      this.heldIds = { from: oldest, ids };
    }
    const { ids } = this.heldIds;
    return events.filter(({ id }) => !ids.has(id));
  }

  /** The events from `clock` on, oldest first. */
  from(clock: number): LedgerEvent[] {
    return parseLines(this.linesFrom(clock), () => true).events.filter((event) => event.clock >= clock);
  }

  private linesFrom(clock: number): Lines {
    return this.readListed((listing) => listingFrom(listing, clock));
  }

  /**
   * The lines of the files that `pick` takes from the listing. Reads hold no lock, so another process may have packed
   * a listed file away. Its events are then in a file that only a new listing has, so this may change `listing`.
   */
  private readListed(pick: (listing: Listing) => Listing): Lines {
    for (let attempt = 1;; attempt++) {
      const lines = this.reader.lines(pick(this.listing), this.listing);
      if (!lines.isPartial || attempt === LISTING_ATTEMPTS_MAX) return lines;
      this.refresh();
    }
  }

  /** Every place where one of the newest `count` files differs from what was written. */
  damage(count = Infinity): Damage[] {
    const files = newestFiles(this.listing, count);
    return count === Infinity ? this.reader.damageInAll(files) : this.reader.damageInNewest(files);
  }
}
