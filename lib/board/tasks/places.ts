// A task is in one of three places: on the board, in the archive, or among the deleted.

import type { Session } from "../../core/session.ts";
import { archivedTasks, tasksIn } from "../archive/archived.ts";
import type { BoardTask } from "../board_state.ts";
import { matcherOf, type TaskFilter } from "./audience.ts";
import { deletionsInForce } from "./deleted.ts";
import { tasksDeletedByHand } from "./deleted_by_hand.ts";
import { TaskOrder } from "./order.ts";
import { offBoard, type Tasks } from "./views.ts";

export const TASK_PLACES = ["board", "archived", "deleted"] as const;
export type TaskPlace = typeof TASK_PLACES[number];

/** The latest deletion first, then those made by hand. Each task comes before its sub-tasks. */
function deletedTasks(session: Session, { board }: Tasks): BoardTask[] {
  const byHand = tasksDeletedByHand(session, board.byId);
  const deletions = deletionsInForce(session, board);
  // It was restored after its recorded deletion, and may have changed since.
  for (const { id } of byHand) deletions.delete(id);
  const recorded = [...new Set(deletions.values())].flatMap((deletion) => {
    const { block, actor, time } = deletion;
    return tasksIn(block).filter(({ id }) => deletions.get(id) === deletion)
      .map((task) => ({ ...offBoard(task), archived: undefined, deleted: { actor, time } }));
  });
  return [...recorded, ...byHand];
}

export function countDeleted(session: Session, { board }: Tasks): number {
  const byHand = tasksDeletedByHand(session, board.byId).map(({ id }) => id);
  return new Set([...deletionsInForce(session, board).keys(), ...byHand]).size;
}

/** The tasks of one place. */
export class Place {
  readonly tasks: readonly BoardTask[];
  readonly byId: ReadonlyMap<string, BoardTask>;
  private readonly order: TaskOrder;

  constructor(session: Session, loaded: Tasks, readonly name: TaskPlace) {
    if (name === "board") {
      this.tasks = loaded.board.tasks;
      this.byId = loaded.board.byId;
      this.order = loaded.order;
      return;
    }
    const tasks = name === "deleted"
      ? deletedTasks(session, loaded)
      : [...archivedTasks(session).values()].map(offBoard);
    const byId = new Map(tasks.map((task) => [task.id, task]));
    this.tasks = tasks;
    this.byId = byId;
    this.order = new TaskOrder({ tasks, byId });
  }

  matching(filter: TaskFilter): BoardTask[] {
    return this.tasks.filter(matcherOf(this.order, filter));
  }
}
