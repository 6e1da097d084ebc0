// No event tells that a task was cut from state.md in an editor. The ledger still has its last recorded state.

import { matchId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
import { archivedIds } from "../archive/archived.ts";
import { applyToBoard, type BoardState, type BoardTask, inListOrder } from "../board_state.ts";
import { BOARD_EVENTS } from "../events.ts";
import { bodyLines } from "../format/task_body.ts";
import { newTaskLine } from "../format/task_line.ts";
import type { CutBlock } from "../format/task_place.ts";

/** The reducer takes a whole board, of which only the tasks matter here. */
function boardOf(byId: Map<string, BoardTask>): BoardState {
  return { milestone: { title: "", active_agent: "" }, blockers: [], handover: null, byId };
}

/** The tasks as they would be had nobody edited the file. */
const RECORDED_TASKS: Projection<Map<string, BoardTask>, typeof BOARD_EVENTS[number]> = {
  name: "recorded-tasks",
  version: 1,
  types: BOARD_EVENTS,
  initial: () => new Map(),
  apply: (tasks, event) => applyToBoard(boardOf(tasks), event),
};

/** Each task comes before its sub-tasks. `depth` counts only the tasks above it that were deleted too. */
export function tasksDeletedByHand(session: Session, present: ReadonlyMap<string, unknown>): BoardTask[] {
  const archived = archivedIds(session);
  const missing = new Map<string, BoardTask>();
  for (const [id, task] of session.fold(RECORDED_TASKS)) {
    if (!present.has(id) && !archived.has(id)) missing.set(id, task);
  }
  // `inListOrder` forgets a parent that is not in the list.
  return inListOrder(boardOf(missing)).map((task) => ({
    ...task,
    parent: missing.get(task.id)!.parent,
    deleted: { actor: null, time: null },
  }));
}

/** What restoring such a task puts back: the task, and those that went with it. Undefined if `typed` names none. */
export function blockDeletedByHand(
  session: Session,
  present: ReadonlyMap<string, unknown>,
  typed: string,
): CutBlock | undefined {
  const deleted = tasksDeletedByHand(session, present);
  const root = matchId(deleted, typed);
  if (!root) return undefined;
  const following = deleted.slice(deleted.indexOf(root) + 1);
  const end = following.findIndex(({ depth }) => depth <= root.depth);
  const tasks = [root, ...end === -1 ? following : following.slice(0, end)];
  const lines = tasks.flatMap((task) => {
    const indent = "  ".repeat(task.depth - root.depth);
    return [indent + newTaskLine("-", task), ...bodyLines(task).map((line) => `${indent}  ${line}`)];
  });
  const { id, text, parent } = root;
  const siblings = [...session.fold(RECORDED_TASKS).values()].filter((task) => task.parent === parent);
  const next = siblings.slice(siblings.findIndex((task) => task.id === id)).find((task) => present.has(task.id));
  return { id, text, ids: tasks.map((task) => task.id), lines, parent, before: next?.id ?? null };
}
