import type { Actor } from "../../core/actor.ts";
import type { LiveFact, Session } from "../../core/session.ts";
import type { Lease } from "../../sharing/leases.ts";
import type { ArchivedTask } from "../archive/archived.ts";
import { type Board, checkSiblingFiles, loadBoard } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import { type ArchivedDeliveries, archivedDeliveries, awaitedMerge } from "../deliveries.ts";
import type { BoardFiles } from "../files.ts";
import { finishToShow } from "../hand_ticks.ts";
import { leaseLog } from "../projections.ts";
import { type Proof, proofJudge } from "../proofs.ts";
import { isDone } from "../task.ts";
import { assigneeOf, isAssignedTo, matcherOf, type TaskFilter } from "./audience.ts";
import { blockedTasks } from "./blocked.ts";
import { judgeCriteria, type JudgedCriterion } from "./criteria.ts";
import { leasesInForce } from "./holders.ts";
import { TaskOrder } from "./order.ts";

declare module "../../core/session.ts" {
  interface App {
    /** From each feature that can hold tasks back: those that must not be started, by id, each with the reason. */
    taskObstacles(session: Session): Promise<ReadonlyMap<string, string>[]>;
  }
}

export const TASK_STATES = ["ready", "held", "blocked", "done", "dropped"] as const;
export type TaskState = typeof TASK_STATES[number];

export interface TaskView extends Omit<BoardTask, "removedOn" | "notes" | "unmerged_notes" | "added_notes"> {
  /** False for a dropped task. */
  completed: boolean;
  criteria: JudgedCriterion[];
  state: TaskState;
  holder: string | null;
  /** The branch that its holder took it on. */
  branch: string | null;
  /** Why it is not ready, in words. */
  waiting: string[];
  /** Those reasons that are not just another task that is still open. */
  obstacles: string[];
  proof: Proof;
  rests_on: string[];
  /** Why it was finished without proof, if its finisher said so or bypassed the checks. */
  unproven: string | null;
}

const LEASES: LiveFact<ReadonlyMap<string, Lease>> = {
  look: leasesInForce,
  recall: (session) => session.fold(leaseLog),
};

/** The board with all that decides whether a task may be started. */
export class Tasks {
  readonly order: TaskOrder;
  private readonly blockerOf: ReadonlyMap<string, string>;

  constructor(
    readonly board: Board,
    readonly leases: ReadonlyMap<string, Lease>,
    private readonly obstacles: ReadonlyMap<string, string>[],
    private readonly archived: ArchivedDeliveries,
  ) {
    this.order = new TaskOrder(board);
    this.blockerOf = blockedTasks(board);
  }

  static async load(session: Session, files?: BoardFiles): Promise<Tasks> {
    await session.once(checkSiblingFiles);
    // Leases first: a sibling records "done" before it lets go, so a task is never seen as both free and open.
    const leases = session.fact(LEASES);
    const obstacles = await session.app.taskObstacles(session);
    return new Tasks(await loadBoard(session, files), leases, obstacles, archivedDeliveries(session));
  }

  /** Why a task is not ready, in words. The options leave out the open tasks that it waits for, or its review. */
  waiting(task: BoardTask, { openTasks = true, review = true } = {}): string[] {
    const reasons = task.removedOn ? [`removed on ${task.removedOn}, which is not merged`] : [];
    if (task.pull_request && review) reasons.push(`the review of ${task.pull_request}`);
    for (const other of this.order.before(task)) {
      const { id, completed, unmerged, parent } = other;
      if (!completed && openTasks) reasons.push(parent === task.id ? `its sub-task ${id}` : id);
      if (isDone(other) && unmerged) reasons.push(awaitedMerge(unmerged, id));
    }
    const { ofParent, ofPrerequisite } = this.archived;
    if (ofParent.has(task.id)) reasons.push(ofParent.get(task.id)!);
    for (let at: BoardTask | undefined = task; at; at = this.order.above(at)) {
      for (const id of at.after) {
        if (ofPrerequisite.has(id) && !this.board.byId.has(id)) reasons.push(ofPrerequisite.get(id)!);
      }
      if (this.blockerOf.has(at.id)) reasons.push(`blocker: ${this.blockerOf.get(at.id)}`);
      for (const obstacles of this.obstacles) if (obstacles.has(at.id)) reasons.push(obstacles.get(at.id)!);
    }
    return reasons;
  }

  /** `waiting` is for a caller that has already asked for it. */
  stateOf(task: BoardTask, waiting?: readonly string[]): TaskState {
    if (task.completed) return task.dropped === null ? "done" : "dropped";
    if (this.leases.has(task.id)) return "held";
    return (waiting ?? this.waiting(task)).length > 0 ? "blocked" : "ready";
  }

  /** Best first: by priority, then in the order of the file. */
  ready(filter: TaskFilter = {}): BoardTask[] {
    const matches = matcherOf(this.order, filter);
    const ready = this.board.tasks.filter((task) => matches(task) && this.stateOf(task) === "ready");
    // Few tasks have a priority, so there are far fewer ranks to sort than tasks.
    const byRank = Map.groupBy(ready, (task) => this.order.rank(task));
    return [...byRank.keys()].sort((a, b) => a - b).flatMap((rank) => byRank.get(rank)!);
  }

  /** The ready tasks that `actor` may be handed. Its own come first, since nobody else can take those. */
  readyFor(actor: Actor, filter: TaskFilter = {}): BoardTask[] {
    const own: BoardTask[] = [];
    const unassigned: BoardTask[] = [];
    for (const task of this.ready(filter)) {
      const assignee = assigneeOf(this.order, task);
      if (assignee === null) unassigned.push(task);
      else if (isAssignedTo(assignee, actor, filter)) own.push(task);
    }
    return own.concat(unassigned);
  }

  /** The open tasks that are held, by `key` if one is given. */
  held(key?: string): BoardTask[] {
    const leases = [...this.leases].filter(([, lease]) => !key || lease.key === key);
    return leases.flatMap(([id]) => this.board.byId.get(id) ?? []).filter(({ completed }) => !completed);
  }

  async views(tasks: readonly BoardTask[], session: Session): Promise<TaskView[]> {
    const finishes = new Map(tasks.filter(isDone).map((task) => [task, finishToShow(session, task)]));
    const groundsOf = (task: BoardTask): string[] => task.unmerged ? [] : finishes.get(task)?.rests_on ?? [];
    const judge = await proofJudge(session, [...finishes.keys()].flatMap(groundsOf));
    const criteria = new Map<BoardTask, JudgedCriterion[]>();
    for (const task of tasks) if (task.criteria.length > 0) criteria.set(task, await judgeCriteria(session, task));
    return tasks.map((task) => {
      const { id, text, completed, parent, after, priority, depth, line_number, indent_level, unmerged } = task;
      const { labels, assignee, pull_request, old_id, dropped } = task;
      const isOpen = !completed && !task.deleted;
      const lease = isOpen ? this.leases.get(id) : undefined;
      const waiting = isOpen ? this.waiting(task) : [];
      const rests_on = groundsOf(task);
      return {
        id,
        text,
        completed: isDone(task),
        state: this.stateOf(task, isOpen ? waiting : undefined),
        holder: lease?.holder ?? null,
        branch: lease?.branch ?? null,
        proof: judge(rests_on),
        rests_on,
        unproven: finishes.get(task)?.outcome.unproven ?? null,
        waiting,
        obstacles: waiting.length > 0 ? this.waiting(task, { openTasks: false }) : [],
        unmerged,
        parent,
        after,
        priority,
        labels,
        assignee,
        criteria: criteria.get(task) ?? [],
        pull_request,
        old_id,
        dropped,
        depth,
        line_number,
        indent_level,
        archived: task.archived,
        deleted: task.deleted,
      };
    });
  }
}

/** An archived task, in the form that views are made from. */
export function offBoard({ block: _, ...task }: ArchivedTask): BoardTask {
  return { ...task, line_number: 0, indent_level: 0, unmerged: null, archived: true };
}
