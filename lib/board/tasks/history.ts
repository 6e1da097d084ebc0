// Who has worked on each task, from where, and what they said on leaving it.

import type { Session } from "../../core/session.ts";
import type { LedgerEvent } from "../../store/ledger/event.ts";
import { applyEvents, type Projection } from "../../store/ledger/ledger.ts";
import type { Check } from "../format/checks_section.ts";
import type { Handover } from "../format/handover.ts";

/** One holder's time with a task. Taking it again, as after a restart, goes on with the same one. */
export interface Attempt {
  actor: string;
  time: string;
  branch?: string;
  /** The commit, checks and criteria that the work began from. */
  commit?: string;
  checks: Check[];
  criteria: string[];
  /** When the task before it was finished. What has not changed since then was that task's work. */
  previousDoneAt?: string;
  /** How it ended, if an event says so. Its holder may also have died or gone idle. */
  end?: "released" | "taken away" | "done";
  /** What it had changed when it was released. */
  files?: string[];
}

export interface TaskHistory {
  /** Oldest first. */
  attempts: Attempt[];
  handover?: Handover & { time: string; branch?: string };
}

const TYPES = ["task.taken", "task.released", "task.done", "task.archived", "handover.left"] as const;
type Histories = { byTask: Record<string, TaskHistory>; lastDoneAt?: string };

const HISTORIES: Projection<Histories, typeof TYPES[number]> = {
  name: "task-histories",
  version: 1,
  types: TYPES,
  initial: () => ({ byTask: {} }),
  apply(histories, event) {
    const { type, data, time } = event;
    if (type === "task.archived") return data.ids.forEach((id) => delete histories.byTask[id]);
    if (type === "task.taken") return beginAttempt(histories, event);
    if (type === "handover.left") return keepHandover(histories, event);
    if (type === "task.done" && data.outcome && event.branch === undefined) histories.lastDoneAt = time;
    const attempt = historyIn(histories, data.id).attempts.findLast((attempt) => attempt.time <= time);
    if (!attempt) return;
    if (type === "task.done") attempt.end = "done";
    else {
      attempt.end = event.actor === attempt.actor ? "released" : "taken away";
      attempt.files = data.files;
    }
  },
};

function historyIn({ byTask }: Histories, id: string): TaskHistory {
  return Object.hasOwn(byTask, id) ? byTask[id]! : { attempts: [] };
}

/** A task's history, added to `histories` if it has none yet. */
function historyToChange(histories: Histories, id: string): TaskHistory {
  const history = historyIn(histories, id);
  histories.byTask[id] = history;
  return history;
}

function keepHandover(histories: Histories, { data, time }: LedgerEvent<"handover.left">): void {
  const { author, timestamp, body, branch, tasks = [] } = data;
  for (const id of tasks) {
    const history = historyToChange(histories, id);
    if (time >= (history.handover?.time ?? "")) history.handover = { author, timestamp, body, time, branch };
  }
}

function beginAttempt(histories: Histories, { data, actor, time, branch: sibling }: LedgerEvent<"task.taken">): void {
  const { id, commit, checks = [], criteria = [], branch = sibling } = data;
  const { attempts } = historyToChange(histories, id);
  // A sibling's events are applied after this worktree's, so time says where one belongs.
  const place = attempts.findLastIndex((attempt) => attempt.time <= time) + 1;
  const last = attempts[place - 1];
  const isSameBranch = last?.branch === undefined || last.branch === branch;
  if (last?.actor === actor && last.end !== "done" && isSameBranch) {
    delete last.end;
    delete last.files;
  } else {
    const previousDoneAt = sibling === undefined ? histories.lastDoneAt : undefined;
    attempts.splice(place, 0, { actor, time, branch, commit, checks, criteria, previousDoneAt });
  }
}

function siblingEventsByTask(session: Session): Map<string, LedgerEvent[]> {
  const byTask = new Map<string, LedgerEvent[]>();
  for (const event of session.unmerged(["task.taken", "task.released", "task.done", "handover.left"])) {
    const ids = event.type === "handover.left" ? event.data.tasks ?? [] : [event.data.id];
    for (const id of ids) byTask.getOrInsert(id, []).push(event);
  }
  return byTask;
}

/** With what other worktrees have done. */
export function historyOf(session: Session, taskId: string): TaskHistory {
  const own = historyIn(session.fold(HISTORIES), taskId);
  const elsewhere = session.once(siblingEventsByTask).get(taskId) ?? [];
  if (elsewhere.length === 0) return own;
  return historyIn(applyEvents(HISTORIES, { byTask: { [taskId]: structuredClone(own) } }, elsewhere), taskId);
}
