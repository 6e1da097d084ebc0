// A box that is ticked in state.md passes no check, and nothing tells whether a person or an agent ticked it.

import type { Session } from "../core/session.ts";
import type { Projection } from "../store/ledger/ledger.ts";
import type { BoardTask } from "./board_state.ts";
import { BoardFiles } from "./files.ts";
import { finishOf } from "./finishes.ts";
import type { Finish } from "./finishing.ts";
import { isDone } from "./task.ts";

const TYPES = ["task.added", "task.copied", "task.taken", "task.reopened", "task.done", "task.dropped"] as const;

/** The tasks that are open as far as the ledger knows. */
const LEFT_OPEN: Projection<Set<string>, typeof TYPES[number]> = {
  name: "tasks-left-open",
  version: 2,
  types: TYPES,
  initial: () => new Set(),
  apply(open, { type, data }) {
    if (type === "task.done" || type === "task.dropped" || "completed" in data && data.completed) open.delete(data.id);
    else open.add(data.id);
  },
};

function listsChecks({ workspace }: Session): boolean {
  return new BoardFiles(workspace).checks().length > 0;
}

type Ticked = Pick<BoardTask, "id" | "completed" | "dropped"> & Partial<Pick<BoardTask, "unmerged">>;

/** Whether a task was ticked in the file, in a project whose checks would otherwise have had to pass. */
export function bypassedChecks(session: Session, task: Ticked): boolean {
  return isDone(task) && !task.unmerged && session.once(listsChecks) && session.fold(LEFT_OPEN).has(task.id);
}

/** What was recorded when a task was finished, or else that it is unproven for having bypassed the checks. */
export function finishToShow(session: Session, task: Ticked): Finish {
  if (!bypassedChecks(session, task)) return finishOf(session, task.id);
  return { rests_on: [], outcome: { unproven: "its box was ticked in state.md, which asks for no check" } };
}
