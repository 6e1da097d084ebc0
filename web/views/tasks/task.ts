import type { Result } from "../../data/api.ts";

export type TaskWindow = Result<"task window">;
/** A task as a row or a card has it. */
export type Task = TaskWindow["windows"][number]["tasks"][number];
export type TaskDetails = Result<"task details">;
/** The least that is needed to name a task and act on it. */
export type BriefTask = Pick<Task, "id" | "text" | "state" | "archived" | "deleted">;

/** In the order that work flows. */
const STATES: readonly Task["state"][] = ["ready", "held", "blocked", "done"];

/** The states to offer. Most boards have no dropped task. */
export function statesOf(counts: TaskWindow["counts"] | undefined): readonly Task["state"][] {
  return counts?.dropped ? [...STATES, "dropped"] : STATES;
}

export function isClosed({ state }: Pick<Task, "state">): boolean {
  return state === "done" || state === "dropped";
}

/** An archived or deleted task can only be read and restored. */
export function isOnBoard({ archived, deleted }: BriefTask): boolean {
  return !archived && !deleted;
}
