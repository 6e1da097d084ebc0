import { quote, splitLines } from "../../markdown/escape.ts";
import { contentEnd } from "../../markdown/sections.ts";
import { insertAfter, removeLines, replaceLines, type Splice } from "../../markdown/splice.ts";
import { fillSection, sectionOf, type StateFile } from "./state_file.ts";
import { editedTaskLine, newTaskLine, type TaskFields } from "./task_line.ts";
import { blockEnd, type FileTask, notesEnd } from "./task_list.ts";

/** Where a task goes: last under `parent`, or just before a sibling. */
export interface Place {
  parent?: FileTask;
  before?: FileTask;
}

function indentOf(file: StateFile, task: FileTask): string {
  const { start, textStart } = file.lines[task.index]!;
  return file.text.slice(start, textStart);
}

/** The indentation of what belongs to a task: one step more, in the file's own kind of step. */
function indentUnder(file: StateFile, task: FileTask): string {
  const nested = file.tasks.find(({ depth }) => depth === 1);
  const step = nested ? indentOf(file, nested).slice(indentOf(file, nested.above!).length) : "";
  const least = " ".repeat(task.line.marker.length + 1);
  return indentOf(file, task) + (step.includes("\t") || step.length >= least.length ? step : least);
}

function noteLines(indent: string, notes: string): string[] {
  return notes === "" ? [] : quote(notes).map((line) => indent + line);
}

/** Changes a task's own line, and writes its id in if it has none. */
export function changeTask(file: StateFile, task: FileTask, changes: Partial<TaskFields>): Splice {
  const start = file.lines[task.index]!.textStart;
  return { start, end: start + task.line.source.length, text: editedTaskLine(task.line, { ...task, ...changes }) };
}

export function changeNotes(file: StateFile, task: FileTask, notes: string): Splice {
  const end = notesEnd(file, task);
  const lines = noteLines(indentUnder(file, task), notes);
  if (end === task.index + 1) return insertAfter(file, file.lines[task.index], lines);
  if (lines.length === 0) return { start: file.lines[task.index]!.end, end: file.lines[end - 1]!.end, text: "" };
  return replaceLines(file, file.lines[task.index + 1]!, file.lines[end - 1]!, lines);
}

export function removeTask(file: StateFile, task: FileTask): Splice {
  return removeLines(file, task.index, blockEnd(file, task));
}

/** A task with all that is under it, as lines without its own indentation. */
export function blockOf(file: StateFile, task: FileTask): string[] {
  const indent = indentOf(file, task);
  const source = file.text.slice(file.lines[task.index]!.start, file.lines[blockEnd(file, task) - 1]!.end);
  return splitLines(source).map((line) => line.startsWith(indent) ? line.slice(indent.length) : line);
}

export function addTask(file: StateFile, task: TaskFields, notes: string, place: Place): Splice {
  const { marker = "-" } = (place.before ?? lastUnder(file, place.parent) ?? place.parent)?.line ?? {};
  const first = place.parent && !lastUnder(file, place.parent);
  const next = marker.replace(/^\d+/, (number) => String(first ? 1 : Number(number) + (place.before ? 0 : 1)));
  return insertBlock(file, [newTaskLine(next, task), ...noteLines(" ".repeat(next.length + 1), notes)], place);
}

/** The last task directly under `parent`, or at the top level of the first task section. */
function lastUnder(file: StateFile, parent: FileTask | undefined): FileTask | undefined {
  const end = parent ? Infinity : sectionOf(file, "tasks")?.to ?? 0;
  return file.tasks.findLast(({ above, index }) => above === parent && index < end);
}

/** Inserts lines with the indentation and spacing of their neighbours. */
export function insertBlock(file: StateFile, block: string[], { parent, before }: Place): Splice {
  const sibling = before ?? lastUnder(file, parent);
  const indent = sibling ? indentOf(file, sibling) : parent ? indentUnder(file, parent) : "";
  const lines = block.map((line) => line === "" ? line : indent + line);
  const gap = isSpaced(file, sibling) ? [""] : [];
  if (before) {
    const { start } = file.lines[before.index]!;
    return { start, end: start, text: [...lines, ...gap, ""].join(file.eol) };
  }
  const last = sibling ?? parent;
  if (last) return insertAfter(file, file.lines[blockEnd(file, last) - 1], [...gap, ...lines]);
  const section = sectionOf(file, "tasks");
  return fillSection(file, "tasks", lines, section && contentEnd(file, section));
}

/** Whether tasks here have a blank line between them. That lets git merge neighbouring ticks, so it is the default. */
function isSpaced({ tasks, lines, sections }: StateFile, near: FileTask | undefined): boolean {
  const followsItem = ({ index, depth }: FileTask) =>
    depth > 0 || lines[index - 1]!.kind === "item" || lines[index - 1]!.indent > 0;
  const gapAbove = (index: number) => lines[index]!.number > lines[index - 1]!.number + 1;
  const example = near && followsItem(near) ? near : tasks.findLast(followsItem);
  if (example) return gapAbove(example.index);
  return tasks.length === 0 || !sections.some(({ from }) => from === tasks[0]!.index) || gapAbove(tasks[0]!.index);
}
