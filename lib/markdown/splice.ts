import type { Document, Line } from "./scan.ts";

/** Replaces the characters from `start` to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Applies splices that do not overlap. Every other character stays as it is. */
export function applySplices(source: string, splices: readonly Splice[]): string {
  let result = "";
  let done = 0;
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(done, start) + text;
    done = Math.max(done, end);
  }
  return result + source.slice(done);
}

/** Adds lines after a line, or to an empty file. The break goes before each, so a missing final newline stays missing. */
export function insertAfter({ text, eol }: Document, line: Line | undefined, added: readonly string[]): Splice {
  if (line) return { start: line.end, end: line.end, text: added.map((one) => eol + one).join("") };
  // An empty file needs no blank line to set the new ones apart.
  const lines = added[0] === "" ? added.slice(1) : added;
  return { start: text.length, end: text.length, text: lines.map((one) => one + eol).join("") };
}

export function replaceLines({ eol }: Document, first: Line, last: Line, lines: readonly string[]): Splice {
  return { start: first.start, end: last.end, text: lines.join(eol) };
}

/** Removes the lines from index `from` up to `to`, and the blank line that set them apart if that leaves two. */
export function removeLines({ text, lines }: Document, from: number, to: number): Splice {
  const before = lines[from - 1];
  const first = lines[from]!;
  const last = lines[to - 1]!;
  const after = lines[to];
  if (!before) return { start: first.start, end: after?.start ?? last.end, text: "" };
  const breakBefore = (at: number): number => at - (text.startsWith("\r\n", at - 2) ? 2 : 1);
  let start = breakBefore(first.start);
  // The gap above the first item of a tight list belongs to the list, not to that item.
  const startsTightList = after?.number === last.number + 1 && before.kind !== "item" && before.indent === 0;
  if (first.number > before.number + 1 && !startsTightList) {
    while (text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
    start = breakBefore(start);
  }
  return { start, end: last.end, text: "" };
}
