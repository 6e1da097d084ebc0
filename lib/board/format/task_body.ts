// What is indented under a task and belongs to it: its notes, its acceptance criteria, and the notes that others added.
//
//   - [ ] Add login <!-- id:task-7k2m9xq4 -->
//     > The notes.
//     - [ ] AC: a criterion
//     - **codex**, 2027-01-01 10:00: <!-- note:note-3f8hw5t1 -->
//       > An added note.

import { dedent, escapeInline, quote, splitLines, unescapeInline, unquote } from "../../markdown/escape.ts";
import { type Document, type Line, textOf } from "../../markdown/scan.ts";
import { boxOf, type TaskLine } from "./task_line.ts";

export interface Criterion {
  text: string;
  done: boolean;
}

export interface AddedNote {
  id: string;
  author: string;
  /** Free text; cockpit writes local time. */
  timestamp: string;
  body: string;
}

export interface TaskBody {
  notes: string;
  criteria: Criterion[];
  added_notes: AddedNote[];
}

/** The indexes of an item's lines in the document: its first, and the one after its last. */
export interface Span {
  index: number;
  end: number;
}

const CRITERION_MARK = /^(?:\*\*)?(?:AC ?#?\d{0,3}|验收)(?:\*\*)?[:：](?:\*\*(?=\s))?\s*(?=\S)/;
const NOTE_HEADING = /^[-*+]\s+\*\*(.*)\*\*(?:, (.*))?: <!-- note:(\S+) -->$/s;

/** The text after `AC:`; undefined if it does not start so. */
export function withoutCriterionMark(text: string): string | undefined {
  const mark = CRITERION_MARK.exec(text)?.[0];
  return mark === undefined ? undefined : text.slice(mark.length);
}

/** The criterion on a nested checkbox line. A line with an id is a sub-task, whatever its words. */
export function readCriterion(document: Document, index: number, line: TaskLine): (Criterion & Span) | undefined {
  const start = line.inlineId === undefined ? withoutCriterionMark(line.text) : undefined;
  if (start === undefined) return undefined;
  const end = endOfItem(document, index, ({ kind }) => kind === "text");
  const wrapped = document.lines.slice(index + 1, end).map((rest) => unescapeInline(textOf(document, rest)));
  return { text: [start, ...wrapped].join(" "), done: line.completed, index, end };
}

export function readAddedNote(document: Document, index: number): (AddedNote & Span) | undefined {
  const source = textOf(document, document.lines[index]!);
  // The plain search is much quicker than the pattern, and rules out nearly every line.
  if (!source.includes("<!-- note:")) return undefined;
  const [, author = "", timestamp = "", id] = NOTE_HEADING.exec(source) ?? [];
  if (id === undefined) return undefined;
  const end = endOfItem(document, index, ({ kind }) => kind !== "item");
  const body = proseOf(document, document.lines.slice(index + 1, end));
  return { id, author: unescapeInline(author), timestamp: unescapeInline(timestamp), body, index, end };
}

function endOfItem({ lines }: Document, index: number, continues: (line: Line) => boolean): number {
  let end = index + 1;
  while (end < lines.length && lines[end]!.indent > lines[index]!.indent && continues(lines[end]!)) end++;
  return end;
}

/** What consecutive lines say: a block quote without its marks, and anything else without its indentation. */
export function proseOf({ text }: Document, lines: readonly Line[]): string {
  if (lines.length === 0) return "";
  const source = splitLines(text.slice(lines[0]!.start, lines.at(-1)!.end));
  return lines.every(({ kind }) => kind === "quote") ? unquote(source) : dedent(source).join("\n");
}

export function notesLines(notes: string): string[] {
  return notes === "" ? [] : quote(notes);
}

export function criterionLine({ text, done }: Criterion): string {
  return `- ${boxOf(done)} AC: ${escapeInline(text)}`;
}

export function addedNoteLines({ id, author, timestamp, body }: AddedNote): string[] {
  const heading = `- **${escapeInline(author)}**${timestamp && `, ${escapeInline(timestamp)}`}: <!-- note:${id} -->`;
  return [heading, ...notesLines(body).map((line) => `  ${line}`)];
}

export function bodyLines({ notes, criteria, added_notes }: TaskBody): string[] {
  return [...notesLines(notes), ...criteria.map(criterionLine), ...added_notes.flatMap(addedNoteLines)];
}
