// Reads the values that a table shows for one run: those that were asked for, or else its numbers.

import { basename } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { PRINTED_BYTES_SEARCHED, SUMMARY_NUMBERS_MAX } from "../../base/limits.ts";
import { nameOf } from "../claims/cited_values.ts";
import type { Address } from "../claims/claim_record.ts";
import { unambiguousAddress } from "../claims/written_value.ts";
import type { Evidence } from "../evidence.ts";
import { namesSecret } from "../execute/secrets/names.ts";
import { outputOf, type RunRecord } from "../runs/run_record.ts";
import type { Document } from "../values/parsed.ts";
import { asSeen } from "../values/screen.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import { ownValue } from "./own_value.ts";
import { leavesOf, type Scalar, scalarOf } from "./scalars.ts";

/** Which values a table shows. With neither keys nor a pattern, it finds the numbers itself. */
export interface Wanted {
  path?: string;
  keys: string[];
  match?: string;
}

/** A value with the address at which a claim can cite it, or why there is none. */
export type Cell =
  & { name: string }
  & ({ value: Scalar; address: Omit<Address, "run"> } | { problem: string; ambiguous?: true });

type NumbersInFiles = Record<"summaries" | "logs", { path: string; key: string }[]>;

const PRINTED_NAMES_MAX = 8;
const PRINTED_NUMBER = String.raw`([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|-?(?:nan|NaN|inf)\b)`;
/** A unit may follow a number, but not more digits, as in 12:30, 1,200 or 3/10. */
const NUMBER_END = String.raw`(?:[^\d.,:/]|[.,:/]\D|[.,]?$)`;
/** After a dot, the name is a file's extension and the number a line of it. */
const PRINTED_PAIR = new RegExp(
  String.raw`(?<![\w.])([A-Za-z]\w*(?: [A-Za-z]\w*){0,2}) ?[:=] *${PRINTED_NUMBER}(?=${NUMBER_END})`,
  "gm",
);

/** The last number that was printed after a name, as in `accuracy: 0.91` or `loss=0.2`. */
function printedAfter(name: string): Omit<Address, "run"> {
  return { match: String.raw`\b${name} ?[:=] *${PRINTED_NUMBER}${NUMBER_END}`, key: "-1" };
}

export function isMeasurement(value: unknown): boolean {
  return typeof value === "number" || (typeof value === "string" && /^(nan|-?inf(inity)?)$/i.test(value));
}

export class CellReader {
  /** `paths` are the outputs to look in. `printed` lets it fall back on what the run printed. */
  constructor(
    private readonly evidence: Evidence,
    private readonly run: RunRecord,
    private readonly paths: string[],
    private readonly printed: boolean,
  ) {}

  async read({ keys, match, path }: Wanted): Promise<Cell[]> {
    if (match !== undefined) {
      const sources = path === undefined ? [undefined] : this.paths;
      const name = nameOf({ run: "", match }) || "value";
      return [await this.#only(name, sources.map((source) => ({ path: source, match, key: keys[0] })))];
    }
    const cells: Cell[] = [];
    for (const key of keys) cells.push(await this.#atKey(key));
    return keys.length > 0 ? cells : await this.#numbers();
  }

  /** In the run's files; else in JSON that it printed; else after that name in what it printed. */
  async #atKey(key: string): Promise<Cell> {
    const inFiles = await this.#only(key, this.paths.map((path) => ({ path, key })));
    if ("value" in inFiles || inFiles.ambiguous || !this.printed) return inFiles;
    const isPlainName = /^[\w ]+$/.test(key);
    for (const address of isPlainName ? [{ key }, printedAfter(key)] : [{ key }]) {
      const printed = await this.#cell(key, address);
      if ("value" in printed) return printed;
    }
    return inFiles;
  }

  /** The value at the one of these addresses that has any. */
  async #only(name: string, addresses: Omit<Address, "run">[]): Promise<Cell> {
    const cells = [];
    for (const address of addresses) cells.push(await this.#cell(name, address));
    const found = cells.filter((cell) => "value" in cell);
    if (new Set(found.map(({ value }) => value)).size > 1) {
      const files = found.map(({ address }) => basename(address.path ?? "")).slice(0, 3).join(", ");
      return { name, problem: `several files have it (${files}); choose one with --path`, ambiguous: true };
    }
    return found[0] ?? cells[0] ?? { name, problem: "it is in no file or line that the run wrote" };
  }

  async #cell(name: string, typed: Omit<Address, "run">): Promise<Cell> {
    const { evidence, run } = this;
    try {
      const { run: _, ...address } = await unambiguousAddress(evidence.files, run, { ...typed, run: run.id });
      return { name, address, value: scalarOf(name, await ownValue(evidence, run, { ...address, run: run.id })) };
    } catch (error) {
      if (!(error instanceof CockpitError)) throw error;
      // A parser's message may quote the file, which git may ignore.
      return { name, problem: error.cause && typed.key ? `${typed.path ?? "stdout"} cannot be parsed` : error.message };
    }
  }

  /** Those of the run's summaries; else the last row of its logs; else what it printed. */
  async #numbers(): Promise<Cell[]> {
    const { summaries, logs } = await this.#numbersInFiles();
    for (const addresses of [summaries, logs]) {
      const byKey = Map.groupBy(addresses, ({ key }) => key);
      const cells = [];
      for (const { path, key } of addresses) {
        cells.push(await this.#cell(byKey.get(key)!.length > 1 ? `${basename(path)}#${key}` : key, { path, key }));
      }
      const found = cells.filter((cell) => "value" in cell && isMeasurement(cell.value));
      if (found.length > 0) return found;
    }
    return this.printed ? await this.#printedNumbers() : [];
  }

  async #numbersInFiles(): Promise<NumbersInFiles> {
    const found: NumbersInFiles = { summaries: [], logs: [] };
    for (const path of this.paths) {
      const output = outputOf(this.run, path)!;
      const parsed = await ifReadable(() => this.evidence.files.document(path, output.hash, {}));
      const [likeliest] = parsed?.otherReadings?.() ?? [];
      const document = likeliest ?? parsed;
      if (!document) continue;
      const rows = Array.isArray(document.root) ? document.root : undefined;
      const isLog = rows !== undefined && rows.length > 1 && output.how !== "appended";
      const keys = numberKeys(document, rows && rows.length - 1);
      if (keys.length > SUMMARY_NUMBERS_MAX) continue;
      for (const key of keys) {
        const isOnlyRow = !isLog && "value" in await this.#cell(key, { path, key });
        if (isOnlyRow || !rows) found.summaries.push({ path, key });
        else found.logs.push({ path, key: `[-1].${key}` });
      }
    }
    return found;
  }

  async #printedNumbers(): Promise<Cell[]> {
    const names = new Set<string>();
    for (const stream of [this.run.stdout, this.run.stderr]) {
      const bytes = stream && await this.evidence.files.bytes(undefined, stream.hash);
      const end = asSeen(new TextDecoder().decode(bytes?.subarray(-PRINTED_BYTES_SEARCHED)));
      for (const [, name] of end.matchAll(PRINTED_PAIR)) if (!namesSecret(name!)) names.add(name!);
    }
    const cells = [];
    for (const name of [...names].slice(-PRINTED_NAMES_MAX)) cells.push(await this.#cell(name, printedAfter(name)));
    return cells.filter((cell) => "value" in cell);
  }
}

function numberKeys(document: Document, row: number | undefined): string[] {
  const node = row === undefined || row < 0
    ? document.root
    : document.withNumbers?.([row]) ?? (document.root as unknown[])[row];
  return leavesOf(node).filter(([key, value]) => isMeasurement(value) && !namesSecret(key)).map(([key]) => key);
}
