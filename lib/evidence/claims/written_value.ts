import type { Output, RunRecord } from "../runs/run_record.ts";
import { sameOutputIn } from "../runs/same_output.ts";
import type { Document, Step } from "../values/parsed.ts";
import { openDocument, readValue } from "../values/read_value.ts";
import { unambiguousKey } from "../values/table_key.ts";
import { ifReadable, type ResultFiles } from "../verdicts/result_files.ts";
import { type Address, type Citation, hasSelector, sourceName } from "./claim_record.ts";
import { requireOutput, withStream, writtenDocument } from "./written_source.ts";

/** The part of an appended file that was there before the run; undefined if it is nothing readable alone. */
export async function documentBeforeAppend(
  files: ResultFiles,
  output: Output,
  address: Address,
): Promise<Document | undefined> {
  const bytes = (await files.bytes(address.path, output.hash))?.subarray(0, output.before?.bytes ?? 0);
  return bytes && await ifReadable(() => openDocument(bytes, address.path!, address));
}

async function firstOwnRow(files: ResultFiles, run: RunRecord, address: Address, rowCount: number): Promise<number> {
  const output = address.path === undefined ? undefined : requireOutput(run, address.path);
  if (output?.how !== "appended" || !output.before?.bytes) return 0;
  const before = await documentBeforeAppend(files, output, address);
  if (!before) return rowCount;
  // One line of JSON reads as a document, not as a row.
  return before.hasRows ? (before.root as unknown[]).length : 1;
}

/** A newly typed address, with a key that can mean only one row. */
export async function unambiguousAddress(files: ResultFiles, run: RunRecord, address: Address): Promise<Address> {
  if (address.key === undefined || address.match !== undefined) return address;
  const table = await writtenDocument(files, run, { ...address, key: undefined });
  return { ...address, key: unambiguousKey(table, address.key, sourceName(address)) };
}

/** The place that a citation of `run` means in a repeat of it, which may have written to a folder of its own. */
export function addressIn(repeat: RunRecord, run: RunRecord, citation: Citation): Citation {
  return citation.path === undefined ? citation : { ...citation, path: sameOutputIn(repeat, run, citation.path) };
}

/** An index counts from the top of the file, so it moves with the place where a run's rows begin. */
function shiftIndex(key: string | undefined, rows: number): string | undefined {
  return key?.replace(/^([[/]?)(\d+)(?=$|[\]./[])/, (_, opening, index) => `${opening}${Number(index) + rows}`);
}

/**
 * What a run left at an address, and where in the document that is. Given another run's citation, it reads the
 * same place among this run's rows. It does not ask who wrote the value.
 */
export async function readWritten(
  files: ResultFiles,
  run: RunRecord,
  { path, key, match, stream, rows }: Citation,
): Promise<Written> {
  const address = await withStream(files, run, { run: run.id, path, key, match, stream });
  if (!hasSelector(address)) {
    const citation: Citation = { ...address, digest: path === undefined ? undefined : requireOutput(run, path).hash };
    return { citation };
  }
  const document = await writtenDocument(files, run, address);
  const end = document.hasRows ? (document.root as unknown[]).length : undefined;
  const first = end === undefined ? 0 : await firstOwnRow(files, run, address, end);
  if (rows) address.key = shiftIndex(key, first - rows[0]);
  const { value, stored, at } = readValue(document, sourceName(address), address, first);
  const citation: Citation = { ...address, ...stored, rows: end === undefined ? undefined : [first, end] };
  return { citation, place: { document, at, value } };
}

/** `place` is absent for a citation of a whole file, or of a run's success. */
export type Written = { citation: Citation; place?: { document: Document; at: Step[]; value: unknown } };
