import { CockpitError } from "../../base/errors.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { openDocument, readValue } from "../values/read_value.ts";
import { ifReadable, type ResultFiles } from "../verdicts/result_files.ts";
import { type Citation, hasSelector, showAddress, sourceName } from "./claim_record.ts";
import { writtenHash } from "./written_source.ts";

/** Programs write in blocks of at least this size, so a shorter text was not cut at the end of one. */
const BUFFER_BYTES_MIN = 1024;

/** Refuses a value at the very end of what a stopped run wrote: its 0.9 may be the start of 0.95. */
export async function requireWrittenOut(files: ResultFiles, run: RunRecord, citation: Citation): Promise<void> {
  const bytes = hasSelector(citation) ? await files.bytes(citation.path, writtenHash(run, citation)) : undefined;
  if (!bytes || bytes.length < BUFFER_BYTES_MIN || new TextDecoder().decode(bytes.subarray(-1)) === "\n") return;
  const name = sourceName(citation);
  // If one more digit would change the value, then the value ends where the text was cut.
  const continued = await new Blob([bytes as BlobPart, "1"]).bytes();
  const other = await ifReadable(async () => {
    return readValue(await openDocument(continued, name, citation), name, citation, citation.rows?.[0]).stored;
  });
  if (!other || other.digest === citation.digest) return;
  const message = `${run.id} was stopped in the middle of the line that holds ${showAddress(citation)}`;
  throw new CockpitError("refused", message, "Cite a line that it finished, such as the one before");
}
