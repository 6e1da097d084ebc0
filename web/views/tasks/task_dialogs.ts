import { useState } from "preact/hooks";
import { attempt, change } from "../../data/change.ts";
import { useQuery, useSteadyQuery } from "../../data/query.ts";
import { formDialog, waitingDialog } from "../../ui/form.ts";
import { htm, type View } from "../../ui/html.ts";
import type { IconName } from "../../ui/icon.ts";
import { type Choice, Picker } from "../../ui/picker.ts";
import { Problem } from "../../ui/states.ts";
import { showToast } from "../../ui/toasts.ts";
import { words } from "../../words/common.ts";
import { TASK_DRAFTS, useFollowedTask } from "./followed_task.ts";
import type { BriefTask, Task } from "./task.ts";
import { BLANK, editsOf, fieldsOf, newTask, type TaskValues, valuesOf } from "./task_form.ts";
import { taskWords } from "./words.ts";

const CHOICES_SHOWN = 50;
const CLOSED_ICONS: Partial<Record<Task["state"], IconName>> = { done: "done", dropped: "failed" };

function useAssignees(): string[] | undefined {
  return useQuery("task window", {}, { patient: true }).data?.assignees;
}

interface NewTaskProps {
  parent?: string;
  /** What the form starts with. */
  label?: string;
  assignee?: string;
}

export function NewTaskDialog({ parent, label = "", assignee = "" }: NewTaskProps): View {
  const saved = { ...BLANK, labels: label, assignee };
  const { pull_request: _, ...fields } = fieldsOf(saved, useAssignees());
  return formDialog(parent ? taskWords.addSubtask : taskWords.add, {
    // Under other filters the form starts with other values, which would look like someone else's edit.
    name: `new task ${[parent, label, assignee].filter(Boolean).join(" ")}`,
    fields,
    saved,
    action: taskWords.create,
    async submit(values) {
      await change("task add", { ...newTask(values), parent });
      showToast({ text: taskWords.added(values.text) });
    },
  });
}

async function save(task_id: string, values: TaskValues, base: TaskValues): Promise<void> {
  const edits = editsOf(values, base);
  if (edits) await change("task edit", { task_id, ...edits });
}

export function EditTaskDialog({ id }: { id: string }): View {
  const { data: task, error } = useFollowedTask(id, TASK_DRAFTS.edit);
  const assignees = useAssignees();
  if (!task) return waitingDialog(taskWords.editTask, error);
  const saved = valuesOf(task);
  return formDialog(taskWords.editTask, {
    name: TASK_DRAFTS.edit(id),
    fields: fieldsOf(saved, assignees),
    saved,
    action: words.save,
    submit: (values, base) => save(task.id, values, base),
  });
}

export function CriteriaDialog({ id }: { id: string }): View {
  const { data: task, error } = useFollowedTask(id, TASK_DRAFTS.criteria);
  if (!task) return waitingDialog(taskWords.editCriteria, error);
  const saved = valuesOf(task);
  return formDialog(taskWords.editCriteria, {
    name: TASK_DRAFTS.criteria(id),
    intro: taskWords.criteriaIntro,
    fields: { criteria: { label: taskWords.criteria, rows: 5, unlabelled: true } },
    saved,
    action: words.save,
    submit: (values, base) => save(task.id, values, base),
  });
}

export function DropTaskDialog({ task: { id, text } }: { task: BriefTask }): View {
  const held = useQuery("task details", { task_id: id }).data?.held_within ?? [];
  const warnings = held.map(({ holder, text }) => htm`${" "}<strong>${taskWords.losesTask(holder, text)}</strong>`);
  async function reopen(ids: string[]): Promise<boolean> {
    for (const task_id of ids) if (!await attempt("task reopen", { task_id })) return false;
    return true;
  }
  return formDialog(taskWords.dropTask, {
    name: `drop ${id}`,
    intro: [taskWords.dropIntro(text), warnings],
    fields: { reason: { label: taskWords.dropReason, required: true } },
    saved: { reason: "" },
    action: taskWords.dropTask,
    async submit({ reason }) {
      const { sub_tasks } = await change("task drop", { task_id: id, reason });
      showToast({ text: taskWords.dropped(text, sub_tasks.length), undo: () => reopen([id, ...sub_tasks]) });
    },
  });
}

interface PickerProps {
  label: string;
  /** The task that another is being picked for. */
  except: string;
  onPick(task: Task): unknown;
}

export function TaskPicker({ label, except, onPick }: PickerProps): View {
  const [text, setText] = useState("");
  const { data, error, behind } = useSteadyQuery("task window", { words: text, lists: ["all"], rows: CHOICES_SHOWN });
  const choices = (data?.windows[0]?.tasks ?? []).filter(({ id }) => id !== except).map((task): Choice => ({
    icon: CLOSED_ICONS[task.state] ?? "ready",
    title: task.text,
    aside: task.id,
    pick: () => onPick(task),
  }));
  const problem = error && htm`<div class="padded"><${Problem} error=${error} /></div>`;
  return htm`<${Picker} ...${{ label, text, choices, problem }} onText=${setText} pending=${behind} />`;
}
