import { isMissing } from "../../store/files.ts";

/** Streams a log in batches of whole records, so that its size costs no memory. A missing log is empty. */
export async function* readRecords(path: string, terminator: string): AsyncGenerator<string[]> {
  let file;
  try {
    file = await Deno.open(path);
  } catch (error) {
    if (isMissing(error)) return;
    throw error;
  }
  let rest = "";
  for await (const text of file.readable.pipeThrough(new TextDecoderStream())) {
    const records = (rest + text).split(terminator);
    rest = records.pop()!;
    yield records;
  }
}
