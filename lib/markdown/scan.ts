// The scanner only locates things. Edits splice the original text, so nothing is ever written back from a tree.

import { CockpitError } from "../base/errors.ts";
import { lineEndOf } from "../base/text.ts";

/** `hidden` is front matter, a code fence, a comment block or a heading's underline: never structure. */
export type LineKind = "heading" | "item" | "quote" | "rule" | "text" | "hidden";

/** A line that is not blank. Blank ones show as gaps in the numbers. */
export interface Line {
  kind: LineKind;
  /** From 1. */
  number: number;
  start: number;
  /** Where the indentation ends. */
  textStart: number;
  /** Before the line break. */
  end: number;
  /** In columns, with tab stops every four. */
  indent: number;
  /** Of a heading; otherwise 0. */
  level: number;
}

export interface Document {
  text: string;
  lines: Line[];
  /** The line break that new lines get. */
  eol: string;
}

const HEADING = /#{1,6}(?=[ \t\u00a0\u3000]|$|[^\p{ASCII}])/muy;
const RULE = /([-*_])(?:[ \t]*\1){2,99}[ \t]*$/my;
const ITEM = /(?:[-*+]|\d{1,9}[.)])(?=[ \t\u00a0\u3000[]|$)/my;
const FENCE = /`{3,}(?![^`\r\n]*`)|~{3,}/y;
const UNDERLINE = /(?:=+|-{2,})[ \t]*$/my;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? text.slice(at, pattern.lastIndex) : undefined;
}

/** A line without its indentation and trailing space. */
export function textOf({ text }: Pick<Document, "text">, line: Line): string {
  return text.slice(line.textStart, line.end).trimEnd();
}

/** Finds the structure of a file. `path` is only for the error that unresolved conflict markers raise. */
export function scan(text: string, path: string): Document {
  const lines = splitLines(text);
  const document = { text, lines, eol: lineEndOf(text) };
  const unclosed = new Set<string>();
  let inList = false;
  let index = frontMatterEnd(document);
  hide(lines, 0, index);
  while (index < lines.length) {
    const line = lines[index]!;
    // Under a list item, nothing can be a heading of the file, and a fence or comment ends with the item.
    const nested: boolean = inList && line.indent >= 2;
    const first = text[line.textStart]!;
    const mayOpenBlock = first === "`" || first === "~" || first === "<";
    const blockEnd = mayOpenBlock ? hiddenBlockEnd(document, index, nested, unclosed) : 0;
    if (blockEnd > 0) {
      hide(lines, index, blockEnd);
      index = blockEnd;
      continue;
    }
    if (first === "<" && text.startsWith("<<<<<<<", line.start)) refuseConflict(document, index, path);
    classify(text, line, nested);
    inList = line.kind === "item" || nested;
    const underline = line.kind === "text" && !nested ? underlineOf(document, index) : undefined;
    if (underline) {
      line.kind = "heading";
      line.level = text[underline.start] === "=" ? 1 : 2;
      underline.kind = "hidden";
    }
    index += underline ? 2 : 1;
  }
  return document;
}

const TAB = 9;
const SPACE = 32;
const NO_BREAK_SPACE = 0xa0;
const IDEOGRAPHIC_SPACE = 0x3000;

/** The lines that are not blank. A line ends in LF, CRLF or CR. */
function splitLines(text: string): Line[] {
  const lines: Line[] = [];
  function next(mark: string, from: number): number {
    const index = text.indexOf(mark, from);
    return index === -1 ? text.length : index;
  }
  // The next LF and the next CR. Each is remembered, or a file without one would be searched to its end for each line.
  let feed = -1;
  let carriage = -1;
  let start = text[0] === "\ufeff" ? 1 : 0;
  for (let number = 1; start < text.length; number++) {
    if (feed < start) feed = next("\n", start);
    if (carriage < start) carriage = next("\r", start);
    const end = Math.min(feed, carriage);
    let textStart = start;
    let indent = 0;
    for (; textStart < end; textStart++) {
      const code = text.charCodeAt(textStart);
      if (code === SPACE || code === NO_BREAK_SPACE) indent++;
      else if (code === IDEOGRAPHIC_SPACE) indent += 2;
      else if (code === TAB) indent += 4 - indent % 4;
      else break;
    }
    if (textStart < end) lines.push({ kind: "text", number, start, textStart, end, indent, level: 0 });
    start = end + (feed === carriage + 1 ? 2 : 1);
  }
  return lines;
}

function classify(text: string, line: Line, nested: boolean): void {
  const at = line.textStart;
  if (text[at] === ">") line.kind = "quote";
  else if (text[at] === "#") {
    line.level = nested ? 0 : matchAt(HEADING, text, at)?.length ?? 0;
    if (line.level > 0) line.kind = "heading";
  } else if (text[at + 2] !== "[" && matchAt(RULE, text, at)) line.kind = nested ? "text" : "rule";
  else if (matchAt(ITEM, text, at)) line.kind = "item";
}

/** The line of `===` or `---` that makes a heading of a one-line paragraph. */
function underlineOf({ text, lines }: Document, index: number): Line | undefined {
  const { number } = lines[index]!;
  const before = lines[index - 1];
  const after = lines[index + 1];
  const continuesParagraph = before?.number === number - 1 && before.kind !== "hidden";
  if (continuesParagraph || after?.number !== number + 1) return undefined;
  return matchAt(UNDERLINE, text, after.start) ? after : undefined;
}

function hide(lines: Line[], from: number, to: number): void {
  for (let index = from; index < to; index++) lines[index]!.kind = "hidden";
}

/** The index after the front matter, or 0. */
function frontMatterEnd(document: Document): number {
  const { text, lines } = document;
  if (!/^\ufeff?(---|\+\+\+)/.test(text)) return 0;
  // A file may also open with a plain rule, so a key must follow.
  if (!/^\ufeff?(---|\+\+\+)[ \t]*(\r\n?|\n)(#.*[\r\n]+)*[\p{L}"_][^\r\n:=]{0,100}[:=]/u.test(text)) return 0;
  return lines.findIndex((line, index) =>
    index > 0 && line.indent === 0 && /^(---|\.\.\.|\+\+\+)$/.test(textOf(document, line))
  ) + 1;
}

/** The index after the fence or comment that opens at `index`, or 0. One that never closes hides nothing. */
function hiddenBlockEnd(document: Document, index: number, nested: boolean, unclosed: Set<string>): number {
  const { text, lines } = document;
  const opener = text.startsWith("<!--", lines[index]!.textStart)
    ? "<!--"
    : matchAt(FENCE, text, lines[index]!.textStart);
  if (!opener || (!nested && unclosed.has(opener))) return 0;
  for (let at = opener === "<!--" ? index : index + 1; at < lines.length; at++) {
    if (nested && lines[at]!.indent < 2) return at;
    const line = textOf(document, lines[at]!);
    const closes = opener === "<!--"
      ? line.includes("-->")
      : line.startsWith(opener) && line === opener[0]!.repeat(line.length);
    if (closes) return at + 1;
  }
  // Remembered, or a file full of openers would be searched once for each.
  unclosed.add(opener);
  return nested ? lines.length : 0;
}

function refuseConflict({ text, lines }: Document, index: number, path: string): void {
  if (!/^<{7,}(\s|$)/.test(text.slice(lines[index]!.start, lines[index]!.end))) return;
  throw new CockpitError(
    "damaged",
    `${path}:${lines[index]!.number} has a git conflict marker`,
    "Run `cockpit resolve`, or finish the merge by hand; the file was left as it is",
  );
}
