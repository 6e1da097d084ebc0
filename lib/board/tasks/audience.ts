// Whom a task is for. A sub-task has the labels of the tasks above it, and their assignee unless it has its own.

import { type Actor, namesServedBy } from "../../core/actor.ts";
import { usualName } from "../../core/agent_name.ts";
import { CLIENT_NAMES } from "../../core/agent_shell.ts";
import type { BoardTask } from "../board_state.ts";
import { splitLabels } from "../format/task_comments.ts";
import type { TaskOrder } from "./order.ts";

export type TaskFilter = {
  /** A task must have all of them. */
  labels?: string[];
  assignee?: string;
};

function plainLabel(label: string): string {
  return label.replace(/^@/, "").normalize("NFC").toLowerCase();
}

/** Case and a leading `@` do not count. */
export function isSameLabel(a: string, b: string): boolean {
  return a === b || plainLabel(a) === plainLabel(b);
}

const SHORT_NAMES = new Map(Object.entries(CLIENT_NAMES).map(([short, own]) => [own.toLowerCase(), short]));

function plainName(name: string): string {
  const plain = plainLabel(name);
  return usualName(SHORT_NAMES.get(plain) ?? plain);
}

/** As for labels. And people assign a task to `codex`, while its client calls itself `codex-mcp-client`. */
function isSameName(a: string, b: string): boolean {
  return a === b || plainName(a) === plainName(b);
}

/** Whoever filters by an assignee asks on that name's behalf. */
export function isAssignedTo(assignee: string, actor: Actor, filter: TaskFilter): boolean {
  const names = filter.assignee === undefined ? namesServedBy(actor) : [filter.assignee];
  return names.some((name) => isSameName(assignee, name));
}

export function assigneeOf(order: TaskOrder, task: BoardTask | undefined): string | null {
  return task ? task.assignee ?? assigneeOf(order, order.above(task)) : null;
}

function hasLabel(order: TaskOrder, task: BoardTask | undefined, label: string): boolean {
  if (!task) return false;
  return task.labels.some((own) => isSameLabel(own, label)) || hasLabel(order, order.above(task), label);
}

export function matcherOf(order: TaskOrder, { labels = [], assignee }: TaskFilter): (task: BoardTask) => boolean {
  const wanted = splitLabels(labels);
  if (wanted.length === 0 && assignee === undefined) return () => true;
  return (task) =>
    wanted.every((label) => hasLabel(order, task, label)) &&
    (assignee === undefined || isSameName(assigneeOf(order, task) ?? "", assignee));
}

/** The labels and assignees that a filter could name, each in the first spelling that is found. */
export function namesInUse(tasks: readonly BoardTask[]): { labels: string[]; assignees: string[] } {
  const labels = new Set<string>();
  const assignees = new Set<string>();
  for (const task of tasks) {
    for (const label of task.labels) labels.add(label);
    if (task.assignee !== null) assignees.add(task.assignee);
  }
  const distinct = (names: Set<string>, plain: (name: string) => string): string[] =>
    Array.from(Map.groupBy(names, plain).values(), ([first]) => first!).sort((a, b) => a.localeCompare(b));
  return { labels: distinct(labels, plainLabel), assignees: distinct(assignees, plainName) };
}

/** The filter in words, as in "labelled api and assigned to codex". Empty if it lets every task through. */
export function filterWords({ labels = [], assignee }: TaskFilter): string {
  const parts = [labels.length > 0 && `labelled ${labels.join(", ")}`, assignee && `assigned to ${assignee}`];
  return parts.filter(Boolean).join(" and ");
}
