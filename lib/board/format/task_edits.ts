import { splitLines } from "../../markdown/escape.ts";
import { contentEnd } from "../../markdown/sections.ts";
import { insertAfter, removeLines, type Splice } from "../../markdown/splice.ts";
import { fillSection, sectionOf, type StateFile } from "./state_file.ts";
import { bodyLines, type Span, type TaskBody } from "./task_body.ts";
import { editedTaskLine, newTaskLine, type TaskFields } from "./task_line.ts";
import { blockEnd, type FileTask } from "./task_list.ts";

/** Where a task goes: last under `parent`, or just before or behind a sibling. */
export interface Place {
  parent?: FileTask;
  before?: FileTask;
  behind?: FileTask;
}

export function indentOf(file: StateFile, { index }: { index: number }): string {
  const { start, textStart } = file.lines[index]!;
  return file.text.slice(start, textStart);
}

/** The indentation of what belongs to a task: one step more, in the file's own kind of step. */
export function indentUnder(file: StateFile, task: FileTask): string {
  const nested = file.tasks.find(({ depth }) => depth === 1);
  const step = nested ? indentOf(file, nested).slice(indentOf(file, nested.above!).length) : "";
  const least = " ".repeat(task.line.marker.length + 1);
  return indentOf(file, task) + (step.includes("\t") || step.length >= least.length ? step : least);
}

/** Changes a task's own line, and writes its id in if it has none. */
export function changeTask(file: StateFile, task: FileTask, changes: Partial<TaskFields>): Splice {
  const start = file.lines[task.index]!.textStart;
  return { start, end: start + task.line.source.length, text: editedTaskLine(task.line, { ...task, ...changes }) };
}

export function removeTask(file: StateFile, task: FileTask): Splice {
  return removeLines(file, task.index, blockEnd(file, task));
}

/** Removes tasks, given in file order, of which none is under another. Neighbours go as one, so no gap is left. */
export function removeTasks(file: StateFile, tasks: readonly FileTask[]): Splice[] {
  const spans: Span[] = [];
  for (const task of tasks) {
    if (spans.at(-1)?.end !== task.index) spans.push({ index: task.index, end: task.index });
    spans.at(-1)!.end = blockEnd(file, task);
  }
  return spans.map(({ index, end }) => removeLines(file, index, end));
}

/** A task with all that is under it, as lines without its own indentation. */
export function blockOf(file: StateFile, task: FileTask): string[] {
  const indent = indentOf(file, task);
  const source = file.text.slice(file.lines[task.index]!.start, file.lines[blockEnd(file, task) - 1]!.end);
  return splitLines(source).map((line) => line.startsWith(indent) ? line.slice(indent.length) : line);
}

/** A task that is yet to be written, with its sub-tasks. */
export type TaskTree = TaskFields & TaskBody & { children?: readonly TaskTree[] };

/** Writes new tasks at one place, with their neighbours' bullet and spacing. */
export function insertTasks(file: StateFile, tasks: readonly TaskTree[], place: Place): Splice {
  const sibling = place.before ?? lastUnder(file, place.parent);
  const marker = (sibling ?? place.parent)?.line.marker ?? "-";
  const gap = isSpaced(file, sibling) ? [""] : [];
  const lines: string[] = [];

  function write(trees: readonly TaskTree[], indent: string, firstNumber: number): void {
    for (const [position, task] of trees.entries()) {
      const bullet = marker.replace(/^\d+/, String(firstNumber + position));
      const inner = indent + " ".repeat(bullet.length + 1);
      if (lines.length > 0) lines.push(...gap);
      lines.push(indent + newTaskLine(bullet, task));
      for (const line of bodyLines(task)) lines.push(inner + line);
      write(task.children ?? [], inner, 1);
    }
  }

  // In a numbered list, a task takes the number of the one that it goes before, or the number after the last.
  const offset = place.before ? 0 : 1;
  write(tasks, "", sibling ? parseInt(marker) + offset : 1);
  return insertBlock(file, lines, place);
}

/** The last task directly under `parent`, or at the top level of the first task section. */
function lastUnder(file: StateFile, parent: FileTask | undefined): FileTask | undefined {
  const end = parent ? Infinity : sectionOf(file, "tasks")?.to ?? 0;
  return file.tasks.findLast(({ above, index }) => above === parent && index < end);
}

/** Inserts lines with the indentation and spacing of their neighbours. */
export function insertBlock(file: StateFile, block: string[], { parent, before, behind }: Place): Splice {
  const sibling = before ?? behind ?? lastUnder(file, parent);
  let indent = "";
  if (sibling) indent = indentOf(file, sibling);
  else if (parent) indent = indentUnder(file, parent);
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
  const followsItem = ({ index, depth }: FileTask): boolean =>
    depth > 0 || lines[index - 1]!.kind === "item" || lines[index - 1]!.indent > 0;
  const gapAbove = (index: number): boolean => lines[index]!.number > lines[index - 1]!.number + 1;
  const example = near && followsItem(near) ? near : tasks.findLast(followsItem);
  if (example) return gapAbove(example.index);
  // No two tasks follow each other yet, so go by the gap between the heading and the first task.
  const [first] = tasks;
  return first && sections.some(({ from }) => from === first.index) ? gapAbove(first.index) : true;
}
