import { resolveId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import { type Board, loadBoard } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import type { BoardFiles } from "../files.ts";
import { addTask } from "../format/task_edits.ts";
import type { FileTask } from "../format/task_list.ts";

export function findTask<Task extends { id: string }>(
  { byId }: { byId: ReadonlyMap<string, Task> },
  typed: string,
): Task {
  return byId.get(typed) ?? resolveId(byId.values(), typed, { kind: "Task", listedBy: "task list" });
}

/** The task that `typed` names, here or in a sibling worktree. */
export async function lookUp(session: Session, files: BoardFiles, typed: string): Promise<BoardTask> {
  return findTask(await loadBoard(session, files), typed);
}

/**
 * The task as a line of this worktree's file. One that only a sibling has is copied in first, under the same id, so
 * that the merge finds one task.
 */
export async function inOwnFile(session: Session, files: BoardFiles, id: string): Promise<FileTask> {
  return files.state().byId.get(id) ?? adopt(files, await loadBoard(session, files), id);
}

function adopt(files: BoardFiles, board: Board, id: string): FileTask {
  if (!files.state().byId.has(id)) {
    const task = board.byId.get(id)!;
    const parent = task.parent === null ? undefined : adopt(files, board, task.parent);
    files.edit("state", addTask(files.state(), { ...task, completed: false }, task.notes, { parent }));
  }
  return files.state().byId.get(id)!;
}
