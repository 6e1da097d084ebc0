import { CockpitError } from "../../base/errors.ts";
import { lineEndOf } from "../../base/text.ts";

/** One reversible edit of one of the user's files. Empty text means a file that does not exist. */
export interface Wiring {
  /** Relative to the workspace, or absolute for a git hook. */
  path: string;
  /** What the edit is for, in a few words. */
  purpose: string;
  /** Changes nothing when the edit is already there. */
  add(text: string): string;
  remove(text: string): string;
  executable?: boolean;
}

/** The reason to leave a file exactly as it is. */
export function leaveAlone(reason: string, hint = "Fix that, then run `cockpit init` again"): CockpitError {
  return new CockpitError("damaged", reason, hint);
}

export function splice(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** Adds lines after a blank one. A missing final line end stays missing, so that `cutParagraph` can undo this exactly. */
export function appendParagraph(text: string, lines: string[]): string {
  const eol = lineEndOf(text);
  const paragraph = lines.join(eol);
  if (text === "") return paragraph + eol;
  return text.endsWith("\n") ? text + eol + paragraph + eol : text + eol + eol + paragraph;
}

/** Cuts whole lines, from `start` to the line end at `end`, with the blank line that set them apart. */
export function cutParagraph(text: string, start: number, end: number): string {
  const before = text.slice(0, start);
  if (end === text.length) return before.replace(/(\r?\n){1,2}$/, "");
  const after = text.slice(end).replace(/^\r?\n/, "");
  if (before === "") return after.replace(/^\r?\n/, "");
  // Otherwise the blank lines before and after the paragraph would both stay.
  const isBlankAfter = /^(\r?\n|$)/.test(after);
  return (isBlankAfter ? before.replace(/(?<=^|\n)\r?\n$/, "") : before) + after;
}
