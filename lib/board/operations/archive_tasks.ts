import { plural } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { recordArchived, wholeBlocks } from "../archive/move.ts";
import { loadBoard } from "../board.ts";
import { type BoardFiles, writeBoard } from "../files.ts";
import { removeTasks } from "../format/task_edits.ts";
import { cutOut } from "../format/task_place.ts";
import { findTask } from "../tasks/find.ts";

/** With `only`, any other task stays, and so do the tasks above it. */
export async function archiveFinished(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  only?: ReadonlySet<string>,
): Promise<{ archived: number; remaining_tasks: number }> {
  const file = files.state();
  // Another worktree is still at work on a task that it has reopened or given a sub-task.
  const inUse = new Set<string | null>(session.unmerged(["task.reopened"]).map(({ data }) => data.id));
  for (const { id, parent } of (await loadBoard(session, files)).tasks) if (!file.byId.has(id)) inUse.add(parent);
  const roots = wholeBlocks(file, ({ id, completed }) => completed && !inUse.has(id) && (only?.has(id) ?? true));
  const blocks = cutOut(file, roots);
  // An event for each: the ledger decides when to save a snapshot by the number of lines that it had to read.
  for (const block of blocks) recordArchived(session, transaction, block);
  files.edit("state", ...removeTasks(file, roots));
  const archived = blocks.reduce((count, { ids }) => count + ids.length, 0);
  return { archived, remaining_tasks: file.tasks.length - archived };
}

export const archiveTasks = defineOperation({
  name: "task archive",
  summary: "Move the finished and dropped tasks out of state.md; they stay searchable",
  effect: "write",
  input: {
    task_ids: field.optional(
      field.list(field.id("Archive only this task; name its sub-tasks too")),
    ),
  },
  cli: { positional: ["task_ids"], example: "cockpit task archive" },
  run: ({ task_ids }, session) =>
    writeBoard(session, async (files, transaction) => {
      const board = await loadBoard(session, files);
      const only = task_ids && new Set(task_ids.map((typed) => findTask(board, typed).id));
      return archiveFinished(session, files, transaction, only);
    }),
  render: ({ archived, remaining_tasks }) =>
    archived === 0
      ? "There is no finished task to archive."
      : `Archived ${plural(archived, "task")}; ${remaining_tasks} left on the board. ` +
        "`cockpit task list --archived` lists them, and `cockpit task restore ID` puts one back.",
});
