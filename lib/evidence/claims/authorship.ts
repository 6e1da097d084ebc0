import { isoTime } from "../../base/clock.ts";
import { CockpitError } from "../../base/errors.ts";
import type { Evidence } from "../evidence.ts";
import { invocationKey } from "../runs/invocation_key.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { valueAt } from "../values/key.ts";
import type { Document, NotebookCell, Step } from "../values/parsed.ts";
import { readValue } from "../values/read_value.ts";
import { digestOf, isRecord } from "../values/value.ts";
import { ifReadable, type ResultFiles } from "../verdicts/result_files.ts";
import { type Citation, showAddress } from "./claim_record.ts";
import { CITE_STDOUT, ranDuring, requireOutput } from "./written_source.ts";
import { documentBeforeAppend, readWritten, type Written } from "./written_value.ts";

/** Whether any single number, text or flag is the same at the same place in both values. */
function sharesLeaf(now: unknown, before: unknown): boolean {
  if (before === undefined) return false;
  if (Array.isArray(now)) return now.some((item, index) => sharesLeaf(item, valueAt(before, [index])));
  if (isRecord(now)) return Object.keys(now).some((name) => sharesLeaf(now[name], valueAt(before, [name])));
  return digestOf(now) === digestOf(before);
}

/** Sorting a list moves an old row to a new index. */
function liesInOldRow(now: unknown, before: unknown, at: Step[]): boolean {
  return at.some((_, depth) => {
    const oldRows = valueAt(before, at.slice(0, depth));
    if (!Array.isArray(oldRows)) return false;
    const row = digestOf(valueAt(now, at.slice(0, depth + 1)));
    return oldRows.some((oldRow) => digestOf(oldRow) === row);
  });
}

/** Whether the cited value, or a part of it, was already in the earlier document. */
async function wasIn(
  before: Document,
  citation: Citation,
  { document, at }: NonNullable<Written["place"]>,
): Promise<boolean> {
  const value = valueAt(document.root, at);
  // The last row before the run is another row than the last one after it.
  const countsFromEnd = /(^|[.[])-\d/.test(citation.key ?? "");
  const byKey = countsFromEnd
    ? undefined
    : await ifReadable(() => valueAt(before.root, readValue(before, "", citation).at));
  return sharesLeaf(value, valueAt(before.root, at)) || sharesLeaf(value, byKey) ||
    liesInOldRow(document.root, before.root, at);
}

/** Whether what is cited may have been in the file before the run. */
export async function mayBeCarriedOver(files: ResultFiles, run: RunRecord, written: Written): Promise<boolean> {
  const { citation, place } = written;
  if (citation.path === undefined) return false;
  const cell = place?.document.cellAt?.(place.at);
  if (cell) return !ranDuring(run, cell);
  const output = requireOutput(run, citation.path);
  const { how, before } = output;
  if (how === "created" || how === "replaced" || !before?.bytes) return false;
  if (!place) return how === "appended" || before.hash === undefined || before.hash === output.hash;
  if (how === "appended" && citation.rows) return !(Number(place.at[0]) >= citation.rows[0]);
  const old = how === "appended"
    ? await documentBeforeAppend(files, output, citation)
    : await ifReadable(() => before.hash ? files.document(citation.path, before.hash, citation) : undefined);
  return !old || await wasIn(old, citation, place);
}

/** The run that put a carried-over value in the file, or undefined if no recorded run surely did. */
async function firstAuthor(
  { history, files }: Evidence,
  run: RunRecord,
  citation: Citation,
): Promise<RunRecord | undefined> {
  const path = citation.path!;
  for (let earlier = history.previousWriter(run, path); earlier; earlier = history.previousWriter(earlier, path)) {
    const written = await ifReadable(() => readWritten(files, earlier, { ...citation, rows: undefined }));
    if (!written || written.citation.digest !== citation.digest) return undefined;
    if (!await mayBeCarriedOver(files, earlier, written)) return earlier;
  }
}

function cellRefusal(run: RunRecord, { path }: Citation, { index, executedMs }: NotebookCell): CockpitError {
  const why = Number.isNaN(executedMs)
    ? "the notebook does not say when that cell ran"
    : `that cell last ran at ${isoTime(executedMs)}`;
  const message = `The output of cells[${index}] in ${path} may have been carried over from before ${run.id}: ${why}`;
  const hint = "Run the cell with `jupyter nbconvert --execute` or papermill, and leave `record_timing` on";
  return new CockpitError("refused", message, hint);
}

/** Refuses a value that the run may merely have found in the file and left there. */
export async function requireOwnValue(evidence: Evidence, run: RunRecord, written: Written): Promise<void> {
  if (!await mayBeCarriedOver(evidence.files, run, written)) return;
  const { citation, place } = written;
  const cell = place?.document.cellAt?.(place.at);
  if (cell) throw cellRefusal(run, citation, cell);
  const { how } = requireOutput(run, citation.path!);
  const author = await firstAuthor(evidence, run, citation);
  const isAuthorValid = author && (await evidence.runJudge.verdict(author.id)).status === "valid";
  if (how === "unseen" && isAuthorValid) {
    // Whether this run computed the value again or kept it, the same command on the same inputs gave it.
    if (invocationKey(evidence.history, author) === invocationKey(evidence.history, run)) return;
  }
  const rewrite = how === "appended" ? "Cite a row that it added" : "Have the command write to a new file";
  const remedy = isAuthorValid ? `Cite ${author.id}` : rewrite;
  throw new CockpitError("refused", carriedOverMessage(run, citation, author), `${remedy}, or ${CITE_STDOUT}`);
}

function carriedOverMessage(run: RunRecord, citation: Citation, author: RunRecord | undefined): string {
  const what = showAddress(citation);
  if (requireOutput(run, citation.path!).how === "appended") {
    return `${run.id} only appended to ${citation.path}, so ${what} would be carried over from before it`;
  }
  if (author) return `${what} was carried over from ${author.id}: it was in the file before ${run.id}`;
  return `${what} may have been carried over: the file was there before ${run.id}, and nothing shows that it wrote this`;
}
