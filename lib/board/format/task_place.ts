// Where a task was when it was taken out of the file, and putting it back there.

import { contentEnd, titleOf } from "../../markdown/sections.ts";
import { insertAfter, type Splice } from "../../markdown/splice.ts";
import type { StateFile } from "./state_file.ts";
import { blockOf, insertBlock } from "./task_edits.ts";
import type { FileTask } from "./task_list.ts";

/** A task with all that is under it, and its place. */
export interface CutBlock {
  id: string;
  text: string;
  /** Its own, then those of its sub-tasks. */
  ids: string[];
  lines: string[];
  parent: string | null;
  /** The task that followed it. */
  before: string | null;
  /** The title of the heading that it was under. */
  heading?: string;
}

/** For each task, the title of the nearest heading above it. */
function headingsOf(file: StateFile): Map<FileTask, string> {
  const headings = new Map<FileTask, string>();
  let title = "";
  let index = 0;
  for (const task of file.tasks) {
    for (; index < task.index; index++) {
      const line = file.lines[index]!;
      if (line.kind === "heading") title = titleOf(file, line);
    }
    headings.set(task, title);
  }
  return headings;
}

export function cutOut(file: StateFile, roots: readonly FileTask[]): CutBlock[] {
  const headings = headingsOf(file);
  const positions = new Map(file.tasks.map((task, position) => [task, position]));
  return roots.map((task) => {
    const start = positions.get(task)!;
    let end = start + 1;
    while (end < file.tasks.length && file.tasks[end]!.depth > task.depth) end++;
    const next = file.tasks[end];
    return {
      id: task.id,
      text: task.text,
      ids: file.tasks.slice(start, end).map(({ id }) => id),
      lines: blockOf(file, task),
      parent: task.above?.id ?? null,
      before: next && next.above === task.above ? next.id : null,
      heading: headings.get(task),
    };
  });
}

/** Under its parent or else its heading, and there before the same task if that has not moved away. */
export function putBack(file: StateFile, { lines, heading, ...place }: CutBlock): Splice {
  const parent = file.byId.get(place.parent ?? "");
  const headings = headingsOf(file);
  const isUnderHeading = (task: FileTask): boolean => heading === undefined || headings.get(task) === heading;
  const siblings = file.tasks.filter((task) => task.above === parent && (parent || isUnderHeading(task)));
  const before = siblings.find(({ id }) => id === place.before);
  if (before || parent || heading === undefined) return insertBlock(file, lines, { parent, before });
  if (siblings.length > 0) return insertBlock(file, lines, { behind: siblings.at(-1) });
  return underEmptyHeading(file, heading, lines) ?? insertBlock(file, lines, {});
}

/** Undefined if no task section has that heading any more. */
function underEmptyHeading(file: StateFile, title: string, block: readonly string[]): Splice | undefined {
  for (const section of file.sections.filter(({ kind }) => kind === "tasks")) {
    for (let index = file.lines.indexOf(section.heading); index < section.to; index++) {
      const line = file.lines[index]!;
      if (line.kind !== "heading" || titleOf(file, line) !== title) continue;
      const end = contentEnd(file, { ...section, from: index + 1 });
      return insertAfter(file, file.lines[end - 1], ["", ...block]);
    }
  }
}
