import { REPEATS_JUDGED_MAX } from "../../base/limits.ts";
import { type Citation, hasSelector } from "../claims/claim_record.ts";
import { addressKey, type ComparisonLog, type Found } from "../claims/comparison_log.ts";
import { readWritten } from "../claims/written_value.ts";
import { areComparable } from "../inputs/clone_key.ts";
import type { RunRecord } from "../runs/run_record.ts";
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

/** The hash of all that a run left in a file or on stdout, if it is known. */
function contentHash({ outputs = {}, stdout }: RunRecord, path: string | undefined): string | undefined {
  if (path === undefined) return stdout?.cut ? undefined : stdout?.hash;
  return Object.hasOwn(outputs, path) ? outputs[path]!.hash : undefined;
}

/** A build tool that found its products up to date printed no results, and so denies none. */
export function skippedWork(run: RunRecord, repeat: RunRecord): boolean {
  const products = Object.keys(run.outputs ?? {});
  return products.length > 0 && !products.some((path) => repeat.outputs?.[path]);
}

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
  rewriters(run: RunRecord, path: string | undefined): RunRecord[] {
    return this.#rewriters.getOrInsertComputed(JSON.stringify([run.id, path]), () => {
      return this.repeats.passedAfter(run).filter((repeat) => {
        const hash = contentHash(repeat, path);
        return hash !== undefined && hash !== contentHash(run, path) && !recordsDiffer(run, repeat);
      });
    });
  }

  /** What the latest `count` repeats left at the address, where the ledger does not say and this clone can tell. */
  async unpublished(run: RunRecord, citation: Citation, count: number): Promise<Map<RunRecord, Found>> {
    const rewriters = this.rewriters(run, citation.path);
    const published = rewriters.length > 0 ? this.log().values[addressKey(citation)] : undefined;
    const values = new Map<RunRecord, Found>();
    for (const repeat of rewriters.filter(({ id }) => !published?.[id]).slice(-count)) {
      const hash = contentHash(repeat, citation.path)!;
      if (!hasSelector(citation) && !areComparable(hash, citation.digest ?? "")) continue;
      const bytes = await ifReadable(() => this.files.bytes(citation.path, hash));
      if (!bytes) continue;
      const { value, digest } = (await ifReadable(() => readWritten(this.files, repeat, citation)))?.citation ?? {};
      values.set(repeat, { value, digest });
    }
    return values;
  }

  /** What the repeats gave in place of the cited value. Many claims may ask. */
  others(run: RunRecord, citation: Citation): Promise<OtherValues> {
    return this.#others.getOrInsertComputed(run.id + addressKey(citation), async () => {
      const others = new Map<string | undefined, OtherValue>();
      for (const [repeat, found] of await this.#known(run, citation)) {
        if (isSameValue(found, citation) || found.digest === undefined && skippedWork(run, repeat)) continue;
        others.getOrInsert(found.digest, { found, runs: [] }).runs.push(repeat);
      }
      const kindOf = ({ found }: OtherValue): keyof OtherValues => typeof found.value === "number" ? "numbers" : "rest";
      const { numbers = [], rest = [] } = Object.groupBy(others.values(), kindOf);
      return { numbers: numbers.sort((a, b) => Number(a.found.value) - Number(b.found.value)), rest };
    });
  }

  async #known(run: RunRecord, citation: Citation): Promise<[RunRecord, Found][]> {
    const { path } = citation;
    const rewriters = hasSelector(citation) || path !== undefined ? this.rewriters(run, path) : [];
    if (rewriters.length === 0) return [];
    if (!hasSelector(citation)) {
      // Adding to a file leaves what was cited as it was.
      const whole = rewriters.filter(({ outputs }) => outputs![path!]!.how !== "appended");
      return whole.map((repeat) => [repeat, { digest: contentHash(repeat, path) }]);
    }
    const published = this.log().values[addressKey(citation)] ?? {};
    const local = await this.unpublished(run, citation, REPEATS_JUDGED_MAX);
    return rewriters.flatMap((repeat): [RunRecord, Found][] => {
      const found = published[repeat.id] ?? local.get(repeat);
      return found ? [[repeat, found]] : [];
    });
  }
}
