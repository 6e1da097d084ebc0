import type { Transaction } from "../../core/transaction.ts";
import { updatedFields } from "../board_state.ts";
import type { TaskUpdate } from "../events.ts";
import type { BoardFiles } from "../files.ts";
import { addNotes, changeCriteria } from "../format/body_edits.ts";
import type { AddedNote, Criterion } from "../format/task_body.ts";
import { changeTask } from "../format/task_edits.ts";
import { fingerprintOfChange } from "../hand_changes.ts";
import { handEditsOfSiblings } from "../sibling_files.ts";
import { criteriaTexts, type Task, taskInFile } from "../task.ts";

type Shown = Pick<Task, "id" | "labels" | "criteria">;

/**
 * Sets the labels, assignee, pull request or criteria of a task that is in this worktree's file. `shown` is the task
 * with what siblings have added to it.
 */
export function updateTaskFields(files: BoardFiles, transaction: Transaction, shown: Shown, update: TaskUpdate): void {
  const { id } = shown;
  const file = files.state();
  const task = file.byId.get(id)!;
  const { criteria, ...fields } = updatedFields(taskInFile(file, task), update);
  files.edit("state", changeTask(file, task, fields), ...changeCriteria(file, task, criteria));
  const known = {
    labels: update.labels && knownItems(task.labels, shown.labels, update.labels),
    criteria: update.criteria && knownItems(criteriaTexts(task), criteriaTexts(shown), update.criteria),
  };
  const over = handEditsOfSiblings(files.workspace).flatMap(({ changes }) => changes)
    .filter((change) => change.id === id && change.field in update).map(fingerprintOfChange);
  const extras = { ...(known.labels ?? known.criteria) && { known }, ...over.length > 0 && { over } };
  transaction.record("task.updated", { id, text: task.text, ...update, ...extras });
}

/** A wanted item that the file or the shown task lacks is left out, so that it counts as added everywhere. */
function knownItems(inFile: string[], shown: string[], wanted: string[]): string[] {
  const isAdded = (item: string): boolean => wanted.includes(item) && !(inFile.includes(item) && shown.includes(item));
  return [...new Set([...inFile, ...shown])].filter((item) => !isAdded(item));
}

/** Adds a signed note to a task that is in this worktree's file. */
export function appendNote(files: BoardFiles, transaction: Transaction, id: string, note: AddedNote): void {
  const file = files.state();
  const task = file.byId.get(id)!;
  files.edit("state", changeTask(file, task, {}), ...addNotes(file, task, [note]));
  transaction.record("task.noted", { id, text: task.text, note });
}

/** Sets the ticks of a task that is in this worktree's file. `criteria` may hold some that a sibling added. */
export function writeCriteria(
  files: BoardFiles,
  transaction: Transaction,
  id: string,
  criteria: readonly Criterion[],
): void {
  const before = files.state().byId.get(id)!;
  const texts = criteriaTexts({ criteria });
  if (criteriaTexts(before).join("\n") !== texts.join("\n")) {
    updateTaskFields(files, transaction, before, { criteria: texts });
  }
  const task = files.state().byId.get(id)!;
  const changed = criteria.filter(({ text, done }) =>
    task.criteria.some((old) => old.text === text && old.done !== done)
  );
  if (changed.length === 0) return;
  files.edit("state", changeTask(files.state(), task, {}), ...changeCriteria(files.state(), task, criteria));
  for (const [done, group] of Map.groupBy(changed, ({ done }) => done)) {
    transaction.record("task.ticked", { id, text: task.text, criteria: criteriaTexts({ criteria: group }), done });
  }
}
