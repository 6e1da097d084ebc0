import { REPEATS_JUDGED_MAX } from "../../base/limits.ts";
import { type Citation, hasSelector } from "../claims/claim_record.ts";
import { addressKey, type ComparisonLog, type Found } from "../claims/comparison_log.ts";
import { addressIn, readWritten } from "../claims/written_value.ts";
import { areComparable } from "../inputs/clone_key.ts";
import { outputOf, type RunRecord } from "../runs/run_record.ts";
import { bearsTimeOf, sameOutputIn } from "../runs/same_output.ts";
import { isSameValue } from "../values/value.ts";
import type { Repeats } from "./repeats.ts";
import { ifReadable, type ResultFiles } from "./result_files.ts";
import { type Range, type Result, ResultSeries } from "./result_series.ts";

/** A repeat, and the value that it gave in place of the cited one. */
export type OtherValue = { repeat: RunRecord; found: Found };

export interface OtherValues {
  /** Those that the ledger holds, newest first. There may be thousands. */
  recorded(): IteratorObject<OtherValue>;
  /** It holds all of those, and perhaps more. Undefined if there are none. */
  range: Range | undefined;
  /** Those of the latest few other repeats, as this clone has read them. */
  unpublished: OtherValue[];
}

/** The hashes of the streams in which a value may lie, as one text. Undefined if one of them was not kept whole. */
function printedHash({ stdout, stderr }: RunRecord, mayBeOnStderr: boolean): string | undefined {
  const streams = mayBeOnStderr ? [stdout, stderr] : [stdout];
  return !stdout || streams.some((kept) => kept?.cut) ? undefined : streams.map((kept) => kept?.hash).join();
}

/** A hash of all that `writer` left in the file or the stream in which a citation of `run` points, if that is known. */
function contentHash(writer: RunRecord, run: RunRecord, { path, stream }: Citation): string | undefined {
  if (path === undefined) return printedHash(writer, Boolean(stream ?? run.stdout?.withStderr));
  return outputOf(writer, sameOutputIn(writer, run, path))?.hash;
}

/** A build tool that found its products up to date printed no results, and so contradicts none. */
export function skippedWork(run: RunRecord, repeat: RunRecord): boolean {
  const products = Object.keys(run.outputs ?? {});
  return products.length > 0 && !products.some((path) => repeat.outputs?.[sameOutputIn(repeat, run, path)]);
}

/** With `anyInputs`, repeats on changed inputs count too, as they do against a claim that a person vouched for. */
export type Scope = { anyInputs?: boolean };

/** The results of a command, by whether the ledger holds their values at one address. */
type ByRecord = { recorded: ResultSeries; unpublished: ResultSeries };

/** What the later runs of a cited command left at the cited address. */
export class RepeatedValues {
  /** By the list of runs, then by the file or stream. */
  readonly #series = new Map<readonly RunRecord[], Map<string, ResultSeries>>();
  /** By the series, then by the address. */
  readonly #byRecord = new Map<ResultSeries, Map<string, ByRecord>>();
  readonly #others = new Map<string, Promise<OtherValues | undefined>>();

  constructor(
    private readonly repeats: Repeats,
    private readonly files: ResultFiles,
    private readonly log: () => ComparisonLog,
  ) {}

  /** What the latest `count` repeats left at the address, where the ledger does not say and this clone can tell. */
  async unpublished(run: RunRecord, citation: Citation, count: number, scope: Scope): Promise<Map<RunRecord, Found>> {
    const series = this.#resultsFor(run, citation, scope)?.unpublished;
    const latest = series?.otherThan(run, contentHash(run, run, citation)).take(count).toArray() ?? [];
    const values = new Map<RunRecord, Found>();
    for (const { repeat, hash: wholeHash } of latest.reverse()) {
      const address = addressIn(repeat, run, citation);
      const hash = citation.path === undefined ? repeat.stdout!.hash : wholeHash;
      if (!hasSelector(citation) && !areComparable(hash, citation.digest ?? "")) continue;
      const bytes = await ifReadable(() => this.files.bytes(address.path, hash));
      if (!bytes) continue;
      const { value, digest } = (await ifReadable(() => readWritten(this.files, repeat, address)))?.citation ?? {};
      // A program may print different text on a terminal, where both streams also make one text.
      const isOtherText = citation.path === undefined && run.stdout?.withStderr !== repeat.stdout?.withStderr;
      if (digest === undefined && isOtherText) continue;
      values.set(repeat, { value, digest });
    }
    return values;
  }

  /** What the repeats gave in place of the cited value; undefined if nothing. Many claims may ask. */
  others(run: RunRecord, citation: Citation, scope: Scope): Promise<OtherValues | undefined> {
    const key = `${run.id} ${addressKey(citation)} ${scope.anyInputs}`;
    return this.#others.getOrInsertComputed(key, async () => {
      const others = await (hasSelector(citation)
        ? this.#otherValues(run, citation, scope)
        : this.#otherFiles(run, citation, scope));
      return others && (others.unpublished.length > 0 || !others.recorded().next().done) ? others : undefined;
    });
  }

  async #otherValues(run: RunRecord, citation: Citation, scope: Scope): Promise<OtherValues | undefined> {
    const series = this.#resultsFor(run, citation, scope)?.recorded;
    if (!series) return undefined;
    const isOther = ({ repeat, found }: OtherValue): boolean =>
      !isSameValue(found, citation) && (found.digest !== undefined || !skippedWork(run, repeat));
    const range = series.rangeAfter(run);
    const areAllAsCited = range?.lowest === citation.value && range?.highest === citation.value;
    const results = (): IteratorObject<Result> =>
      areAllAsCited ? [].values() : series.otherThan(run, contentHash(run, run, citation));
    const local = await this.unpublished(run, citation, REPEATS_JUDGED_MAX, scope);
    return {
      recorded: () => results().map(({ repeat, found }) => ({ repeat, found: found! })).filter(isOther),
      range,
      unpublished: Array.from(local, ([repeat, found]) => ({ repeat, found })).filter(isOther),
    };
  }

  /** For a citation of a whole file, whose value is its hash. */
  #otherFiles(run: RunRecord, citation: Citation, scope: Scope): OtherValues | undefined {
    const { path } = citation;
    if (path === undefined) return undefined;
    const series = this.#seriesFor(run, citation, scope);
    const recorded = (): IteratorObject<OtherValue> =>
      series.otherThan(run, contentHash(run, run, citation))
        // Adding to a file leaves what was cited as it was.
        .filter(({ repeat, hash }) => repeat.outputs?.[path]?.how !== "appended" && hash !== citation.digest)
        .map(({ repeat, hash }) => ({ repeat, found: { digest: hash } }));
    return { recorded, range: undefined, unpublished: [] };
  }

  /** What the command's runs left in the cited file or stream. Runs with like records share it. */
  #seriesFor(run: RunRecord, citation: Citation, { anyInputs = false }: Scope): ResultSeries {
    const { path, stream } = citation;
    const runs = this.repeats.passedLike(run, anyInputs);
    const ownPlace = runs.length > 0 && path !== undefined && bearsTimeOf(run, path) ? run.id : undefined;
    const key = JSON.stringify([path, stream, run.stdout?.withStderr, ownPlace]);
    return this.#series.getOrInsertComputed(runs, () => new Map()).getOrInsertComputed(key, () => {
      const { history } = this.repeats;
      const results = (ownPlace ? history.after(run, runs) : runs).flatMap((repeat): Result[] => {
        const hash = contentHash(repeat, run, citation);
        return hash === undefined ? [] : [{ repeat, hash }];
      });
      return new ResultSeries(history, results);
    });
  }

  /** Undefined if no repeat left other bytes than `run`, which spares loading the recorded values. */
  #resultsFor(run: RunRecord, citation: Citation, scope: Scope): ByRecord | undefined {
    const series = this.#seriesFor(run, citation, scope);
    if (series.otherThan(run, contentHash(run, run, citation)).next().done) return undefined;
    const address = addressKey(citation);
    return this.#byRecord.getOrInsertComputed(series, () => new Map()).getOrInsertComputed(address, () => {
      const published = this.log().values[address] ?? {};
      const results = series.results.map((result) => ({ ...result, found: published[result.repeat.id] }));
      const seriesOf = (some: Result[]): ResultSeries => new ResultSeries(this.repeats.history, some);
      return {
        recorded: seriesOf(results.filter(({ found }) => found)),
        unpublished: seriesOf(results.filter(({ found }) => !found)),
      };
    });
  }
}
