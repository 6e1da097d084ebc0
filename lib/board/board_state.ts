// What state.md says, and what each event does to that.

import type { BoardEvent, TaskRecord } from "./events.ts";
import { readBlockers } from "./format/blockers.ts";
import { type Handover, readHandover } from "./format/handover.ts";
import { type Milestone, readMilestone } from "./format/milestone.ts";
import type { StateFile } from "./format/state_file.ts";
import { notesOf } from "./format/task_list.ts";

export interface BoardTask extends TaskRecord {
  notes: string;
  depth: number;
  /** From 1; 0 for a task that is not in this worktree's file. */
  line_number: number;
  /** Characters of indentation. */
  indent_level: number;
  /** The sibling's branch on which it was added or finished. */
  unmerged: string | null;
  /** The sibling's branch on which it was removed. */
  removedOn?: string;
}

export interface BoardState {
  milestone: Milestone;
  blockers: string[];
  handover: (Handover & { unmerged?: string }) | null;
  /** When the handover was left, if an event told. */
  handoverTime?: string;
  /** Tasks under one parent are in the order of the list. A task is replaced, never changed in place. */
  byId: Map<string, BoardTask>;
}

export function readBoardState(file: StateFile): BoardState {
  const byId = new Map<string, BoardTask>();
  for (const task of file.tasks) {
    const { id, text, completed, after, priority, above, depth, index } = task;
    const { number, start, textStart } = file.lines[index]!;
    byId.set(id, {
      id,
      text,
      completed,
      parent: above?.id ?? null,
      after,
      priority,
      notes: notesOf(file, task),
      depth,
      line_number: number,
      indent_level: textStart - start,
      unmerged: null,
    });
  }
  return { milestone: readMilestone(file), blockers: readBlockers(file), handover: readHandover(file), byId };
}

/** The board's one reducer. Applying an event that the state already shows changes nothing. */
export function applyToBoard(state: BoardState, { type, data, time, branch }: BoardEvent): void {
  const { byId } = state;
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
    case "task.done":
    case "task.reopened":
      return setCompleted(state, data, type === "task.done", branch);
    case "task.removed":
      return data.ids.forEach((id) => byId.delete(id));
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
  const { id, text, completed, parent, after, priority, notes = "" } = task;
  const place = { depth: 0, line_number: 0, indent_level: 0, unmerged: branch ?? null };
  byId.set(id, { id, text, completed, parent, after, priority, notes, ...place });
}

export function setCompleted(
  state: BoardState,
  { id, text }: Pick<TaskRecord, "id" | "text">,
  completed: boolean,
  branch: string | undefined,
): void {
  // A task that was typed by hand has no event that added it.
  addTask(state, { id, text, completed, parent: null, after: [], priority: null }, branch);
  const task = state.byId.get(id)!;
  if (task.completed === completed) return;
  const isOwnAgain = !completed && task.line_number > 0;
  state.byId.set(id, { ...task, completed, unmerged: isOwnAgain ? null : branch ?? null });
}

function moveTask({ byId }: BoardState, id: string, parent: string | null, before: string | undefined): void {
  const task = byId.get(id)!;
  if (task.parent === parent && before === undefined) return;
  // Two branches may each have moved one task under the other.
  for (let above = parent; above !== null; above = byId.get(above)?.parent ?? null) if (above === id) return;
  byId.delete(id);
  byId.set(id, { ...task, parent });
  const following = before === undefined ? [] : [...byId.values()].filter((other) => other.id !== id);
  const from = following.findIndex((other) => other.id === before);
  for (const other of from === -1 ? [] : following.slice(from)) {
    byId.delete(other.id);
    byId.set(other.id, other);
  }
}

/** The tasks as the list shows them: each followed by its sub-tasks. One whose parent has gone stands at the top level. */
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
