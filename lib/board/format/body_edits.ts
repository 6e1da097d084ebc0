// Edits of what is indented under a task. The splices of one call go together; parse the file again before the next.

import { hashText } from "../../base/hash.ts";
import { textOf } from "../../markdown/scan.ts";
import { insertAfter, replaceLines, type Splice } from "../../markdown/splice.ts";
import type { StateFile } from "./state_file.ts";
import { type AddedNote, addedNoteLines, type Criterion, criterionLine, notesLines, type Span } from "./task_body.ts";
import { indentOf, indentUnder } from "./task_edits.ts";
import { boxOf } from "./task_line.ts";
import { type FileTask, notesSpans } from "./task_list.ts";

function cut({ lines }: StateFile, { index, end }: Span): Splice {
  return { start: lines[index - 1]!.end, end: lines[end - 1]!.end, text: "" };
}

function indented(indent: string, lines: readonly string[]): string[] {
  return lines.map((line) => indent + line);
}

/** Adds items after the last of `earlier`, in line with it, or else right after the task's notes. */
function insertItems(file: StateFile, task: FileTask, earlier: readonly Span[], lines: readonly string[]): Splice[] {
  if (lines.length === 0) return [];
  const last = earlier.at(-1);
  const end = last?.end ?? notesSpans(file, task).at(-1)?.end ?? task.index + 1;
  return [
    insertAfter(file, file.lines[end - 1], indented(last ? indentOf(file, last) : indentUnder(file, task), lines)),
  ];
}

export function changeNotes(file: StateFile, task: FileTask, notes: string): Splice[] {
  const [first, ...rest] = notesSpans(file, task);
  const lines = indented(indentUnder(file, task), notesLines(notes));
  if (!first) return [insertAfter(file, file.lines[task.index], lines)];
  const replaced = lines.length === 0
    ? cut(file, first)
    : replaceLines(file, file.lines[first.index]!, file.lines[first.end - 1]!, lines);
  return [replaced, ...rest.map((span) => cut(file, span))];
}

/** Ticks, removes, adds and moves criteria. One that stays in its place keeps its bytes. */
export function changeCriteria(file: StateFile, task: FileTask, wanted: readonly Criterion[]): Splice[] {
  const splices: Splice[] = [];
  const unplaced = [...wanted];
  for (const old of task.criteria) {
    const at = unplaced.findIndex(({ text }) => text === old.text);
    if (at === -1) {
      splices.push(cut(file, old));
      continue;
    }
    // Those that are wanted before it are written here. One that has moved up is cut when its old place is reached.
    const added = unplaced.splice(0, at).map(criterionLine);
    if (added.length > 0) {
      splices.push(insertAfter(file, file.lines[old.index - 1], indented(indentOf(file, old), added)));
    }
    const kept = unplaced.shift()!;
    if (kept.done !== old.done) {
      const line = file.lines[old.index]!;
      const box = /\[.?\]/.exec(textOf(file, line))!;
      const start = line.textStart + box.index;
      splices.push({ start, end: start + box[0].length, text: boxOf(kept.done) });
    }
  }
  return [...splices, ...insertItems(file, task, task.criteria, unplaced.map(criterionLine))];
}

/** Adds those of the notes that the task does not have yet. */
export function addNotes(file: StateFile, task: FileTask, notes: readonly AddedNote[]): Splice[] {
  const fresh = notes.filter(({ id }) => !task.added_notes.some((known) => known.id === id));
  const earlier = task.added_notes.length > 0 ? task.added_notes : task.criteria;
  return insertItems(file, task, earlier, fresh.flatMap(addedNoteLines));
}

/** For words that a merge brought and that have no other place. Every clone gives the note the same id. */
export function noteFromMerge(taskId: string, body: string): AddedNote {
  return { id: `note-${hashText(`${taskId} ${body}`).slice(0, 8)}`, author: "another branch", timestamp: "", body };
}
