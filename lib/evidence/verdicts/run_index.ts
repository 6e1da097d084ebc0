import { commandKey, isDoubtful, outputOf, type RunRecord, scriptOf } from "../runs/run_record.ts";

function indexBy(runs: readonly RunRecord[], keysOf: (run: RunRecord) => string[]): Map<string, RunRecord[]> {
  const index = new Map<string, RunRecord[]>();
  for (const run of runs) {
    for (const key of keysOf(run)) index.getOrInsert(key, []).push(run);
  }
  return index;
}

/** Content that the run at `position` left in a file, which only runs had changed from the one at `since` on. */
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

  /** Those of `among`, which is oldest first, that came after `run`. */
  after(run: RunRecord, among: readonly RunRecord[] = this.runs): RunRecord[] {
    const position = this.position(run);
    if (among === this.runs) return among.slice(position + 1);
    // By halving, since every claim asks, and a command may have been run thousands of times.
    let [low, high] = [0, among.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.position(among[middle]!) <= position) low = middle + 1;
      else high = middle;
    }
    return among.slice(low);
  }

  /** The runs that wrote `path`. */
  writers(path: string): readonly RunRecord[] {
    this.#writers ??= indexBy(this.runs, (run) => Object.keys({ ...run.outputs, ...run.allowedOutputs }));
    return this.#writers.get(path) ?? [];
  }

  /** For each file that runs created, and each folder that they filled, the position of the last to do so. */
  lastCreations(): ReadonlyMap<string, number> {
    return this.#lastCreations ??= new Map(this.runs.flatMap((run, position) => {
      const created = Object.entries(run.outputs ?? {}).filter(([, { how }]) => how === "created").map(([path]) =>
        path
      );
      return [...created, ...Object.keys({ ...run.disputed, ...run.outputFolders })].map((path) => [path, position]);
    }));
  }

  /** Whether runs alone took `path` from what `run` wrote to the content with this hash. */
  ledTo(run: RunRecord, path: string, hash: string): boolean {
    if (!this.#versions.has(path)) this.#versions.set(path, Map.groupBy(this.#versionsOf(path), (it) => it.hash));
    const start = this.position(run);
    return this.#versions.get(path)!.get(hash)?.some(({ since, position }) => since <= start && start <= position) ??
      false;
  }

  *#versionsOf(path: string): Generator<Version> {
    let previous: Version | undefined;
    for (const writer of this.writers(path)) {
      const { hash, how, before } = outputOf(writer, path)!;
      const position = this.position(writer);
      const startsAfresh = how === "created" || how === "replaced" || !before?.hash;
      // A run that only added to a file does not account for what a hand had changed in it.
      const kept = startsAfresh ? 0 : previous?.hash === before.hash ? previous!.since : position;
      // Nor does one during which a hand may have changed it, unless the same script wrote it last time too.
      const isInDoubt = isDoubtful(writer, path) &&
        scriptOf(writer) !== scriptOf(this.runs[previous?.position ?? position]!);
      const since = isInDoubt ? position : kept;
      yield previous = { hash, position, since };
    }
  }

  /** The last run that used an interpreter outside the repository, and so knows best what is installed there now. */
  lastUser(installation: string): RunRecord | undefined {
    this.#installations ??= indexBy(this.runs, (run) => Object.keys(run.toolchain?.installations ?? {}));
    return this.#installations.get(installation)?.at(-1);
  }

  /** The runs of the same command, `run` among them. */
  repeats(run: RunRecord): readonly RunRecord[] {
    return (this.#repeats ??= indexBy(this.runs, (other) => [commandKey(other)])).get(commandKey(run))!;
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
    for (const id of found) for (const link of this.get(id)?.upstream ?? []) found.add(link.run);
    const ordered: RunRecord[] = [];
    // A run that read the checkpoint of one still going is recorded before it.
    const place = (run: RunRecord | undefined) => {
      if (!run || !found.delete(run.id)) return;
      for (const link of run.upstream ?? []) place(this.get(link.run));
      ordered.push(run);
    };
    this.runs.forEach(place);
    return ordered;
  }
}
