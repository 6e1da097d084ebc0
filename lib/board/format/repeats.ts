// Where git has no merge driver, it can leave one record in two places without seeing a conflict. Such a file is read
// as if the copies were joined, and the next write to it joins them.

import { textOf } from "../../markdown/scan.ts";
import { applySplices, removeLines, type Splice } from "../../markdown/splice.ts";
import { addNotes, changeCriteria, changeNotes, noteFromMerge } from "./body_edits.ts";
import { type DecisionsFile, type FileAdr, parseDecisions } from "./decisions_file.ts";
import { parseState, type StateFile } from "./state_file.ts";
import { splitLabels } from "./task_comments.ts";
import { blockOf, changeTask, insertBlock, removeTask } from "./task_edits.ts";
import type { TaskFields } from "./task_line.ts";
import { bodyOf, type FileTask } from "./task_list.ts";

/** Context Cockpit gives two tasks with one text the same hexadecimal id, so only a random id proves them one. */
const RANDOM_ID = /^task-(?![0-9a-f]{8}$)[0-9a-z]{8}$/;

/** The earlier task of which this one is a copy, if it is one. */
function originalOf({ byId }: StateFile, task: FileTask): FileTask | undefined {
  const { id, text, line: { inlineId } } = task;
  // A task does not get the id on its line if an earlier task has that id.
  if (inlineId === undefined || inlineId === id || !RANDOM_ID.test(inlineId)) return undefined;
  const original = byId.get(inlineId);
  for (let at = task.above; at; at = at.above) if (at === original) return undefined;
  // A line that someone copied and then reworded is a new task.
  return original?.text === text ? original : undefined;
}

/** Gives the original one part that only its copy has under it. None if it has them all. */
function bodyMissingFrom(file: StateFile, original: FileTask, copy: FileTask): Splice[] {
  const [kept, other] = [bodyOf(file, original), bodyOf(file, copy)];
  if (other.notes && !kept.notes) return changeNotes(file, original, other.notes);
  const criteria = other.criteria.filter(({ text }) => !kept.criteria.some((known) => known.text === text));
  if (criteria.length > 0) return changeCriteria(file, original, [...kept.criteria, ...criteria]);
  const rewritten = kept.notes.includes(other.notes) ? [] : [noteFromMerge(original.id, other.notes)];
  return addNotes(file, original, [...other.added_notes, ...rewritten]);
}

/** What either line has. Where both have a value, the original's wins. */
function joinedFields(original: FileTask, copy: FileTask): Partial<TaskFields> {
  const { completed, dropped } = original.completed ? original : copy;
  return {
    completed,
    dropped,
    after: [...new Set([...original.after, ...copy.after])],
    labels: splitLabels([...original.labels, ...copy.labels]),
    priority: original.priority ?? copy.priority,
    assignee: original.assignee ?? copy.assignee,
    pull_request: original.pull_request ?? copy.pull_request,
  };
}

/** One step of joining a copy into its original: its sub-tasks move first, then its body, and then its line goes. */
function nextJoiningStep(file: StateFile): Splice[] | undefined {
  const copy = file.tasks.findLast((task) => originalOf(file, task));
  if (!copy) return undefined;
  const original = originalOf(file, copy)!;
  const child = file.tasks.find(({ above }) => above === copy);
  if (child) return [removeTask(file, child), insertBlock(file, blockOf(file, child), { parent: original })];
  const missing = bodyMissingFrom(file, original, copy);
  if (missing.length > 0) return missing;
  return [removeTask(file, copy), changeTask(file, original, joinedFields(original, copy))];
}

export function withoutRepeatedTasks(file: StateFile): StateFile {
  for (let step = nextJoiningStep(file); step; step = nextJoiningStep(file)) {
    file = parseState(applySplices(file.text, step), file.path, file);
  }
  return file;
}

/** The lines under a record's heading. The numbers of ADRs are left out, since a merge may change them. */
function linesUnderHeading(file: DecisionsFile, { from, to }: FileAdr): string[] {
  return file.lines.slice(from + 1, to).map((line) => textOf(file, line).replace(/ADR-\d+/g, "ADR"));
}

/** A copy that says anything more than its original stays, as a record of its own. */
export function withoutRepeatedAdrs(file: DecisionsFile, path: string): DecisionsFile {
  const originals = new Map<string, FileAdr>();
  const cuts: Splice[] = [];
  for (const adr of file.adrs) {
    const { inlineId, title, decision, from, to } = adr;
    if (!inlineId) continue;
    const original = originals.getOrInsert(JSON.stringify([inlineId, title, decision]), adr);
    if (original === adr) continue;
    const kept = new Set(linesUnderHeading(file, original));
    if (!linesUnderHeading(file, adr).every((line) => kept.has(line))) continue;
    cuts.push(removeLines(file, file.lines[from - 1]?.kind === "rule" ? from - 1 : from, to));
  }
  return cuts.length > 0 ? parseDecisions(applySplices(file.text, cuts), path) : file;
}
