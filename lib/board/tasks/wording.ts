// A task as text, for `task list`, `show` and the reply to a take.

import { splitLines } from "../../markdown/escape.ts";
import type { BoardTask } from "../board_state.ts";
import type { AddedNote } from "../format/task_body.ts";
import { boxOf } from "../format/task_line.ts";
import { criteriaLines, type JudgedCriterion } from "./criteria.ts";
import type { TaskView } from "./views.ts";

export function taskLine(task: TaskView, indent = true): string {
  const met = task.criteria.filter(({ done }) => done).length;
  // Another branch's ticks arrive only with its merge. Until then, a count would suggest that it skipped the criteria.
  const isDoneElsewhere = task.completed && task.unmerged !== null;
  const marks = [
    task.dropped !== null && `dropped${task.dropped && `: ${task.dropped}`}`,
    task.priority !== null && `priority ${task.priority}`,
    task.labels.length > 0 && `labels: ${task.labels.join(", ")}`,
    task.assignee && `for ${task.assignee}`,
    task.criteria.length > 0 && !isDoneElsewhere && `${met} of ${task.criteria.length} criteria met`,
    task.holder && `held by ${task.holder}${task.branch ? ` on ${task.branch}` : ""}`,
    task.waiting.length > 0 &&
    `waits for ${task.waiting.slice(0, 3).join(", ")}${task.waiting.length > 3 ? ", …" : ""}`,
    task.unmerged && `unmerged, from ${task.unmerged}`,
    task.unproven && "unproven",
    task.proof && (task.proof === "valid" ? "proof valid" : "proof stale: needs a recheck"),
    task.archived && "archived",
    task.deleted && `deleted by ${task.deleted.actor ?? "hand"}`,
  ].filter(Boolean);
  const box = task.dropped === null ? boxOf(task.completed) : "[-]";
  const line = `${box} ${task.id}  ${task.text}${marks.length > 0 ? `  (${marks.join("; ")})` : ""}`;
  return indent ? "  ".repeat(task.depth) + line : line;
}

type Body = {
  notes?: string;
  unmerged_notes?: BoardTask["unmerged_notes"];
  criteria?: readonly JudgedCriterion[];
  added_notes?: readonly Omit<AddedNote, "id">[];
};

function indented(text: string): string[] {
  return splitLines(text).map((line) => `  ${line}`);
}

export function bodyText({ notes, unmerged_notes = [], criteria = [], added_notes = [] }: Body): string[] {
  return [
    ...notes ? [notes] : [],
    ...unmerged_notes.flatMap(({ branch, notes }) => [`Notes as rewritten on ${branch}:`, ...indented(notes)]),
    ...criteria.length > 0 ? ["Acceptance criteria:", ...criteriaLines(criteria)] : [],
    ...added_notes.flatMap(({ author, timestamp, body }) => [
      `Note from ${author}${timestamp && `, ${timestamp}`}:`,
      ...indented(body),
    ]),
  ];
}
