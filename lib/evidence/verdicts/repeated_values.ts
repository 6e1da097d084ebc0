import { REPEATS_JUDGED_MAX } from "../../base/limits.ts";
import { type Citation, hasSelector } from "../claims/claim_record.ts";
import { addressKey, type ComparisonLog, type Found } from "../claims/comparison_log.ts";
import { addressIn, readWritten } from "../claims/written_value.ts";
import { areComparable } from "../inputs/clone_key.ts";
import { outputOf, type RunRecord } from "../runs/run_record.ts";
import { sameOutputIn } from "../runs/same_output.ts";
import { isSameValue } from "../values/value.ts";
import type { Repeats } from "./repeats.ts";
import { ifReadable, type ResultFiles } from "./result_files.ts";
import { recordsDiffer } from "./same_inputs.ts";

/** One value that repeats gave in place of the cited one. */
export interface OtherValue {
  found: Found;
  /** Oldest first. */
  runs: RunRecord[];
}

/** The values other than the cited one. */
export interface OtherValues {
  /** In ascending order. */
  numbers: OtherValue[];
  rest: OtherValue[];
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

/** What the later runs of a cited command left at the cited address. */
export class RepeatedValues {
  readonly #rewriters = new Map<string, RunRecord[]>();
  readonly #others = new Map<string, Promise<OtherValues>>();

  constructor(
    private readonly repeats: Repeats,
    private readonly files: ResultFiles,
    private readonly log: () => ComparisonLog,
  ) {}

  /** The repeats that left other bytes than `run` in a file or on stdout, and may have had its inputs. */
  rewriters(run: RunRecord, citation: Citation, { anyInputs }: Scope): RunRecord[] {
    return this.#rewriters.getOrInsertComputed(
      JSON.stringify([run.id, citation.path, citation.stream, anyInputs]),
      () => {
        const own = contentHash(run, run, citation);
        return this.repeats.passedAfter(run).filter((repeat) => {
          const hash = contentHash(repeat, run, citation);
          return hash !== undefined && hash !== own && (anyInputs || !recordsDiffer(run, repeat));
        });
      },
    );
  }

  /** What the latest `count` repeats left at the address, where the ledger does not say and this clone can tell. */
  async unpublished(run: RunRecord, citation: Citation, count: number, scope: Scope): Promise<Map<RunRecord, Found>> {
    const rewriters = this.rewriters(run, citation, scope);
    const published = rewriters.length > 0 ? this.log().values[addressKey(citation)] : undefined;
    const values = new Map<RunRecord, Found>();
    for (const repeat of rewriters.filter(({ id }) => !published?.[id]).slice(-count)) {
      const address = addressIn(repeat, run, citation);
      const hash = citation.path === undefined ? repeat.stdout!.hash : contentHash(repeat, run, citation)!;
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

  /** What the repeats gave in place of the cited value. Many claims may ask. */
  others(run: RunRecord, citation: Citation, scope: Scope): Promise<OtherValues> {
    return this.#others.getOrInsertComputed(`${run.id} ${addressKey(citation)} ${scope.anyInputs}`, async () => {
      const others = new Map<string | undefined, OtherValue>();
      for (const [repeat, found] of await this.#known(run, citation, scope)) {
        if (isSameValue(found, citation) || (found.digest === undefined && skippedWork(run, repeat))) continue;
        others.getOrInsert(found.digest, { found, runs: [] }).runs.push(repeat);
      }
      const kindOf = ({ found }: OtherValue): keyof OtherValues => typeof found.value === "number" ? "numbers" : "rest";
      const { numbers = [], rest = [] } = Object.groupBy(others.values(), kindOf);
      return { numbers: numbers.sort((a, b) => Number(a.found.value) - Number(b.found.value)), rest };
    });
  }

  async #known(run: RunRecord, citation: Citation, scope: Scope): Promise<[RunRecord, Found][]> {
    const { path } = citation;
    const rewriters = hasSelector(citation) || path !== undefined ? this.rewriters(run, citation, scope) : [];
    if (rewriters.length === 0) return [];
    if (!hasSelector(citation)) {
      // Adding to a file leaves what was cited as it was.
      const whole = rewriters.filter(({ outputs }) => outputs?.[path!]?.how !== "appended");
      return whole.map((repeat) => [repeat, { digest: contentHash(repeat, run, citation) }]);
    }
    const published = this.log().values[addressKey(citation)] ?? {};
    const local = await this.unpublished(run, citation, REPEATS_JUDGED_MAX, scope);
    return rewriters.flatMap((repeat): [RunRecord, Found][] => {
      const found = published[repeat.id] ?? local.get(repeat);
      return found ? [[repeat, found]] : [];
    });
  }
}
