import { commandKey, isDoubtful, outputOf, type RunRecord, sweepKey } from "../runs/run_record.ts";

function indexBy(runs: readonly RunRecord[], keysOf: (run: RunRecord) => string[]): Map<string, RunRecord[]> {
  const index = new Map<string, RunRecord[]>();
  for (const run of runs) {
    for (const key of keysOf(run)) index.getOrInsert(key, []).push(run);
  }
  return index;
}

/** Content that the run at `position` left in a file. Since the run at `since`, only runs had changed that file. */
type Version = { hash: string; position: number; since: number };

/** The recorded runs, oldest first, with indexes that are built when first used. */
export class RunIndex {
  readonly #positions: Map<string, number>;
  #writers: Map<string, RunRecord[]> | undefined;
  readonly #versions = new Map<string, Map<string, Version[]>>();
  #installations: Map<string, RunRecord[]> | undefined;
  #lastCreations: Map<string, number> | undefined;
  #repeats: Map<string, RunRecord[]> | undefined;

  constructor(readonly runs: readonly RunRecord[]) {
    this.#positions = new Map(runs.map((run, position) => [run.id, position]));
  }

  get(id: string): RunRecord | undefined {
    return this.runs[this.#positions.get(id) ?? -1];
  }

  position(run: RunRecord): number {
    return this.#positions.get(run.id)!;
  }

  /** Those of `among`, which is oldest first, that came after `run`. With `count`, only the latest so many. */
  after(run: RunRecord, among: readonly RunRecord[] = this.runs, count: number = Infinity): RunRecord[] {
    return among.slice(Math.max(this.indexAfter(run, among), among.length - count));
  }

  /** The index of the first in `among` that came after `run`, or else its length. */
  indexAfter(run: RunRecord, among: readonly RunRecord[]): number {
    const position = this.position(run);
    if (among === this.runs) return position + 1;
    // A binary search, since every claim asks, and a command may have been run thousands of times.
    let low = 0;
    let high = among.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.position(among[middle]!) <= position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** As `after`, but newest first and with no copy, for a caller that may stop early. */
  *newestAfter(run: RunRecord, among: readonly RunRecord[]): Generator<RunRecord> {
    const first = this.indexAfter(run, among);
    for (let at = among.length - 1; at >= first; at--) yield among[at]!;
  }

  /** The runs that wrote `path`. */
  writers(path: string): readonly RunRecord[] {
    this.#writers ??= indexBy(this.runs, (run) => Object.keys({ ...run.outputs, ...run.allowedOutputs }));
    return this.#writers.get(path) ?? [];
  }

  /** For each file that runs created, and each folder that they filled, the position of the last to do so. */
  lastCreations(): ReadonlyMap<string, number> {
    if (this.#lastCreations) return this.#lastCreations;
    const creations = new Map<string, number>();
    for (const [position, run] of this.runs.entries()) {
      for (const [path, { how }] of Object.entries(run.outputs ?? {})) {
        if (how === "created") creations.set(path, position);
      }
      for (const path of Object.keys({ ...run.disputed, ...run.outputFolders })) creations.set(path, position);
    }
    this.#lastCreations = creations;
    return creations;
  }

  /** Whether runs alone took `path` from what `run` wrote to the content with this hash. */
  ledTo(run: RunRecord, path: string, hash: string): boolean {
    const byHash = this.#versions.getOrInsertComputed(path, () => Map.groupBy(this.#versionsOf(path), (it) => it.hash));
    const start = this.position(run);
    return (byHash.get(hash) ?? []).some(({ since, position }) => since <= start && start <= position);
  }

  *#versionsOf(path: string): Generator<Version> {
    let previous: Version | undefined;
    for (const writer of this.writers(path)) {
      const { hash, how, before } = outputOf(writer, path)!;
      const position = this.position(writer);
      // Someone may have edited the file during this run, unless the same script wrote it last time too.
      const isInDoubt = isDoubtful(writer, path) &&
        sweepKey(writer) !== sweepKey(this.runs[previous?.position ?? position]!);
      const startsAfresh = how === "created" || how === "replaced" || !before?.hash;
      let since: number;
      if (isInDoubt) since = position;
      else if (startsAfresh) since = 0;
      else if (previous && previous.hash === before.hash) since = previous.since;
      // The run built on content that no run left, so it kept someone's edit.
      else since = position;
      previous = { hash, position, since };
      yield previous;
    }
  }

  /** The last run that used an interpreter outside the repository, and so knows best what is installed there now. */
  lastUser(installation: string): RunRecord | undefined {
    this.#installations ??= indexBy(this.runs, (run) => Object.keys(run.toolchain?.installations ?? {}));
    return this.#installations.get(installation)?.at(-1);
  }

  /** The runs of the same command, `run` among them. */
  repeats(run: RunRecord): readonly RunRecord[] {
    this.#repeats ??= indexBy(this.runs, (other) => [commandKey(other)]);
    return this.#repeats.get(commandKey(run))!;
  }

  /** The run that left `path` as `run` found it. */
  previousWriter(run: RunRecord, path: string): RunRecord | undefined {
    const found = run.outputs?.[path]?.before?.hash;
    return this.writers(path).findLast((other) => {
      return this.position(other) < this.position(run) && outputOf(other, path)!.hash === found;
    });
  }

  /** These runs and all whose outputs led to them, each after those that it read from, and otherwise oldest first. */
  withUpstream(ids: Iterable<string>): RunRecord[] {
    const found = new Set(ids);
    // The loop also visits the runs that it adds.
    for (const id of found) {
      for (const link of this.get(id)?.upstream ?? []) found.add(link.run);
    }
    const ordered: RunRecord[] = [];
    // A run that read the checkpoint of one still running is recorded before it.
    const place = (run: RunRecord | undefined): void => {
      if (!run || !found.delete(run.id)) return;
      for (const link of run.upstream ?? []) place(this.get(link.run));
      ordered.push(run);
    };
    this.runs.forEach(place);
    return ordered;
  }
}
