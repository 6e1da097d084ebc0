import { fenceLines, unclosedFence } from "./fences.ts";

/** One entry's share of a file. `lead + text` of every block, after the preamble, is the whole file. */
export interface Block {
  /** The `---` line and any blank lines after it; empty where a union merge has dropped them. */
  lead: string;
  text: string;
}

const TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`;
const ENDS_IN_TIME = new RegExp(`(?:^|\\s)(${TIME})$`);
/** How an entry starts in Watercooler's earliest layout. */
const EARLIEST_LINE = new RegExp(`^- updated: *(${TIME})(?: by (.*))?$`, "i");
/** Captures the rule above the line, the line itself, and the start of a field below it. */
const OPENING_LINE =
  /^(---[ \t]*\n(?:[ \t]*\n){0,3})?(entry ?[:：].*|- updated:.*)(?=(\n(?:role|type|title) ?[:：])?)/gim;
const ENDS_IN_ID = /^<!--\s*entry-id:.*-->$/i;
/** Starts the comment that ends each entry that cockpit writes. */
export const STAMP = "\n<!-- Cockpit: ";

/** The author and time on the first line of an entry. Names may hold anything, so the time is taken from the right. */
export function readOpeningLine(line: string): { agent: string; time: string } {
  const trimmed = line.trimEnd();
  if (trimmed.startsWith("-")) {
    const [, time = "", agent = ""] = EARLIEST_LINE.exec(trimmed) ?? [];
    return { agent, time };
  }
  const signed = trimmed.slice(trimmed.search(/[:：]/) + 1);
  const time = ENDS_IN_TIME.exec(signed)?.[1] ?? "";
  return { agent: signed.slice(0, signed.length - time.length).trim(), time };
}

/** Cuts a file with plain line ends into its entries. A rule or a quoted entry inside a body does not cut. */
export function splitThread(text: string): { preamble: string; blocks: Block[] } {
  const starts: { index: number; lead: string }[] = [];
  for (const match of text.matchAll(OPENING_LINE)) {
    const [, lead = "", line = "", fieldBelow] = match;
    // An entry shows at least two of: a rule above it, a field below it, and a time.
    const signs = Number(lead !== "") + Number(fieldBelow !== undefined);
    const opensEntry = signs === 2 || (signs === 1 && readOpeningLine(line).time !== "");
    if (opensEntry) starts.push({ index: match.index, lead });
  }
  const pieces = [{ index: 0, lead: "" }, ...starts].map(({ index, lead }, position) => ({
    lead,
    text: text.slice(index + lead.length, starts[position]?.index),
  }));
  const [preamble, ...blocks] = rejoinQuotations(pieces);
  return { preamble: preamble!.text, blocks };
}

/** Other writers escape nothing, so their bodies may quote whole entries in a code fence. */
function rejoinQuotations(pieces: Block[]): Block[] {
  const blocks: Block[] = [];
  for (let first = 0; first < pieces.length; first++) {
    const block = { ...pieces[first]! };
    // Only the text from the open fence on is scanned again, so that many quotations in one body cost no more each.
    let tail = block.text;
    while (true) {
      const open = unclosedFence(tail);
      if (!open || hasEntryEnding(tail)) break;
      const last = quotationEnd(open.marker, pieces, first + 1);
      if (last === undefined) break;
      const quotation = pieces.slice(first + 1, last + 1).map((piece) => piece.lead + piece.text).join("");
      block.text += quotation;
      tail = `${open.marker}\n${quotation}`;
      first = last;
    }
    blocks.push(block);
  }
  return blocks;
}

/** An entry that has reached its stamp or its id is complete, whatever fence it left open. */
function hasEntryEnding(text: string): boolean {
  return text.includes(STAMP) || ENDS_IN_ID.test(text.trimEnd().split("\n").at(-1)!);
}

/**
 * The piece that closes the fence that `marker` opened. A fence that its author merely forgot to close has no such
 * piece, because the fences of later entries come in pairs; it must not swallow them.
 */
function quotationEnd(marker: string, pieces: Block[], from: number): number | undefined {
  for (let position = from; position < pieces.length; position++) {
    const piece = pieces[position]!.text;
    // Only what follows a stamp can close a quotation: we wrote the body before it, so its fences are paired.
    const lines = fenceLines(piece.slice(piece.lastIndexOf(STAMP) + 1))
      .filter((line) => line.marker.startsWith(marker));
    if (lines.length % 2 === 1) return lines[0]!.bare ? position : undefined;
    if (lines.length > 0 || piece.includes(STAMP)) return undefined;
  }
  return undefined;
}
