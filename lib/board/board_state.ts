// What state.md says, and what each event does to that.

import { mergeLists } from "../markdown/three_way.ts";
import type { BoardEvent, KnownItems, TaskUpdate } from "./events.ts";
import { readBlockers } from "./format/blockers.ts";
import { type Handover, readHandover } from "./format/handover.ts";
import { type Milestone, readMilestone } from "./format/milestone.ts";
import type { StateFile } from "./format/state_file.ts";
import { criteriaTexts, type Task, taskInFile, taskOfRecord, type TaskRecord } from "./task.ts";

export interface BoardTask extends Task {
  depth: number;
  /** From 1; 0 for a task that is not in this worktree's file. */
  line_number: number;
  /** Characters of indentation. */
  indent_level: number;
  /** The sibling's branch on which it was added or finished. */
  unmerged: string | null;
  /** The sibling's branch on which it was removed. */
  removedOn?: string;
  /** Its notes as siblings have rewritten them. */
  unmerged_notes?: { branch: string; notes: string }[];
  /** Set for a task that is shown from the archive. */
  archived?: true;
  /** Set for a task that is shown from the ledger. Nothing tells who cut its lines from the file by hand, or when. */
  deleted?: { actor: string | null; time: string | null };
}

export interface BoardState {
  milestone: Milestone;
  blockers: string[];
  handover: (Handover & { unmerged?: string }) | null;
  /** When the handover was left, if an event told. */
  handoverTime?: string;
  /** Tasks under one parent are in the order of the list. A task is replaced, never changed in place. */
  byId: Map<string, BoardTask>;
  /** Tasks that an applied event archived. A later event from another branch must not add them again. */
  archived?: Set<string>;
}

export function readBoardState(file: StateFile): BoardState {
  const byId = new Map<string, BoardTask>();
  for (const task of file.tasks) {
    const { number, start, textStart } = file.lines[task.index]!;
    const shown = taskInFile(file, task) as BoardTask;
    // Set one by one, which on a long board is several times faster than spreading.
    shown.depth = task.depth;
    shown.line_number = number;
    shown.indent_level = textStart - start;
    shown.unmerged = null;
    byId.set(task.id, shown);
  }
  return { milestone: readMilestone(file), blockers: readBlockers(file), handover: readHandover(file), byId };
}

/** The board's one reducer. Applying an event that the state already shows changes nothing. */
export function applyToBoard(state: BoardState, { type, data, time, branch }: BoardEvent): void {
  const { byId } = state;
  if (type === "task.reopened") state.archived?.delete(data.id);
  if (type === "task.restored") data.tasks.forEach(({ id }) => state.archived?.delete(id));
  if ("id" in data && state.archived?.has(data.id)) return;
  switch (type) {
    case "task.added":
    case "task.copied":
      return addTask(state, data, branch);
    case "task.restored":
      return data.tasks.forEach((task) => addTask(state, task, branch));
    case "task.edited": {
      addTask(state, data, branch);
      const { id, text, after, priority, parent, before, notes = byId.get(id)!.notes } = data;
      byId.set(id, { ...byId.get(id)!, text, after, priority, notes });
      return moveTask(state, id, parent, before);
    }
    case "task.updated":
      return changeTask(state, data, branch, (task) => updatedFields(task, data, data.known));
    case "task.ticked":
      return changeTask(state, data, branch, ({ criteria }) => ({
        criteria: criteria.map(({ text, done }) => ({ text, done: data.criteria.includes(text) ? data.done : done })),
      }));
    case "task.noted":
      return changeTask(state, data, branch, ({ added_notes }) => ({
        added_notes: added_notes.some(({ id }) => id === data.note.id) ? added_notes : [...added_notes, data.note],
      }));
    case "task.dropped":
      return setClosed(state, { ...data, completed: true, dropped: data.reason }, branch);
    case "task.done":
    case "task.reopened":
      return setClosed(state, { ...data, completed: type === "task.done", dropped: null }, branch);
    case "task.removed":
      return data.ids.forEach((id) => byId.delete(id));
    case "task.archived":
      state.archived ??= new Set();
      for (const id of data.ids) {
        byId.delete(id);
        state.archived.add(id);
      }
      return;
    case "milestone.set":
      state.milestone = data;
      return;
    case "blocker.added":
      state.blockers = [...new Set([...state.blockers, data.text])];
      return;
    case "blocker.removed":
      state.blockers = state.blockers.filter((text) => text !== data.text);
      return;
    case "handover.left":
      state.handover = { author: data.author, timestamp: data.timestamp, body: data.body, unmerged: branch };
      state.handoverTime = time;
      return;
  }
}

/** Adds a task after the others under its parent, unless it is there. */
export function addTask({ byId }: BoardState, task: TaskRecord, branch: string | undefined): void {
  if (byId.has(task.id)) return;
  byId.set(task.id, { ...taskOfRecord(task), depth: 0, line_number: 0, indent_level: 0, unmerged: branch ?? null });
}

function changeTask(
  state: BoardState,
  { id, text }: Pick<Task, "id" | "text">,
  branch: string | undefined,
  changesTo: (task: BoardTask) => Partial<BoardTask>,
): void {
  // A task that was typed by hand has no event that added it.
  addTask(state, { id, text, completed: false, parent: null, after: [], priority: null }, branch);
  const task = state.byId.get(id)!;
  state.byId.set(id, { ...task, ...changesTo(task) });
}

/** The fields that an update may set, as they are after it. */
export function updatedFields(task: Task, update: TaskUpdate, known: KnownItems = {}): Pick<Task, keyof TaskUpdate> {
  function itemsOf(field: keyof KnownItems, own: string[]): string[] | undefined {
    const wanted = update[field];
    return wanted && known[field] ? inOrderOf(wanted, mergeLists([known[field], own, wanted])) : wanted;
  }
  const { assignee = task.assignee, pull_request = task.pull_request } = update;
  const labels = itemsOf("labels", task.labels) ?? task.labels;
  const criteria = itemsOf("criteria", criteriaTexts(task))?.map((text) =>
    task.criteria.find((old) => old.text === text) ?? { text, done: false }
  );
  return { labels, assignee, pull_request, criteria: criteria ?? task.criteria };
}

/** The items, with those that `order` names put in its order. The others keep their places. */
function inOrderOf(order: readonly string[], items: readonly string[]): string[] {
  const sorted = order.filter((item) => items.includes(item));
  return items.map((item) => order.includes(item) ? sorted.shift()! : item);
}

/** Finishes, drops or reopens a task. */
export function setClosed(
  state: BoardState,
  wanted: Pick<Task, "id" | "text" | "completed" | "dropped">,
  branch: string | undefined,
): void {
  const { completed, dropped } = wanted;
  changeTask(state, wanted, branch, (task) => {
    // If one branch finished it and another dropped it, the work exists. A merge decides likewise.
    const isSettled = task.completed === completed && (task.dropped === null || dropped !== null);
    if (isSettled) return {};
    const isOwnAgain = !completed && task.line_number > 0;
    return { completed, dropped, unmerged: isOwnAgain ? null : branch ?? null };
  });
}

/** The order of `byId` is the order of the list, and a Map moves a key to its end when it is deleted and set again. */
function moveTask({ byId }: BoardState, id: string, parent: string | null, before: string | undefined): void {
  const task = byId.get(id)!;
  if (task.parent === parent && before === undefined) return;
  // Two branches may each have moved one task under the other.
  for (let above = parent; above !== null; above = byId.get(above)?.parent ?? null) {
    if (above === id) return;
  }
  byId.delete(id);
  byId.set(id, { ...task, parent });
  if (before === undefined) return;
  // The task is now last, so `before` and all that follow it move behind it.
  const others = [...byId.values()].filter((other) => other.id !== id);
  const from = others.findIndex((other) => other.id === before);
  if (from === -1) return;
  for (const other of others.slice(from)) {
    byId.delete(other.id);
    byId.set(other.id, other);
  }
}

/** The tasks as the list shows them: each followed by its sub-tasks. One whose parent has gone is at the top level. */
export function inListOrder({ byId }: BoardState): BoardTask[] {
  const children = Map.groupBy(byId.values(), ({ parent }) => parent !== null && byId.has(parent) ? parent : null);
  const tasks: BoardTask[] = [];
  function visit(parent: string | null, depth: number): void {
    for (const task of children.get(parent) ?? []) {
      const isPlaced = task.line_number > 0 && task.parent === parent && task.depth === depth;
      tasks.push(isPlaced ? task : { ...task, parent, depth, indent_level: 2 * depth });
      visit(task.id, depth + 1);
    }
  }
  visit(null, 0);
  return tasks;
}
