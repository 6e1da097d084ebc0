import { CockpitError } from "../../base/errors.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { archivedIds, archivedTasks } from "../archive/archived.ts";
import type { BoardTask } from "../board_state.ts";
import { finishToShow } from "../hand_ticks.ts";
import { assigneeOf } from "../tasks/audience.ts";
import { groundsIn } from "../tasks/criteria.ts";
import { historyOf } from "../tasks/history.ts";
import { neighbourFinder } from "../tasks/order.ts";
import { Place } from "../tasks/places.ts";
import { reachJudge } from "../tasks/reach.ts";
import { offBoard, Tasks, type TaskState } from "../tasks/views.ts";
import { taskLine } from "../tasks/wording.ts";

/** A task that another is linked with. */
export type LinkedTask = Pick<BoardTask, "id" | "text" | "archived" | "deleted"> & { state: TaskState };

type TaskLinks = Record<"parent" | "sub_tasks" | "after" | "needed_by", LinkedTask[]>;

/** The tasks in the place where this one is. Of the archive, which may be large, only those archived with it. */
function tasksBeside(session: Session, tasks: Tasks, id: string): readonly BoardTask[] {
  if (tasks.board.byId.has(id)) return tasks.board.tasks;
  if (!archivedIds(session).has(id)) return new Place(session, tasks, "deleted").tasks;
  const block = archivedTasks(session, [id]).get(id)?.block;
  return [...archivedTasks(session, block?.ids ?? []).values()].map(offBoard);
}

function findAnywhere(session: Session, tasks: Tasks, id: string): BoardTask | undefined {
  return tasks.board.byId.get(id) ?? tasksBeside(session, tasks, id).find((task) => task.id === id);
}

/** The one task that is under this parent and between these neighbours, each an id or empty. */
function taskInSlot({ board }: Tasks, [parent, previous, next]: string[]): BoardTask | undefined {
  const siblings = board.tasks.filter((task) => (task.parent ?? "") === parent);
  const idAt = (index: number): string => siblings[index]?.id ?? "";
  return siblings.find((_, index) => idAt(index - 1) === previous && idAt(index + 1) === next);
}

function linksOf(session: Session, tasks: Tasks, task: BoardTask): TaskLinks {
  function linked(other: BoardTask): LinkedTask {
    const { id, text, archived, deleted } = other;
    return { id, text, state: tasks.stateOf(other), archived, deleted };
  }
  const named = (ids: string[]): LinkedTask[] =>
    ids.flatMap((id) => findAnywhere(session, tasks, id) ?? []).map(linked);
  return {
    parent: named(task.parent === null ? [] : [task.parent]),
    sub_tasks: tasksBeside(session, tasks, task.id).filter(({ parent }) => parent === task.id).map(linked),
    after: named(task.after),
    needed_by: tasks.board.tasks.filter(({ after }) => after.includes(task.id)).map(linked),
  };
}

/** The task and those under it that someone is working on. */
function heldWithin({ board, leases }: Tasks, rootId: string): { id: string; text: string; holder: string }[] {
  function isWithin(task: BoardTask | undefined): boolean {
    return task !== undefined && (task.id === rootId || isWithin(board.byId.get(task.parent ?? "")));
  }
  return [...leases].flatMap(([id, { holder }]) => {
    const task = board.byId.get(id);
    return task && !task.completed && isWithin(task) ? [{ id, text: task.text, holder }] : [];
  });
}

export const taskDetails = defineOperation({
  name: "task details",
  summary: "Give a task with its notes, its outcome and the tasks that it is linked with, also if archived or deleted",
  effect: "read",
  input: {
    task_id: field.id("The task's full id"),
    slot: field.optional(
      field.list(field.anyLine("From an earlier reply; finds a task whose id changed with its text")),
    ),
  },
  async run({ task_id, slot }, session) {
    const tasks = await Tasks.load(session);
    const task = findAnywhere(session, tasks, task_id) ?? (slot && taskInSlot(tasks, slot));
    if (!task) {
      throw new CockpitError("not_found", `Task not found with ID: ${task_id}`, "See `cockpit task list` for the ids");
    }
    const view = (await tasks.views([task], session))[0]!;
    const { previous, next } = neighbourFinder(tasks.board.tasks)(task);
    const reachOf = await reachJudge(session, tasks);
    return {
      ...view,
      ...reachOf(task.id),
      previous,
      next,
      slot: [task.parent ?? "", previous ?? "", next ?? ""],
      // Nobody can tick one that names a check or a claim.
      criteria: view.criteria.map((criterion) => ({ ...criterion, automatic: groundsIn(criterion.text).length > 0 })),
      inherited_assignee: assigneeOf(tasks.order, tasks.order.above(task)),
      notes: task.notes,
      unmerged_notes: task.unmerged_notes ?? [],
      added_notes: task.added_notes,
      outcome: task.completed ? finishToShow(session, task).outcome : {},
      last_attempt: lastAttempt(session, task.id),
      held_within: heldWithin(tasks, task.id),
      links: linksOf(session, tasks, task),
    };
  },
  render: (task) => taskLine(task, false),
});

function lastAttempt(session: Session, taskId: string): { actor: string; branch: string | null } | null {
  const attempt = historyOf(session, taskId).attempts.at(-1);
  return attempt ? { actor: attempt.actor, branch: attempt.branch ?? null } : null;
}
