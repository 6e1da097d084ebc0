// How the history of runs is kept between calls. Each run of a test suite names the same thousand files, nearly all with
// the same hashes as the run before. So every distinct entry is stored once, and a run's list is put together only when
// something looks at it. Otherwise each call would parse all the lists of all the runs.

import type { RunRecord } from "./run_record.ts";

/** The members of a record that go from paths to what the run used. */
const LISTS = ["code", "files", "idle", "parts"] as const;

/** A shorter list is quicker to store as it is. */
const SHARED_ENTRIES_MIN = 32;

type ListName = typeof LISTS[number];
type List = Record<string, unknown>;
type Entry = [path: string, value: unknown];

/** Places in `entries`: the first of each stretch, and the one after its last. */
type Stretches = [from: number, to: number][];

export interface RunSnapshot<Run> {
  /** Each is `[path, value]` as JSON, which is parsed when first needed. */
  entries: string[];
  /** Each without its shared lists. */
  runs: [run: Run, lists: Partial<Record<ListName, Stretches>>][];
}

/** By history, what was last stored or loaded of it. A history only grows, so the next snapshot only adds to that. */
const snapshots = new WeakMap<object, RunSnapshot<RunRecord>>();

export function storeRuns<Run extends RunRecord>(runs: Run[]): RunSnapshot<Run> {
  const snapshot = snapshots.getOrInsert(runs, { entries: [], runs: [] });
  const places = new Map(snapshot.entries.map((entry, place) => [entry, place]));
  const placeOf = (entry: string): number => places.getOrInsertComputed(entry, () => snapshot.entries.push(entry) - 1);
  for (const run of runs.slice(snapshot.runs.length)) {
    const rest: RunRecord = { ...run };
    const lists: Partial<Record<ListName, Stretches>> = {};
    for (const name of LISTS) {
      const entries = Object.entries(run[name] ?? {});
      if (entries.length < SHARED_ENTRIES_MIN) continue;
      lists[name] = stretchesOf(entries.map((entry) => placeOf(JSON.stringify(entry))));
      rest[name] = undefined;
    }
    snapshot.runs.push([rest, lists]);
  }
  return snapshot as RunSnapshot<Run>;
}

export function loadRuns<Run extends RunRecord>(snapshot: RunSnapshot<Run>): Run[] {
  const parsed: (Entry | undefined)[] = new Array(snapshot.entries.length);

  /** Parses entries up to one that is parsed already. One call for them all is several times quicker. */
  function parseFrom(from: number, to: number): void {
    let end = from;
    while (end < to && !parsed[end]) end++;
    const entries: Entry[] = JSON.parse(`[${snapshot.entries.slice(from, end).join()}]`);
    entries.forEach((entry, index) => parsed[from + index] = entry);
  }

  function listOf(stretches: Stretches): List {
    const list: List = Object.create(null);
    for (const [from, to] of stretches) {
      for (let place = from; place < to; place++) {
        if (!parsed[place]) parseFrom(place, to);
        const entry = parsed[place]!;
        list[entry[0]] = entry[1];
      }
    }
    return list;
  }

  const runs = snapshot.runs.map(([stored, lists]) => {
    let run = stored;
    for (const [name, stretches] of Object.entries(lists)) {
      let list: List | undefined;
      // On a copy, since the stored one goes into the next snapshot.
      if (run === stored) run = { ...stored };
      Object.defineProperty(run, name, { enumerable: true, get: () => list ??= listOf(stretches) });
    }
    return run;
  });
  snapshots.set(runs, snapshot);
  return runs;
}

function stretchesOf(places: readonly number[]): Stretches {
  const stretches: Stretches = [];
  for (const place of places) {
    const last = stretches.at(-1);
    if (last?.[1] === place) last[1]++;
    else stretches.push([place, place + 1]);
  }
  return stretches;
}
