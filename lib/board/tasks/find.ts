import { resolveId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import { Transaction } from "../../core/transaction.ts";
import { loadBoard } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import { AWAITED_MERGES } from "../deliveries.ts";
import { BOARD_EVENTS } from "../events.ts";
import type { BoardFiles } from "../files.ts";
import { addTask } from "../format/task_edits.ts";
import type { FileTask } from "../format/task_list.ts";
import { handEditsOfSiblings } from "../sibling_files.ts";

export function findTask<Task extends { id: string }>(
  { byId }: { byId: ReadonlyMap<string, Task> },
  typed: string,
): Task {
  return byId.get(typed) ?? resolveId(byId.values(), typed, { kind: "Task", listedBy: "task list" });
}

/** The task that `typed` names, here or in a sibling worktree. */
export async function lookUp(session: Session, files: BoardFiles, typed: string): Promise<FileTask | BoardTask> {
  // Building the board costs as much as parsing the file, and a write would do it for each new version.
  const isAlone = session.unmerged(BOARD_EVENTS).length === 0 && handEditsOfSiblings(session.workspace).length === 0;
  const own = isAlone ? findTask(files.state(), typed) : undefined;
  const awaitsMerge = own?.completed && session.fold(AWAITED_MERGES).has(own.id);
  return own && !awaitsMerge ? own : findTask(await loadBoard(session, files), typed);
}

/**
 * The task as a line of this worktree's file. One that only a sibling has is copied in first, under the same id, so
 * that the merge finds one task.
 */
export async function inOwnFile(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  id: string,
): Promise<FileTask> {
  const own = files.state().byId.get(id);
  if (own) return own;
  const { text, parent, after, priority, notes } = (await loadBoard(session, files)).byId.get(id)!;
  const above = parent === null ? undefined : await inOwnFile(session, files, transaction, parent);
  const task = { id, text, completed: false, parent, after, priority };
  files.edit("state", addTask(files.state(), task, notes, { parent: above }));
  transaction.record("task.copied", { ...task, notes: notes || undefined });
  return files.state().byId.get(id)!;
}
