import { CockpitError } from "../../base/errors.ts";
import { matchId, resolveId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { archivedIds, archivedTasks, findArchived } from "../archive/archived.ts";
import { type Board, loadBoard } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import { AWAITED_MERGES } from "../deliveries.ts";
import { BOARD_EVENTS } from "../events.ts";
import type { BoardFiles } from "../files.ts";
import { insertTasks } from "../format/task_edits.ts";
import type { FileTask } from "../format/task_list.ts";
import { handEditsOfSiblings } from "../sibling_files.ts";
import { recordOf, type Task, taskInFile } from "../task.ts";

export function findTask<Found extends { id: string }>(
  { byId }: { byId: ReadonlyMap<string, Found> },
  typed: string,
): Found {
  return byId.get(typed) ?? resolveId(byId.values(), typed, { kind: "Task", listedBy: "task list" });
}

/** The task on the board that `typed` names. An archived task's full id is no abbreviation of another's. */
export function matchOnBoard<Found extends { id: string }>(
  session: Session,
  byId: ReadonlyMap<string, Found>,
  typed: string,
): Found | undefined {
  return byId.get(typed) ?? (archivedIds(session).has(typed) ? undefined : matchId(byId.values(), typed));
}

/** As `findTask`, but says so if the task is missing because it was archived. */
export function findOnBoard<Found extends { id: string }>(
  session: Session,
  board: { byId: ReadonlyMap<string, Found> },
  typed: string,
): Found {
  const found = matchOnBoard(session, board.byId, typed);
  const archived = found ? undefined : findArchived(session, typed);
  if (!archived) return found ?? findTask(board, typed);
  const message = `${archived.id} was ${archived.dropped === null ? "finished" : "dropped"} and is archived`;
  throw new CockpitError("refused", message, `To change it, put it back with \`cockpit task restore ${archived.id}\``);
}

/** Those of these tasks that exist, on the board or in the archive. */
export function tasksWithIds(session: Session, { byId }: Board, ids: readonly string[]): Task[] {
  const archived = archivedTasks(session, ids);
  return ids.flatMap((id) => byId.get(id) ?? archived.get(id) ?? []);
}

/** The full ids of prerequisites, which may be archived. A `present` one may be named again though it was deleted. */
export async function prerequisiteIds(
  session: Session,
  files: BoardFiles,
  typed: readonly string[],
  present: readonly string[] = [],
): Promise<string[]> {
  const ids = new Set<string>();
  for (const one of typed) {
    if (present.includes(one) || files.state().byId.has(one) || archivedIds(session).has(one)) {
      ids.add(one);
      continue;
    }
    const board = await loadBoard(session, files);
    ids.add((matchId(board.tasks, one) ?? findArchived(session, one) ?? findTask(board, one)).id);
  }
  return [...ids];
}

/** The task that `typed` names, here or in a sibling worktree. */
export async function lookUp(session: Session, files: BoardFiles, typed: string): Promise<FileTask | BoardTask> {
  // Building the board costs as much as parsing the file, and a write would do it for each new version.
  const isAlone = session.unmerged(BOARD_EVENTS).length === 0 && handEditsOfSiblings(session.workspace).length === 0;
  const own = isAlone ? findOnBoard(session, files.state(), typed) : undefined;
  const awaitsMerge = own?.completed && session.fold(AWAITED_MERGES).has(own.id);
  return own && !awaitsMerge ? own : findOnBoard(session, await loadBoard(session, files), typed);
}

/** As `lookUp`, with the task's notes and criteria. */
export async function lookUpWhole(session: Session, files: BoardFiles, typed: string): Promise<Task> {
  const found = await lookUp(session, files, typed);
  return "notes" in found ? found : taskInFile(files.state(), found);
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
  const found = findTask(await loadBoard(session, files), id);
  const above = found.parent === null ? undefined : await inOwnFile(session, files, transaction, found.parent);
  // The ticks are about the sibling's code, so they come with the merge.
  const criteria = found.criteria.map(({ text }) => ({ text, done: false }));
  const task = { ...found, completed: false, dropped: null, criteria };
  files.edit("state", insertTasks(files.state(), [task], { parent: above }));
  transaction.record("task.copied", recordOf(task));
  return files.state().byId.get(id)!;
}
