import { CockpitError } from "../../base/errors.ts";
import { isBelow } from "../../base/paths.ts";
import { nearest } from "../../base/suggest.ts";
import { withoutHome } from "../../platform/user.ts";
import type { Output, RunRecord } from "../runs/run_record.ts";
import type { Document } from "../values/parsed.ts";
import { openDocument, readValue } from "../values/read_value.ts";
import { clearKey } from "../values/table_key.ts";
import { ifReadable, type ResultFiles } from "../verdicts/result_files.ts";
import { type Address, type Citation, hasSelector } from "./claim_record.ts";

export const CITE_STDOUT = "print the value and cite stdout with --match PATTERN";

/** The record of `path` among the run's outputs; refused if it is not there. */
export function requireOutput(run: RunRecord, path: string): Output {
  const outputs = run.outputs ?? {};
  if (Object.hasOwn(outputs, path)) return outputs[path]!;
  if (Object.hasOwn(run.disputed ?? {}, path)) {
    const message = `Cannot tell whether ${run.id} or a run beside it wrote ${path}`;
    throw new CockpitError("refused", message, `Run it alone, or ${CITE_STDOUT}`);
  }
  if (Object.hasOwn(run.outsideOutputs ?? {}, withoutHome(path))) {
    const message = `${path} is outside the repository, so it cannot be cited`;
    throw new CockpitError("refused", message, `Write the result inside the repository, or ${CITE_STDOUT}`);
  }
  const crowded = Object.keys(run.outputFolders ?? {}).find((folder) => isBelow(folder, path));
  if (crowded) {
    const message = `${run.id} wrote too many files in ${crowded}/ to record each`;
    throw new CockpitError("refused", message, `Write the result to another folder, or ${CITE_STDOUT}`);
  }
  const paths = Object.keys(outputs);
  const listed = [...new Set([...nearest(path, paths), ...paths])].slice(0, 5).join(", ");
  const hint = listed ? `It wrote: ${listed}` : `It wrote no files: leave out the path, or ${CITE_STDOUT}`;
  throw new CockpitError("refused", `${run.id} did not write ${path}`, hint);
}

/** The file or stdout as the run left it. */
async function writtenDocument(files: ResultFiles, run: RunRecord, address: Address): Promise<Document> {
  const { path } = address;
  if (path === undefined && (!run.stdout || run.stdout.cut)) {
    const fate = run.stdout ? "was too long to keep whole" : "went straight to a terminal";
    const hint = run.stdout ? "Cite a file that it wrote" : "Cite a file, or run it again with `| cat` after it";
    throw new CockpitError("refused", `The stdout of ${run.id} ${fate}`, hint);
  }
  const hash = path === undefined ? run.stdout!.hash : requireOutput(run, path).hash;
  const document = await files.document(path, hash, address);
  if (document) return document;
  const message = `This clone does not have ${path ?? "stdout"} as ${run.id} wrote it`;
  throw new CockpitError("refused", message, "Run the command again, and cite the new run");
}

/** The part of an appended file that was there before the run; undefined if it is nothing readable alone. */
export async function documentBeforeAppend(files: ResultFiles, output: Output, address: Address) {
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
export async function clearAddress(files: ResultFiles, run: RunRecord, address: Address): Promise<Address> {
  if (address.key === undefined || address.match !== undefined) return address;
  const table = await writtenDocument(files, run, { ...address, key: undefined });
  return { ...address, key: clearKey(table, address.key, address.path ?? "stdout") };
}

/** An index counts from the top of the file, so it moves with the place where a run's rows begin. */
function shiftIndex(key: string | undefined, rows: number): string | undefined {
  return key?.replace(/^([[/]?)(\d+)(?=$|[\]./[])/, (_, opening, index) => `${opening}${Number(index) + rows}`);
}

/**
 * What a run left at an address, and where in the document that is. Given another run's citation, it reads the
 * same place among this run's rows. It does not ask who wrote the value.
 */
export async function readWritten(files: ResultFiles, run: RunRecord, { path, key, match, rows }: Citation) {
  const address = { run: run.id, path, key, match };
  if (!hasSelector(address)) {
    const citation: Citation = { ...address, digest: path === undefined ? undefined : requireOutput(run, path).hash };
    return { citation };
  }
  const document = await writtenDocument(files, run, address);
  const end = document.hasRows ? (document.root as unknown[]).length : undefined;
  const first = end === undefined ? 0 : await firstOwnRow(files, run, address, end);
  if (rows) address.key = shiftIndex(key, first - rows[0]);
  const { value, stored, at } = readValue(document, path ?? "stdout", address, first);
  const citation: Citation = { ...address, ...stored, rows: end === undefined ? undefined : [first, end] };
  return { citation, place: { document, at, value } };
}

export type Written = Awaited<ReturnType<typeof readWritten>>;
