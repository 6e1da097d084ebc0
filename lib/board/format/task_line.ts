import { escapeInline, unescapeInline } from "../../markdown/escape.ts";

/** What one task's line says. */
export interface TaskLine {
  /** From the bullet to the last visible character. */
  source: string;
  marker: string;
  completed: boolean;
  contentAt: number;
  text: string;
  inlineId: string | undefined;
  after: string[];
  priority: number | null;
  /** The id that its text gives it, once that has been needed. */
  contentId?: string;
}

export interface TaskFields {
  id: string;
  text: string;
  completed: boolean;
  after: string[];
  /** Lower comes first. */
  priority: number | null;
}

// `[x](…)` is a link, not a box.
const START = /^([-*+]|\d{1,9}[.)])\s*\[([ xX\u00a0\u3000]?)\](?![(:[])\s*/;
// A comment right after a backtick is an example in a code span.
const COMMENT = /(?<!`)<!--(?:(?!<!--).)*?-->/gs;
const ID_COMMENT = /^<!--\s*id:\s*([\p{L}\p{N}_-]+)\s*-->$/u;
const ORDER_COMMENT = /^<!--\s*(?:after|priority):/;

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
    after: [],
    priority: null,
  };
  const words = source.slice(line.contentAt).replace(COMMENT, (comment) => {
    line.inlineId ??= ID_COMMENT.exec(comment)?.[1];
    if (!ORDER_COMMENT.test(comment)) return "";
    const body = comment.slice(4, -3);
    line.after.push(...(/after:(.*?)(priority:|$)/s.exec(body)?.[1]?.split(/[\s,，]+/).filter(Boolean) ?? []));
    const priority = /priority:\s*(\d+)/.exec(body)?.[1];
    if (priority) line.priority = Number(priority);
    return "";
  });
  line.text = unescapeInline(words.trim());
  return line.text === "" && !line.inlineId ? undefined : line;
}

function orderComment({ after, priority }: TaskFields): string {
  const parts = [after.length > 0 && `after:${after.join(",")}`, priority !== null && `priority:${priority}`].filter(
    Boolean,
  );
  return parts.length > 0 ? ` <!-- ${parts.join(" ")} -->` : "";
}

export function newTaskLine(marker: string, task: TaskFields): string {
  return `${marker} [${task.completed ? "x" : " "}] ${escapeInline(task.text)} <!-- id:${task.id} -->${
    orderComment(task)
  }`;
}

/** The line with only what differs rewritten, and its id written in. */
export function editedTaskLine(line: TaskLine, task: TaskFields): string {
  let start = line.source.slice(0, line.contentAt);
  let content = line.source.slice(line.contentAt);
  if (task.completed !== line.completed) start = start.replace(/\[.?\]/, task.completed ? "[x]" : "[ ]");
  if (task.text !== line.text) {
    content = [escapeInline(task.text), ...content.match(COMMENT) ?? []].join(" ");
    if (start.endsWith("]")) start += " ";
  }
  const idComment = `<!-- id:${task.id} -->`;
  if (line.inlineId === undefined) content += ` ${idComment}`;
  else if (line.inlineId !== task.id) {
    content = content.replace(COMMENT, (comment) => ID_COMMENT.test(comment) ? idComment : comment);
  }
  if (task.priority !== line.priority || task.after.join() !== line.after.join()) {
    const old = (content.match(COMMENT) ?? []).filter((comment) => ORDER_COMMENT.test(comment));
    content = old.reduce((rest, comment) => rest.replace(` ${comment}`, "").replace(comment, ""), content) +
      orderComment(task);
  }
  return start + content;
}
