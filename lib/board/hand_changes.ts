// What another worktree has typed into the labels, assignee, pull request or criteria of a task. No event tells of it,
// yet it decides who may take the task and when it is finished.

import { hashText } from "../base/hash.ts";
import type { Session } from "../core/session.ts";
import { OWN_UPDATES } from "./projections.ts";
import type { TaskUpdate } from "./events.ts";
import type { Task } from "./task.ts";

/** One value that took the place of another. An item that a list gained has no `from`, and one that it lost no `to`. */
export interface HandChange {
  id: string;
  field: keyof TaskUpdate;
  from: string | null;
  to: string | null;
}

type Fields = Pick<Task, keyof TaskUpdate>;

/** A criterion that was deleted is left out: until the merge, no file but this one may lower what a task must meet. */
export function changesBetween(id: string, before: Fields, after: Fields): HandChange[] {
  const changes: HandChange[] = [];
  for (const field of ["assignee", "pull_request"] as const) {
    if (before[field] !== after[field]) changes.push({ id, field, from: before[field], to: after[field] });
  }
  for (const label of before.labels) {
    if (!after.labels.includes(label)) changes.push({ id, field: "labels", from: label, to: null });
  }
  for (const label of after.labels) {
    if (!before.labels.includes(label)) changes.push({ id, field: "labels", from: null, to: label });
  }
  for (const { text } of after.criteria) {
    if (!before.criteria.some((old) => old.text === text)) {
      changes.push({ id, field: "criteria", from: null, to: text });
    }
  }
  return changes;
}

export function showsChange(task: Fields, { field, from, to }: HandChange): boolean {
  if (field === "criteria") return task.criteria.some(({ text }) => text === to);
  if (field === "labels") return to === null ? !task.labels.includes(from!) : task.labels.includes(to);
  return task[field] === to;
}

/** An assignee or a pull request that was changed here too stays as it is here. */
export function withChange<Changed extends Fields>(task: Changed, change: HandChange): Changed {
  const { field, from, to } = change;
  if (showsChange(task, change)) return task;
  if (field === "criteria") return { ...task, criteria: [...task.criteria, { text: to!, done: false }] };
  if (field !== "labels") return task[field] === from ? { ...task, [field]: to } : task;
  return { ...task, labels: to === null ? task.labels.filter((label) => label !== from) : [...task.labels, to] };
}

/** An update records this for each change that its writer was shown, and so overrules. */
export function fingerprintOfChange({ id, field, from, to }: HandChange): string {
  return hashText(JSON.stringify([id, field, from, to])).slice(0, 12);
}

export function overruledChanges(session: Session): Set<string> {
  const updates = [...session.fold(OWN_UPDATES), ...session.unmerged(["task.updated"])];
  return new Set(updates.flatMap(({ data }) => data.over ?? []));
}
