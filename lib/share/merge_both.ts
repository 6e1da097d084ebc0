// A sync has nobody to ask, so where both sides changed the same text, both versions are kept.

import { basename } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { splitConflicts } from "../markdown/conflict_markers.ts";
import type { Three } from "../markdown/merge_tree.ts";
import { mergeFile } from "../merge/merge_file.ts";
import { mergeThread } from "../threads/merge.ts";
import { kindOfFile } from "./branch_files.ts";

const CONFLICT = /^<<<<<<< ours(\r?\n)((?:.*\r?\n)*?)=======\r?\n((?:.*\r?\n)*?)>>>>>>> theirs\r?\n?/gm;
/** A task's line or an ADR's heading. Two of them with one id would be read as one. */
const RECORD_LINE = /^([ \t]*)(?:#+|(?:[-*+]|\d+[.)]) \[.\]) +(.*)/;

/**
 * Merges two versions of a file of the board, given by its path in the branch. `settled` is the one that others have
 * seen, so its wording and its ADR numbers stand. With an empty base, nothing counts as deleted.
 */
export function mergeBoth(path: string, [base, settled, other]: Three<string>): string {
  if (settled === "" || other === "") return settled || other;
  if (kindOfFile(path) === "thread") return mergeThread(base, other, settled, { keepAll: true }).text;
  const merged = mergeFile(`.context/${basename(path)}`, [base, settled, other], { keepDeleted: base === "" });
  if (merged.conflicts.length === 0) return merged.text;
  return merged.text.replace(CONFLICT, (_all, eol: string, first: string, second: string) => {
    const [, indent, wording] = RECORD_LINE.exec(second) ?? [];
    if (wording === undefined || !RECORD_LINE.test(first)) return first + second;
    const note = `> Edited at the same time to: ${wording.replace(/\s*<!--.*?-->/g, "").trim()}`;
    return `${first}${first.startsWith("#") ? "" : `${indent}  `}${note}${eol}`;
  });
}

/** A file that someone broke in one place must not make the board unreadable in every clone. */
export function requireReadable(name: string, text: string): void {
  if (splitConflicts(text) === undefined) return;
  throw new CockpitError("damaged", `${name} has conflict markers`, "Edit it there, and keep the text that you want");
}
