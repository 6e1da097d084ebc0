// A sync has nobody to ask, so where both sides changed the same text, both versions are kept.

import { basename } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { parseTaskLine } from "../board/format/task_line.ts";
import { splitConflicts } from "../markdown/conflict_markers.ts";
import type { Three } from "../markdown/three_way.ts";
import { mergeFile } from "../merge/merge_file.ts";
import { mergeThread } from "../threads/merge.ts";
import { kindOfFile } from "./branch_files.ts";

const LONE_HEADING = /^#+ +([^\n]*)$/;

/**
 * Merges two versions of a file of the board, given by its path in the branch. `settled` is the one that others have
 * seen, so its wording and its ADR numbers win. With an empty base, nothing counts as deleted.
 */
export function mergeBoth(path: string, [base, settled, other]: Three<string>): string {
  if (settled === "" || other === "") return settled || other;
  if (kindOfFile(path) === "thread") return mergeThread(base, other, settled, { keepAll: true }).text;
  const options = { keepDeleted: base === "", resolve: keepBoth };
  return mergeFile(`.context/${basename(path)}`, [base, settled, other], options).text;
}

function keepBoth(first: string[], second: string[]): string[] {
  return [...first, ...notesOnRecord(first.join("\n"), second.join("\n")) ?? second];
}

/**
 * Two lines for one task, or two headings for one ADR, would be read as one record. So what the second says becomes
 * notes under the first. Undefined for any other text.
 */
function notesOnRecord(first: string, second: string): string[] | undefined {
  const edited = (wording: string): string => `> Edited at the same time to: ${wording}`;
  const heading = LONE_HEADING.test(first) && LONE_HEADING.exec(second)?.[1];
  if (heading) return [edited(heading.replace(/\s*<!--.*?-->/g, "").trim())];
  const [kept, other] = [first, second].map((lines) => parseTaskLine(lines.trim()));
  if (!kept?.inlineId || kept.inlineId !== other?.inlineId) return undefined;
  const indent = /^\s*/.exec(first)![0] + " ".repeat(kept.marker.length + 1);
  const notes = [];
  if (other.text !== kept.text) notes.push(edited(other.text));
  if (other.assignee !== kept.assignee) notes.push(`> Assigned at the same time to: ${other.assignee ?? "nobody"}`);
  return notes.map((note) => indent + note);
}

/** A file that someone broke in one place must not make the board unreadable in every clone. */
export function requireReadable(name: string, text: string): void {
  if (splitConflicts(text) === undefined) return;
  throw new CockpitError("damaged", `${name} has conflict markers`, "Edit it there, and keep the text that you want");
}
