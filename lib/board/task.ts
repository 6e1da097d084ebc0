// A task, whole, and the shorter form in which events store one.

import type { StateFile } from "./format/state_file.ts";
import type { Criterion, TaskBody } from "./format/task_body.ts";
import type { TaskFields } from "./format/task_line.ts";
import { bodyOf, type FileTask } from "./format/task_list.ts";

export interface Task extends TaskFields, TaskBody {
  parent: string | null;
}

type AlwaysStored = "id" | "text" | "completed" | "parent" | "after" | "priority";

/** The other fields are left out where they are empty. In an edit, `notes` is absent if they did not change. */
export type TaskRecord = Pick<Task, AlwaysStored> & Partial<Omit<Task, AlwaysStored>>;

export function taskOfRecord(record: TaskRecord): Task {
  return wholeTask(record, record.parent);
}

/** One literal, because spreading makes a long board several times slower to read. */
function wholeTask(record: Omit<TaskRecord, "parent">, parent: string | null): Task {
  const { id, text, completed, after, priority } = record;
  return {
    id,
    text,
    completed,
    parent,
    after,
    priority,
    labels: record.labels ?? [],
    assignee: record.assignee ?? null,
    pull_request: record.pull_request ?? null,
    old_id: record.old_id ?? null,
    dropped: record.dropped ?? null,
    notes: record.notes ?? "",
    criteria: record.criteria ?? [],
    added_notes: record.added_notes ?? [],
  };
}

export function recordOf(task: Task): TaskRecord {
  const { id, text, completed, parent, after, priority, dropped, ...optional } = taskOfRecord(task);
  const filled = Object.entries(optional).filter(([, value]) => value !== null && value.length > 0);
  const alwaysStored = { id, text, completed, parent, after, priority };
  return { ...alwaysStored, ...Object.fromEntries(filled), ...dropped !== null && { dropped } };
}

export function criteriaTexts({ criteria }: { criteria: readonly Criterion[] }): string[] {
  return criteria.map(({ text }) => text);
}

export function taskInFile(file: StateFile, task: FileTask): Task {
  return Object.assign(wholeTask(task, task.above?.id ?? null), bodyOf(file, task));
}

/** Finished, and not dropped. */
export function isDone({ completed, dropped }: Pick<Task, "completed" | "dropped">): boolean {
  return completed && dropped === null;
}

export function statusOf({ completed, dropped }: Pick<Task, "completed" | "dropped">): "open" | "done" | "dropped" {
  if (dropped !== null) return "dropped";
  return completed ? "done" : "open";
}
