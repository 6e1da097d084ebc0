import { isAscii } from "../../base/text.ts";
import { escapeInline, unescapeInline } from "../../markdown/escape.ts";
import {
  type CommentField,
  type CommentFields,
  commentFieldsOf,
  FIELD_GROUPS,
  NO_FIELDS,
  readComment,
  writeComments,
} from "./task_comments.ts";

/** What one task's line says. */
export interface TaskLine extends CommentFields {
  /** From the bullet to the last visible character. */
  source: string;
  marker: string;
  completed: boolean;
  /** Where in `source` the words after the box start. */
  contentAt: number;
  text: string;
  inlineId: string | undefined;
  /** The id that its text gives it, once that has been needed. */
  contentId?: string;
}

export interface TaskFields extends CommentFields {
  id: string;
  text: string;
  /** Its box is ticked: it is done, or else `dropped` says why it never will be. */
  completed: boolean;
}

// `[x](…)` is a link, not a box.
const START = /^([-*+]|\d{1,9}[.)])\s*\[([ xX\u00a0\u3000]?)\](?![(:[])\s*/;
// A comment right after a backtick is an example in a code span.
const COMMENT = /(?<!`)<!--(?:(?!<!--).)*?-->/gs;
const STRUCK_OUT = /^~~(.*)~~$/s;

function idIn(comment: string): string | undefined {
  const pattern = isAscii(comment) ? /^<!--\s*id:\s*([\w-]+)\s*-->$/ : /^<!--\s*id:\s*([\p{L}\p{N}_-]+)\s*-->$/u;
  return pattern.exec(comment)?.[1];
}

export function hasBox(source: string): boolean {
  return START.test(source);
}

export function parseTaskLine(source: string): TaskLine | undefined {
  const start = START.exec(source);
  if (!start) return undefined;
  const line: TaskLine = {
    source,
    marker: start[1]!,
    completed: /x/i.test(start[2]!),
    contentAt: start[0].length,
    text: "",
    inlineId: undefined,
    after: NO_FIELDS.after,
    priority: null,
    labels: NO_FIELDS.labels,
    assignee: null,
    pull_request: null,
    old_id: null,
    dropped: null,
  };
  const words = source.slice(line.contentAt).replace(COMMENT, (comment) => {
    const id = idIn(comment);
    if (id === undefined) readComment(comment, line);
    line.inlineId ??= id;
    return "";
  }).trim();
  line.text = unescapeInline(line.dropped === null ? words : words.replace(STRUCK_OUT, "$1"));
  return line.text === "" && !line.inlineId ? undefined : line;
}

/** Unticking a dropped task by hand reopens it, although the reason is still on its line. */
export function reasonDropped({ completed, dropped }: TaskLine): string | null {
  return completed ? dropped : null;
}

export function fieldsOfLine(line: TaskLine, id: string): TaskFields {
  return { id, text: line.text, completed: line.completed, ...commentFieldsOf(line), dropped: reasonDropped(line) };
}

/** Whether two versions of a task would have the same line. */
export function haveSameFields(a: TaskFields, b: TaskFields): boolean {
  const gist = (task: TaskFields): string => JSON.stringify([task.text, task.completed, commentFieldsOf(task)]);
  return gist(a) === gist(b);
}

/** A dropped task is struck out, so that it does not look done where comments are not shown. */
function wordsOf({ text, dropped }: TaskFields): string {
  return dropped === null ? escapeInline(text) : `~~${escapeInline(text)}~~`;
}

export function newTaskLine(marker: string, task: TaskFields): string {
  return `${marker} ${boxOf(task.completed)} ${wordsOf(task)} <!-- id:${task.id} -->${writeComments(task)}`;
}

export function boxOf(isTicked: boolean): string {
  return isTicked ? "[x]" : "[ ]";
}

/** The line with only what differs rewritten, and its id written in. */
export function editedTaskLine(line: TaskLine, task: TaskFields): string {
  let start = line.source.slice(0, line.contentAt);
  let content = line.source.slice(line.contentAt);
  if (task.completed !== line.completed) start = start.replace(/\[.?\]/, boxOf(task.completed));
  if (task.text !== line.text || (task.dropped === null) !== (line.dropped === null)) {
    content = [wordsOf(task), ...content.match(COMMENT) ?? []].join(" ");
    if (start.endsWith("]")) start += " ";
  }
  const idComment = `<!-- id:${task.id} -->`;
  if (line.inlineId === undefined) content += ` ${idComment}`;
  else if (line.inlineId !== task.id) {
    content = content.replace(COMMENT, (comment) => idIn(comment) === undefined ? comment : idComment);
  }
  return start + withFieldComments(content, line, task);
}

/** Rewrites the comments that hold a changed field, and leaves the others as they were typed. */
function withFieldComments(content: string, before: CommentFields, after: CommentFields): string {
  const differs = (name: CommentField): boolean => JSON.stringify(before[name]) !== JSON.stringify(after[name]);
  const changed = FIELD_GROUPS.filter((group) => group.some(differs)).flat();
  if (changed.length === 0) return content;
  const kept: CommentField[] = [];
  for (const comment of content.match(COMMENT) ?? []) {
    const names = readComment(comment, { ...NO_FIELDS });
    if (!names.some((name) => changed.includes(name))) kept.push(...names);
    else content = content.replace(` ${comment}`, "").replace(comment, "");
  }
  return content + writeComments(after, kept);
}
