// A plan as people and agents write one: a Markdown list, in which every item is a task.

import { CockpitError } from "../../base/errors.ts";
import { LINE_CHARS_MAX, TASK_DEPTH_MAX } from "../../base/limits.ts";
import { wordsOf } from "../../markdown/field.ts";
import { type Document, type Line, scan, textOf } from "../../markdown/scan.ts";
import { type Criterion, proseOf, withoutCriterionMark } from "./task_body.ts";
import { fieldsOfLine, hasBox, parseTaskLine, type TaskFields, type TaskLine } from "./task_line.ts";
import { tooDeep } from "./task_list.ts";

export interface OutlineTask extends Omit<TaskFields, "id"> {
  /** What `after:` calls it elsewhere in the outline. */
  name: string | undefined;
  lineNumber: number;
  parent: OutlineTask | undefined;
  /** The item before it in a numbered list. */
  follows: OutlineTask | undefined;
  notes: string;
  criteria: Criterion[];
}

export interface Outline {
  tasks: OutlineTask[];
  /** The numbers of the lines that belong to no item, such as headings. */
  leftOut: number[];
}

/** A line with those that are indented under it. */
type Node = { line: Line; children: Node[] };

const CRITERIA_HEADING = /^[*_]*(acceptance( criteria)?|criteria|验收(标准)?)[*_]*([:：][*_]*)?$/i;

/** A label or an assignee at the end of an item. `#12` is an issue's number, and `@scope/name` a package. */
function trailingTag(text: string): RegExpExecArray | null {
  return /(?<!\s)\s+(?:#(\p{L}[\p{L}\p{N}_:/.-]{0,99})|@([\p{L}\p{N}][\p{L}\p{N}_-]{0,99}))$/u.exec(text);
}

export function parseOutline(text: string, path: string): Outline {
  const document = scan(text, path);
  const outline: Outline = { tasks: [], leftOut: [] };
  const roots = nest(document, path);
  for (const { line } of roots) if (line.kind !== "item") outline.leftOut.push(line.number);

  function readList(nodes: readonly Node[], parent: OutlineTask | undefined): void {
    let previous: OutlineTask | undefined;
    for (const node of nodes) {
      const item = node.line.kind === "item" ? readItem(document, node.line) : undefined;
      if (!item) {
        // A heading starts a new list.
        if (node.line.kind === "heading") previous = undefined;
        if (node.line.kind === "item") readList(node.children, parent);
        continue;
      }
      const task = taskOf(item, node.line, path);
      const isNumbered = /^\d/.test(item.marker);
      Object.assign(task, { parent, follows: isNumbered ? previous : undefined });
      previous = isNumbered ? task : undefined;
      outline.tasks.push(task);
      readList(readBody(document, node.children, task), task);
    }
  }

  readList(roots, undefined);
  return outline;
}

function nest({ lines }: Document, path: string): Node[] {
  const roots: Node[] = [];
  const open: Node[] = [];
  for (const line of lines) {
    // One stray space does not nest an item.
    const slack = line.kind === "item" ? 1 : 0;
    while (open.length > 0 && line.indent <= open.at(-1)!.line.indent + slack) open.pop();
    if (open.length > TASK_DEPTH_MAX) throw tooDeep(`${path}:${line.number}`);
    const node = { line, children: [] };
    (open.at(-1)?.children ?? roots).push(node);
    if (line.kind === "item") open.push(node);
  }
  return roots;
}

/** The box is optional here. Undefined for an empty item. */
function readItem(document: Document, line: Line): TaskLine | undefined {
  const source = textOf(document, line);
  return parseTaskLine(hasBox(source) ? source : source.replace(/^([-*+]|\d+[.)])/, "$1 [ ] "));
}

function taskOf(item: TaskLine, line: Line, path: string): OutlineTask {
  const { id: _, ...fields } = fieldsOfLine(item, "");
  if ([...fields.text].length > LINE_CHARS_MAX) {
    const message = `${path}:${line.number} is longer than ${LINE_CHARS_MAX} characters`;
    throw new CockpitError("refused", message, "Indent the detail under the item, where it becomes its notes");
  }
  if (withoutCriterionMark(fields.text) !== undefined) {
    throw new CockpitError("refused", `${path}:${line.number} is a criterion of no task`, "Indent it under its task");
  }
  for (let tag = trailingTag(fields.text); tag; tag = trailingTag(fields.text)) {
    const [, label, assignee] = tag;
    if (assignee && fields.assignee) break;
    if (label) fields.labels = [label, ...fields.labels];
    else fields.assignee = assignee!;
    fields.text = fields.text.slice(0, tag.index);
  }
  const place = { name: item.inlineId, lineNumber: line.number, parent: undefined, follows: undefined };
  return { ...fields, ...place, notes: "", criteria: [] };
}

/** Gives a task the notes and criteria under it. What is left are its sub-tasks. */
function readBody(document: Document, nodes: readonly Node[], task: OutlineTask): Node[] {
  const subTasks: Node[] = [];
  const paragraphs: Line[][] = [[]];
  // Set by a line that says "Acceptance criteria:" and is no item itself, for the items that follow it.
  let isCriteriaList = false;
  for (const node of nodes) {
    const { line, children } = node;
    const isHeading = line.kind !== "hidden" && CRITERIA_HEADING.test(wordsOf(document, line).value);
    if (line.kind !== "item") {
      isCriteriaList = isHeading;
      if (!isHeading) paragraphs.at(-1)!.push(line);
      else paragraphs.push([]);
      continue;
    }
    paragraphs.push([]);
    const isMarked = withoutCriterionMark(readItem(document, line)?.text ?? "") !== undefined;
    if (isHeading && children.length > 0) {
      task.criteria.push(...children.flatMap((child) => criteriaOf(document, child)));
    } else if (isMarked || isCriteriaList) task.criteria.push(...criteriaOf(document, node));
    else subTasks.push(node);
  }
  task.notes = paragraphs.map((lines) => proseOf(document, lines)).filter(Boolean).join("\n");
  return subTasks;
}

/** The criterion on a line, with its wrapped lines, and those in a list under it. */
function criteriaOf(document: Document, { line, children }: Node): Criterion[] {
  const item = line.kind === "item" ? readItem(document, line) : { text: textOf(document, line), completed: false };
  const wrapped = children.filter((child) => child.line.kind !== "item").map((child) => textOf(document, child.line));
  const nested = children.filter((child) => child.line.kind === "item").flatMap((child) => criteriaOf(document, child));
  if (!item) return nested;
  const text = [withoutCriterionMark(item.text) ?? item.text, ...wrapped].join(" ");
  return [{ text, done: item.completed }, ...nested];
}
