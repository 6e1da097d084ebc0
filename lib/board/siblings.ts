import type { Session } from "../core/session.ts";
import { compareEvents } from "../store/ledger/event.ts";
import { type Board, type BoardTask, taskFrom, withTasks } from "./board.ts";
import type { BoardEvent } from "./events.ts";
import { LAST_HANDOVER } from "./projections.ts";

/**
 * Lays sibling worktrees' work over this one's board. What they added or finished shows at once. Their edits to a
 * task of this file wait for the merge, because here the file is the truth.
 */
export function withSiblings(own: Board, events: readonly BoardEvent[], session: Session): Board {
  if (events.length === 0) return own;
  const tasks = new Map(own.byId);
  const added = new Map<string, string>();
  let { blockers, handover } = own;
  const change = (id: string, changes: Partial<BoardTask>) =>
    tasks.has(id) && tasks.set(id, { ...tasks.get(id)!, ...changes });
  for (const event of events) {
    const { type, data, branch = "" } = event;
    if (type === "task.added" || type === "task.restored") {
      for (const task of type === "task.added" ? [data] : data.tasks) {
        if (own.byId.has(task.id)) change(task.id, { removedOn: undefined });
        else tasks.set(task.id, taskFrom(task, tasks, added.set(task.id, branch).get(task.id)!));
      }
    } else if (type === "task.edited" && added.has(data.id)) {
      change(data.id, { text: data.text, after: data.after, priority: data.priority });
    } else if (type === "task.done" && !own.byId.get(data.id)?.completed) {
      change(data.id, { completed: true, unmerged: branch });
    } else if (type === "task.reopened" && !own.byId.get(data.id)?.completed) {
      change(data.id, { completed: false, unmerged: added.get(data.id) ?? null });
    } else if (type === "task.removed") {
      for (const id of data.ids) {
        own.byId.has(id) ? change(id, { removedOn: branch }) : tasks.delete(id);
      }
    } else if (type === "blocker.added" && !blockers.includes(data.text)) blockers = [...blockers, data.text];
    else if (type === "blocker.removed" && !own.blockers.includes(data.text)) {
      blockers = blockers.filter((text) => text !== data.text);
    } else if (type === "handover.left") {
      const { last } = session.fold(LAST_HANDOVER);
      if (!last || compareEvents(event, last) > 0) {
        handover = { author: data.author, timestamp: data.timestamp, body: data.body, unmerged: branch };
      }
    }
  }
  return withTasks({ ...own, blockers, handover }, inTreeOrder([...tasks.values()]));
}

/** Moves each task that was appended to the list under its parent. */
export function inTreeOrder(tasks: BoardTask[]): BoardTask[] {
  if (tasks.every(({ line_number, parent }) => line_number > 0 || parent === null)) return tasks;
  const ids = new Set(tasks.map(({ id }) => id));
  const children = Map.groupBy(tasks, ({ parent }) => ids.has(parent!) ? parent : null);
  const under = (parent: string | null, depth: number): BoardTask[] =>
    (children.get(parent) ?? []).flatMap((task) => [{ ...task, parent, depth }, ...under(task.id, depth + 1)]);
  return under(null, 0);
}
