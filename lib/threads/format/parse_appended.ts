import { readEntry } from "./entry.ts";
import { readHeader } from "./header.ts";
import { parseThread } from "./parse.ts";
import { withFieldsOnLines } from "./reflowed.ts";
import { splitThread, STAMP } from "./split.ts";
import { type Entry, plainLines, type Thread } from "./thread.ts";

export interface ParsedText {
  text: string;
  thread: Thread;
}

/**
 * What `parseThread(text)` gives, without parsing again the entries of an earlier version. Undefined unless the text is
 * that version as cockpit's writes leave it: with other values in the header, and more entries at the end.
 */
export function parseAppended(earlier: ParsedText, text: string): Thread | undefined {
  const [before, now] = [splitAtHeader(earlier.text), splitAtHeader(text)];
  if (!before || !now || !endsInStamp(before.rest)) return undefined;
  if (now.rest.slice(0, before.rest.length) !== before.rest) return undefined;
  const added = readAddedEntries(now.rest.slice(before.rest.length), earlier.thread.entries);
  if (!added) return undefined;
  const { opening, entries } = earlier.thread;
  return { ...now.header, opening, updated: added.at(-1)!.time, entries: entries.concat(added) };
}

/** The header, read as a thread without entries, and the text after it. Undefined if the header is not a usual one. */
function splitAtHeader(text: string): { header: Thread; rest: string } | undefined {
  const { fields, end } = readHeader(text);
  const header = parseThread(text.slice(0, end));
  if (!fields.has("ball") || header.entries.length > 0) return undefined;
  return { header, rest: text.slice(end) };
}

/** After a stamp no code fence is open, so nothing that follows can change how the text before it is read. */
function endsInStamp(text: string): boolean {
  const lastLine = text.slice(text.lastIndexOf("\n", text.length - 2));
  return lastLine.startsWith(STAMP) && /-->\r?\n$/.test(lastLine);
}

/** Undefined unless the addition is only entries, each with its own id and time, and later than all before it. */
function readAddedEntries(addition: string, earlier: readonly Entry[]): Entry[] | undefined {
  const { preamble, blocks } = splitThread(withFieldsOnLines(plainLines(addition)));
  if (preamble !== "\n" || blocks.length === 0 || earlier.length === 0) return undefined;
  const added: Entry[] = [];
  for (const block of blocks) {
    const entry = readEntry(block.text);
    const previous = added.at(-1) ?? earlier.at(-1)!;
    const hasSameId = ({ id }: Entry): boolean => id === entry.id;
    const isNew = entry.id !== "" && !earlier.some(hasSameId) && !added.some(hasSameId);
    if (!isNew || entry.time === "" || !(entry.clock > previous.clock)) return undefined;
    added.push(entry);
  }
  return added;
}
