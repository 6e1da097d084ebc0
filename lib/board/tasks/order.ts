// What comes before what. A task waits for its own prerequisites, for those of the tasks above it, and for its sub-tasks.

import { CockpitError } from "../../base/errors.ts";
import type { Board } from "../board.ts";
import type { BoardTask } from "../board_state.ts";

export class TaskOrder {
  private readonly children = new Map<string, BoardTask[]>();

  constructor(private readonly board: Pick<Board, "tasks" | "byId">) {
    for (const task of board.tasks) {
      if (task.parent !== null) this.children.getOrInsert(task.parent, []).push(task);
    }
  }

  above(task: BoardTask): BoardTask | undefined {
    return task.parent === null ? undefined : this.board.byId.get(task.parent);
  }

  /** The tasks that must be finished first. A prerequisite that was deleted no longer counts. */
  before(task: BoardTask): BoardTask[] {
    const found = this.children.get(task.id)?.slice() ?? [];
    for (let at: BoardTask | undefined = task; at; at = this.above(at)) {
      for (const id of at.after) if (this.board.byId.has(id)) found.push(this.board.byId.get(id)!);
    }
    return found;
  }

  /** Its own priority, or that of the nearest task above it. A task with none comes last. */
  rank(task: BoardTask | undefined): number {
    return task ? task.priority ?? this.rank(this.above(task)) : Number.MAX_SAFE_INTEGER;
  }

  /** A chain of tasks, each waiting for the next, that can be reached from `starts` and ends where it began. */
  cycleFrom(starts: readonly BoardTask[]): BoardTask[] | undefined {
    const cleared = new Set<BoardTask>();
    // A stack of our own: a chain of prerequisites can be longer than the call stack is deep.
    const stack: { task?: BoardTask; rest: BoardTask[] }[] = [{ rest: starts.toReversed() }];
    // Each task on the path from a start, with its position in the stack.
    const onPath = new Map<BoardTask, number>();
    while (stack.length > 0) {
      const { task, rest } = stack.at(-1)!;
      const next = rest.pop();
      if (!next) {
        stack.pop();
        if (task) {
          onPath.delete(task);
          cleared.add(task);
        }
      } else if (onPath.has(next)) {
        return [...stack.slice(onPath.get(next)).map(({ task }) => task!), next];
      } else if (!cleared.has(next)) {
        onPath.set(next, stack.length);
        stack.push({ task: next, rest: this.before(next) });
      }
    }
    return undefined;
  }
}

/** Open work first, at each level. A task stays above its sub-tasks, and counts as open if one of them is. */
export function openFirst<T extends Pick<BoardTask, "id" | "parent" | "completed" | "dropped">>(
  tasks: readonly T[],
): T[] {
  const hasOpenWork = new Set<string | null>();
  for (const { id, parent, completed, dropped } of tasks.toReversed()) {
    if ((!completed && dropped === null) || hasOpenWork.has(id)) hasOpenWork.add(id).add(parent);
  }
  const listed = new Set<string | null>(tasks.map(({ id }) => id));
  const children = Map.groupBy(tasks, ({ parent }) => listed.has(parent) ? parent : null);
  const ordered: T[] = [];
  function visit(parent: string | null): void {
    for (const isOpen of [true, false]) {
      for (const task of children.get(parent) ?? []) {
        if (hasOpenWork.has(task.id) !== isOpen) continue;
        ordered.push(task);
        if (children.has(task.id)) visit(task.id);
      }
    }
  }
  visit(null);
  return ordered;
}

/** The ids of the tasks just before and after one, among those of a list that have the same parent. */
export type Neighbours = { previous: string | null; next: string | null };

export function neighbourFinder(list: readonly BoardTask[]): (task: BoardTask) => Neighbours {
  const byParent = Map.groupBy(list, ({ parent }) => parent);
  return (task) => {
    const siblings = byParent.get(task.parent) ?? [];
    const index = siblings.indexOf(task);
    if (index === -1) return { previous: null, next: null };
    return { previous: siblings[index - 1]?.id ?? null, next: siblings[index + 1]?.id ?? null };
  };
}

export function cyclePath(cycle: readonly BoardTask[]): string {
  const ids = cycle.map(({ id }) => id);
  return (ids.length > 40 ? [...ids.slice(0, 20), "…", ...ids.slice(-20)] : ids).join(" → ");
}

/** Refuses a board on which these tasks could never become ready. */
export function refuseCycle(board: Board, ids: readonly string[]): void {
  const cycle = new TaskOrder(board).cycleFrom(ids.map((id) => board.byId.get(id)!));
  if (!cycle) return;
  const hint = "Each waits for the next, and a task also waits for its sub-tasks; drop one of these links";
  throw new CockpitError("refused", `That would make a cycle: ${cyclePath(cycle)}`, hint);
}
