// The fields of a task that are kept in comments on its line, such as `<!-- labels:api,auth assignee:codex -->`.

import { escapeInline, unescapeInline } from "../../markdown/escape.ts";

export interface CommentFields {
  after: string[];
  /** Lower comes first. */
  priority: number | null;
  labels: string[];
  assignee: string | null;
  pull_request: string | null;
  /** Its id in the tracker that it was imported from. */
  old_id: string | null;
  /** Why it will not be done. */
  dropped: string | null;
}

export type CommentField = keyof CommentFields;

export const NO_FIELDS: Readonly<CommentFields> = {
  after: [],
  priority: null,
  labels: [],
  assignee: null,
  pull_request: null,
  old_id: null,
  dropped: null,
};

/** The fields that are written into one comment. */
export const FIELD_GROUPS: readonly CommentField[][] = [
  ["after", "priority"],
  ["labels", "assignee", "pull_request", "old_id"],
  ["dropped"],
];

const KEY_OF: Record<CommentField, string> = {
  after: "after",
  priority: "priority",
  labels: "labels",
  assignee: "assignee",
  pull_request: "pr",
  old_id: "old-id",
  dropped: "dropped",
};

const KEYS = "after|priority|labels?|assignee|pr|old-id|dropped";
/** A key follows a space. After a comma only a numeric priority is one, since `priority:high` is a common label. */
const KEY = new RegExp(String.raw`(?:^|\s|,(?=priority:\s*\d))(${KEYS}):`);
const KEY_IN_VALUE = new RegExp(String.raw`\b((?:${KEYS})\\*):`, "g");
const ESCAPED_KEY = new RegExp(String.raw`\b((?:${KEYS})\\*)\\:`, "g");

/** Labels are separated by commas wherever they are typed. Each counts once, whatever its case. */
export function splitLabels(typed: readonly string[]): string[] {
  const labels = new Map<string, string>();
  for (const label of typed.flatMap((text) => text.split(/[,，]/)).map((text) => text.trim())) {
    if (label !== "") labels.getOrInsert(label.toLowerCase(), label);
  }
  return [...labels.values()];
}

/** Sets on `fields` what the comment says, and gives the names of those fields. None for any other comment. */
export function readComment(comment: string, fields: CommentFields): CommentField[] {
  const [lead, ...parts] = comment.slice("<!--".length, -"-->".length).trim().split(KEY);
  if (lead !== "") return [];
  const found: CommentField[] = [];
  // The parts alternate between a key and its value.
  for (let at = 0; at < parts.length; at += 2) {
    const value = unescapeInline(parts[at + 1]!.trim()).replace(ESCAPED_KEY, "$1:");
    found.push(setField(fields, parts[at]!, value));
  }
  return found;
}

function setField(fields: CommentFields, key: string, value: string): CommentField {
  switch (key) {
    case "after":
      fields.after = [...fields.after, ...value.split(/[\s,，]+/).filter(Boolean)];
      return "after";
    case "priority":
      if (/^\d/.test(value)) fields.priority = parseInt(value);
      return "priority";
    case "assignee":
      fields.assignee = value || null;
      return "assignee";
    case "pr":
      fields.pull_request = value || null;
      return "pull_request";
    case "old-id":
      fields.old_id = value || null;
      return "old_id";
    case "dropped":
      fields.dropped = value;
      return "dropped";
    default:
      fields.labels = splitLabels([...fields.labels, value]);
      return "labels";
  }
}

/** The comments for those fields that are set, each with a space before it. `written` ones are on the line already. */
export function writeComments(fields: CommentFields, written: readonly CommentField[] = []): string {
  let comments = "";
  for (const group of FIELD_GROUPS) {
    const parts = group.filter((name) => !written.includes(name)).flatMap((name) => writeField(name, fields[name]));
    if (parts.length > 0) comments += ` <!-- ${parts.join(" ")} -->`;
  }
  return comments;
}

function writeField(name: CommentField, value: CommentFields[CommentField]): string[] {
  if (value === null || (Array.isArray(value) && value.length === 0)) return [];
  return [`${KEY_OF[name]}:${escapeInline(String(value).replace(KEY_IN_VALUE, "$1\\:"))}`];
}

/** Only the fields of the comments, without the rest of a task. */
export function commentFieldsOf(task: CommentFields): CommentFields {
  const { after, priority, labels, assignee, pull_request, old_id, dropped } = task;
  return { after, priority, labels, assignee, pull_request, old_id, dropped };
}
