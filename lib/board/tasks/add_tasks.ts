// The one way in which tasks are added: by `task add`, from an outline, and by the importers.

import { CockpitError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { LINE_CHARS_MAX, TASK_DEPTH_MAX } from "../../base/limits.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { loadBoard } from "../board.ts";
import type { BoardFiles } from "../files.ts";
import type { AddedNote } from "../format/task_body.ts";
import { splitLabels } from "../format/task_comments.ts";
import { changeTask, insertTasks } from "../format/task_edits.ts";
import { tooDeep } from "../format/task_list.ts";
import { recordOf, type Task } from "../task.ts";
import { inOwnFile } from "./find.ts";
import { refuseCycle } from "./order.ts";

export interface NewTask {
  /** From `newId("task")`, or any other that no task has. */
  id: string;
  text: string;
  /** Open by default. */
  state?: "open" | "done" | "dropped";
  /** Why it was dropped. */
  reason?: string;
  /** This and `after` are full ids: of other new tasks, in any order, or of tasks on the board. */
  parent?: string | null;
  after?: readonly string[];
  priority?: number | null;
  notes?: string;
  added_notes?: readonly (Omit<AddedNote, "id"> & { id?: string })[];
  labels?: readonly string[];
  assignee?: string | null;
  criteria?: readonly { text: string; done?: boolean }[];
  pull_request?: string | null;
  old_id?: string | null;
}

type NewTree = Task & { children: NewTree[] };

/**
 * Adds the tasks in their order, with one edit of the file. Call it inside `writeBoard`: if it refuses one, nothing is
 * written. Gives the number of tasks that the file then has.
 */
export async function addTasks(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  given: readonly NewTask[],
): Promise<number> {
  const added = treesOf(given, files);
  const roots = [...added.values()].filter(({ parent }) => !added.has(parent ?? ""));
  const byParent = Map.groupBy(roots, ({ parent }) => parent);
  for (const parent of byParent.keys()) if (parent !== null) await inOwnFile(session, files, transaction, parent);
  pinTasks(files, [...added.values()].flatMap(({ after }) => after));

  const file = files.state();
  const places = Array.from(byParent, ([id, trees]) => ({ parent: file.byId.get(id ?? ""), trees }));
  const inOrder = places.flatMap(({ parent, trees }) => flatten(trees, parent ? parent.depth + 1 : 0));
  // A task that no root leads to has a cycle among its parents.
  if (inOrder.length < added.size) {
    const placed = new Set(inOrder);
    const { text } = [...added.values()].find((task) => !placed.has(task))!;
    throw new CockpitError("refused", `The parents of "${clip(text, 80)}" form a cycle`, "Drop one of those links");
  }
  // Where two insertions meet at the end of a block, the more deeply nested one must come first.
  places.sort((a, b) => (b.parent?.depth ?? -1) - (a.parent?.depth ?? -1));
  files.edit("state", ...places.map(({ parent, trees }) => insertTasks(file, trees, { parent })));

  // Only its parent and other new tasks can wait for a new task, so only then can it close a cycle.
  const mayCycle = inOrder.some(({ parent, after }) => after.some((id) => parent !== null || added.has(id)));
  if (mayCycle) refuseCycle(await loadBoard(session, files), [...added.keys()]);
  for (const task of inOrder) transaction.record("task.added", recordOf(task));
  return file.tasks.length + added.size;
}

/** The new tasks by id, each with those of them that are its sub-tasks. */
function treesOf(given: readonly NewTask[], files: BoardFiles): Map<string, NewTree> {
  const trees = new Map<string, NewTree>();
  for (const task of given) {
    if (trees.has(task.id) || files.state().byId.has(task.id)) {
      throw new CockpitError("conflict", `There is a task ${task.id} already`, "Give each task an id of its own");
    }
    trees.set(task.id, { ...tidied(task), children: [] });
  }
  for (const task of trees.values()) trees.get(task.parent ?? "")?.children.push(task);
  return trees;
}

/** Writes the ids of hand-typed tasks in. Otherwise fixing a typo in a prerequisite would cut the link to it. */
export function pinTasks(files: BoardFiles, ids: readonly string[]): void {
  const file = files.state();
  const tasks = [...new Set(ids)].flatMap((id) => file.byId.get(id) ?? []);
  const unpinned = tasks.filter(({ id, line }) => line.inlineId !== id);
  if (unpinned.length > 0) files.edit("state", ...unpinned.map((task) => changeTask(file, task, {})));
}

/** Each task before its sub-tasks. */
function flatten(trees: readonly NewTree[], depth: number): NewTree[] {
  if (trees.length > 0 && depth >= TASK_DEPTH_MAX) throw tooDeep("The new task");
  return trees.flatMap((task) => [task, ...flatten(task.children, depth + 1)]);
}

function lineOf(text: string | null | undefined): string {
  return oneLine((text ?? "").toWellFormed());
}

/** The task as it will read back from the file. */
function tidied(task: NewTask): Task {
  const { id, state = "open", priority = null } = task;
  const text = lineOf(task.text);
  if (text === "" || [...text].length > LINE_CHARS_MAX) {
    const message = `The task "${clip(text, 80)}" must have 1 to ${LINE_CHARS_MAX} characters`;
    throw new CockpitError("refused", message, "Put the detail in its notes");
  }
  const criteria = new Map((task.criteria ?? []).map(({ text, done = false }) => [lineOf(text), done]));
  criteria.delete("");
  return {
    id,
    text,
    completed: state !== "open",
    dropped: state === "dropped" ? lineOf(task.reason) : null,
    parent: task.parent ?? null,
    after: [...new Set(task.after)],
    priority,
    labels: splitLabels((task.labels ?? []).map(lineOf)),
    assignee: lineOf(task.assignee) || null,
    pull_request: lineOf(task.pull_request) || null,
    old_id: lineOf(task.old_id) || null,
    notes: (task.notes ?? "").toWellFormed(),
    criteria: Array.from(criteria, ([text, done]) => ({ text, done })),
    added_notes: (task.added_notes ?? []).map(({ id = newId("note"), author, timestamp, body }) => (
      { id, author: lineOf(author), timestamp: lineOf(timestamp), body: body.toWellFormed() }
    )),
  };
}
