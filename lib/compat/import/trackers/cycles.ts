// Other trackers allow links that the board refuses, above all a task that waits for its own parent.

import { TASK_DEPTH_MAX } from "../../../base/limits.ts";
import type { BoardTask } from "../../../board/board_state.ts";
import { TaskOrder } from "../../../board/tasks/order.ts";

export interface Linked {
  id: string;
  parent: string | null;
  after: string[];
}

/** A link that was removed from `task`. */
export interface Cut {
  task: Linked;
  kind: "parent" | "after";
  target: string;
}

/** Removes links from the `added` tasks until the board can hold them, and returns the removed links. */
export function cutCycles(added: readonly Linked[], existing: readonly Linked[]): Cut[] {
  const byId = new Map([...existing, ...added].map((task) => [task.id, task]));
  const cuts: Cut[] = [];
  const parentOf = (task: Linked): Linked | undefined => byId.get(task.parent ?? "");
  function ancestorsOf(task: Linked): Linked[] {
    const chain: Linked[] = [];
    for (let at = parentOf(task); at && chain.length < TASK_DEPTH_MAX; at = parentOf(at)) chain.push(at);
    return chain;
  }
  function cutAfter(task: Linked, target: string): void {
    task.after = task.after.filter((id) => id !== target);
    cuts.push({ task, kind: "after", target });
  }
  function cutParent(task: Linked): void {
    cuts.push({ task, kind: "parent", target: task.parent! });
    task.parent = null;
  }

  // First parents that form a cycle, then those that are nested too deeply.
  for (const task of added) if (ancestorsOf(task).includes(task)) cutParent(task);
  for (const task of added) if (ancestorsOf(task).length >= TASK_DEPTH_MAX) cutParent(task);

  // Most cycles are between a task and its own ancestor. Cut those directly, since each search below walks all tasks.
  const isNew = new Set(added);
  for (const task of added) {
    for (const { id } of [task, ...ancestorsOf(task)]) if (task.after.includes(id)) cutAfter(task, id);
    for (const above of ancestorsOf(task)) {
      if (isNew.has(above) && above.after.includes(task.id)) cutAfter(above, task.id);
    }
  }
  const order = new TaskOrder({ tasks: [...byId.values()] as BoardTask[], byId: byId as Map<string, BoardTask> });
  /** The first link of a cycle that belongs to a new task. A task also waits for whatever its ancestors wait for. */
  function linkToCut(cycle: readonly BoardTask[]): { task: Linked; target: string } | undefined {
    for (let index = 1; index < cycle.length; index++) {
      const waiter = byId.get(cycle[index - 1]!.id)!;
      const target = cycle[index]!.id;
      const task = [waiter, ...ancestorsOf(waiter)].find((one) => isNew.has(one) && one.after.includes(target));
      if (task) return { task, target };
    }
    return undefined;
  }
  while (true) {
    const cycle = order.cycleFrom(added as BoardTask[]);
    const link = cycle && linkToCut(cycle);
    // A cycle with no new link was on the board already, and `addTasks` reports it.
    if (!link) return cuts;
    cutAfter(link.task, link.target);
  }
}
