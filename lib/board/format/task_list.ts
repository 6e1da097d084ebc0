import { CockpitError } from "../../base/errors.ts";
import { hashText } from "../../base/hash.ts";
import { TASK_DEPTH_MAX } from "../../base/limits.ts";
import { type Document, textOf } from "../../markdown/scan.ts";
import { itemEnd, type Section } from "../../markdown/sections.ts";
import {
  type AddedNote,
  type Criterion,
  proseOf,
  readAddedNote,
  readCriterion,
  type Span,
  type TaskBody,
} from "./task_body.ts";
import { parseTaskLine, reasonDropped, type TaskFields, type TaskLine } from "./task_line.ts";

/** A task as the file has it. */
export interface FileTask extends TaskFields {
  above: FileTask | undefined;
  depth: number;
  /** Its line's index in the document. */
  index: number;
  line: TaskLine;
  criteria: (Criterion & Span)[];
  added_notes: (AddedNote & Span)[];
}

/** What finding tasks needs to know of state.md. */
interface Layout extends Document {
  path: string;
  sections: Section[];
}

export interface TaskIndex {
  /** In file order. */
  tasks: FileTask[];
  byId: Map<string, FileTask>;
}

export function readTasks(file: Layout, previous?: TaskIndex): TaskIndex {
  const tasks: FileTask[] = [];
  const read = lineReader(previous?.tasks ?? []);
  for (const { kind, from, to } of file.sections) {
    if (kind !== "tasks") continue;
    // The innermost task that the current line is indented under.
    let open: FileTask | undefined;
    for (let index = from; index < to; index++) {
      const place = file.lines[index]!;
      // One stray space does not nest an item.
      const slack = place.kind === "item" ? 1 : 0;
      while (open && place.indent <= file.lines[open.index]!.indent + slack) open = open.above;
      if (place.kind !== "item") continue;
      const line = read(textOf(file, place));
      if (!line) {
        const note = open && readAddedNote(file, index);
        if (note) open?.added_notes.push(note);
        continue;
      }
      const criterion = open && readCriterion(file, index, line);
      if (criterion) {
        open?.criteria.push(criterion);
        continue;
      }
      if (open && open.depth + 1 >= TASK_DEPTH_MAX) throw tooDeep(`${file.path}:${place.number}`);
      open = fileTaskOf(line, open, index);
      tasks.push(open);
    }
  }
  return { tasks, byId: assignIds(tasks) };
}

/** One literal, because spreading or assigning fields makes a long board several times slower to read. */
function fileTaskOf(line: TaskLine, above: FileTask | undefined, index: number): FileTask {
  const { text, completed, after, priority, labels, assignee, pull_request, old_id } = line;
  return {
    id: "",
    text,
    completed,
    after,
    priority,
    labels,
    assignee,
    pull_request,
    old_id,
    dropped: reasonDropped(line),
    above,
    depth: above ? above.depth + 1 : 0,
    index,
    line,
    criteria: [],
    added_notes: [],
  };
}

export function tooDeep(what: string): CockpitError {
  return new CockpitError("too_large", `${what} is nested more than ${TASK_DEPTH_MAX} levels deep`, "Flatten the list");
}

/** An edit leaves most lines as they were and in the same order, so look for each near the last one found. */
function lineReader(known: readonly FileTask[]): (source: string) => TaskLine | undefined {
  let next = 0;
  return (source) => {
    for (let at = next; at < next + 8 && at < known.length; at++) {
      if (known[at]!.line.source !== source) continue;
      next = at + 1;
      return known[at]!.line;
    }
    // A slice keeps its whole string alive. Without a copy, each line would hold the version of the file that added it.
    return parseTaskLine(known.length > 0 ? JSON.parse(JSON.stringify(source)) : source);
  };
}

function idFromText(text: string): string {
  return `task-${hashText(text).slice(0, 8)}`;
}

/** An inline id belongs to the first task that has it. Any other task gets the first free id that its text gives. */
function assignIds(tasks: readonly FileTask[]): Map<string, FileTask> {
  const byId = new Map<string, FileTask>();
  const unnamed: FileTask[] = [];
  for (const task of tasks) {
    const { inlineId } = task.line;
    if (inlineId === undefined || byId.has(inlineId)) {
      unnamed.push(task);
      continue;
    }
    task.id = inlineId;
    byId.set(inlineId, task);
  }
  // For each text's own id, how many numbered variants of it have been tried.
  const variantsTried = new Map<string, number>();
  for (const task of unnamed) {
    task.line.contentId ??= idFromText(task.text.normalize("NFC").replace(/\s+/g, " "));
    const { contentId } = task.line;
    task.id = contentId;
    while (byId.has(task.id)) {
      const variant = (variantsTried.get(contentId) ?? 0) + 1;
      variantsTried.set(contentId, variant);
      task.id = idFromText(`${contentId}:${variant}`);
    }
    byId.set(task.id, task);
  }
  return byId;
}

/** The index after a task and all that is indented under it. */
export function blockEnd(file: Layout, { index }: FileTask): number {
  return itemEnd(file, index, file.sections.find(({ from, to }) => from <= index && index < to)!.to);
}

/** A task and its sub-tasks at every depth. */
export function subtreeOf(file: Layout & TaskIndex, task: FileTask): FileTask[] {
  const end = blockEnd(file, task);
  return file.tasks.filter(({ index }) => index >= task.index && index < end);
}

/** Where a task's notes are: the lines under it, up to its first sub-task, less its criteria and added notes. */
export function notesSpans(file: Layout, task: FileTask): Span[] {
  const others = new Map([...task.criteria, ...task.added_notes].map(({ index, end }) => [index, end]));
  const spans: Span[] = [];
  const end = blockEnd(file, task);
  let index = task.index + 1;
  while (index < end) {
    if (others.has(index)) {
      index = others.get(index)!;
      continue;
    }
    if (file.lines[index]!.kind === "item" && parseTaskLine(textOf(file, file.lines[index]!))) break;
    if (spans.at(-1)?.end !== index) spans.push({ index, end: index });
    index++;
    spans.at(-1)!.end = index;
  }
  return spans;
}

export function notesOf(file: Layout, task: FileTask): string {
  // Most tasks have nothing under them, and the board asks for the notes of all.
  if ((file.lines[task.index + 1]?.indent ?? 0) <= file.lines[task.index]!.indent) return "";
  return notesSpans(file, task).map(({ index, end }) => proseOf(file, file.lines.slice(index, end))).join("\n");
}

export function bodyOf(file: Layout, task: FileTask): TaskBody {
  return {
    notes: notesOf(file, task),
    criteria: task.criteria.map(({ text, done }) => ({ text, done })),
    added_notes: task.added_notes.map(({ id, author, timestamp, body }) => ({ id, author, timestamp, body })),
  };
}
