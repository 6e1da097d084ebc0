// A task as the texts of a form, and back.

import type { Input } from "../../data/api.ts";
import type { Field } from "../../ui/control.ts";
import { words } from "../../words/common.ts";
import type { TaskDetails } from "./task.ts";
import { taskWords } from "./words.ts";

export const BLANK = { text: "", notes: "", criteria: "", labels: "", assignee: "", priority: "", pull_request: "" };
export type TaskValues = typeof BLANK;

export function valuesOf(task: TaskDetails): TaskValues {
  return {
    text: task.text,
    notes: task.notes,
    criteria: task.criteria.map(({ text }) => text).join("\n"),
    labels: task.labels.join(", "),
    assignee: task.assignee ?? "",
    priority: String(task.priority ?? ""),
    pull_request: task.pull_request ?? "",
  };
}

export function fieldsOf(saved: TaskValues, assignees: readonly string[] = []): Record<keyof TaskValues, Field> {
  const priorities = [...new Set(["1", "2", "3", "4", saved.priority])].filter(Boolean)
    .map((value) => ({ value, label: `P${value}` }));
  return {
    text: { label: taskWords.text, required: true },
    notes: { label: taskWords.notes, placeholder: words.markdown, rows: 3 },
    criteria: { label: taskWords.criteria, placeholder: taskWords.criteriaHint, rows: 2 },
    labels: { label: taskWords.labels, placeholder: taskWords.labelsHint, half: true },
    assignee: { label: taskWords.assignee, placeholder: taskWords.anyone, suggestions: assignees, half: true },
    priority: {
      label: taskWords.priority,
      half: true,
      options: [{ value: "", label: taskWords.noPriority }, ...priorities],
    },
    pull_request: { label: taskWords.pullRequest, placeholder: "https://", half: true },
  };
}

function itemsOf(text: string, separator: RegExp): string[] {
  return text.split(separator).map((item) => item.trim()).filter(Boolean);
}

/** The values in the types that a task has them in. */
function typed(values: TaskValues) {
  return {
    text: values.text,
    notes: values.notes,
    criteria: itemsOf(values.criteria, /\n/),
    labels: itemsOf(values.labels, /[,，]/),
    assignee: values.assignee.trim() || undefined,
    priority: values.priority ? Number(values.priority) : undefined,
    pull_request: values.pull_request.trim() || undefined,
  };
}

export function newTask(values: TaskValues): Input<"task add"> {
  const { text, notes, criteria, labels, assignee, priority } = typed(values);
  return { text, notes: notes || undefined, accept: criteria, labels, assignee, priority };
}

type Edits = Omit<Input<"task edit">, "task_id">;

/** The edits that turn `base` into `values`, to be refused if one of those fields has changed. Undefined for none. */
export function editsOf(values: TaskValues, base: TaskValues): Edits | undefined {
  const [now, before] = [typed(values), typed(base)];
  const editOf: Record<keyof TaskValues, Edits> = {
    text: { text: now.text },
    notes: { notes: now.notes },
    // Those that stay keep their ticks.
    criteria: { clear: ["criteria"], accept: now.criteria },
    labels: { labels: now.labels },
    assignee: now.assignee ? { assignee: now.assignee } : { clear: ["assignee"] },
    priority: now.priority === undefined ? { clear: ["priority"] } : { priority: now.priority },
    pull_request: now.pull_request ? { pr: now.pull_request } : { clear: ["pr"] },
  };
  const changed = (Object.keys(editOf) as (keyof TaskValues)[]).filter((name) => values[name] !== base[name]);
  if (changed.length === 0) return undefined;
  const edits = changed.map((name) => editOf[name]);
  return {
    ...Object.assign({}, ...edits),
    clear: edits.flatMap(({ clear = [] }) => clear),
    seen: Object.fromEntries(changed.map((name) => [name, before[name] ?? null])),
  };
}
