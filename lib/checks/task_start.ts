import type { Scope, Session } from "../core/session.ts";
import type { Projection } from "../store/ledger/ledger.ts";
import type { Check } from "./listed.ts";

/** How things stood when a task was taken. */
export type TaskStart = {
  commit?: string;
  checks: Check[];
  /** When the task before it was finished. What has not changed since then was that task's work. */
  previousDoneAt?: string;
};

type Starts = {
  byTask: Map<string, TaskStart>;
  /** Who last took each task that has not been finished since. */
  takers: Map<string, string>;
  lastDoneAt?: string;
};

const TASK_STARTS: Projection<Starts, "task.taken" | "task.done"> & { scope: Scope } = {
  name: "task-starts",
  version: 1,
  scope: "everyone",
  types: ["task.taken", "task.done"],
  initial: () => ({ byTask: new Map(), takers: new Map() }),
  apply(starts, { type, data, actor, time, branch }) {
    if (type === "task.done") {
      starts.takers.delete(data.id);
      if (branch === undefined && data.outcome) starts.lastDoneAt = time;
      return;
    }
    // Taking a task again, as after a restart, does not wipe out what its holder has done so far.
    if (starts.takers.get(data.id) === actor) return;
    starts.takers.set(data.id, actor);
    starts.byTask.set(data.id, { commit: data.commit, checks: data.checks ?? [], previousDoneAt: starts.lastDoneAt });
  },
};

/** Undefined for a task that nobody took. */
export function startOf(session: Session, taskId: string): TaskStart | undefined {
  return session.fold(TASK_STARTS).byTask.get(taskId);
}
