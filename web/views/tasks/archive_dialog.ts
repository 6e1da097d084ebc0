import type { Input } from "../../data/api.ts";
import { change } from "../../data/change.ts";
import { useSnapshot } from "../../data/query.ts";
import { closeDialog, Dialog } from "../../ui/dialog.ts";
import { Form, type FormSpec } from "../../ui/form.ts";
import { htm, type View } from "../../ui/html.ts";
import { StatusIcon } from "../../ui/marks.ts";
import { someRows } from "../../ui/rows.ts";
import { showToast } from "../../ui/toasts.ts";
import type { Task, TaskWindow } from "./task.ts";
import { Proof, UnmetCriteria } from "./task_marks.ts";
import { taskWords } from "./words.ts";

type Filters = Pick<Input<"task window">, "labels" | "assignee" | "words">;

/** It archives the tasks that it lists, and not one that is finished while it is open: nobody has reviewed that yet. */
export function ArchiveTasksDialog({ filters }: { filters: Filters }): View {
  const { data, error } = useSnapshot("task window", { ...filters, lists: ["done", "dropped"] });
  return htm`<${Dialog} title=${taskWords.archiveTitle} error=${error}>${data && listAndForm(data)}<//>`;
}

function listAndForm({ windows, counts }: TaskWindow): View {
  const tasks = windows.flatMap((window) => window.tasks);
  const unlisted = counts.done + counts.dropped - tasks.length;
  const form: FormSpec<Record<string, never>> = {
    name: "archive tasks",
    fields: {},
    saved: {},
    action: taskWords.archive(tasks.length),
    async submit() {
      const { archived } = await change("task archive", { task_ids: tasks.map(({ id }) => id) });
      showToast({ text: taskWords.archived(archived) });
    },
    done: closeDialog,
  };
  return htm`
    <p class="soft">${taskWords.archiveIntro}</p>
    ${someRows(tasks, taskRow)}
    ${unlisted > 0 && htm`<p class="muted">${taskWords.archiveRest(unlisted)}</p>`}
    <${Form} ...${form} />
  `;
}

function taskRow(task: Task): View {
  const { id, text, state, proof, unproven } = task;
  return htm`
    <div class="row compact" key=${id}>
      <${StatusIcon} status=${state} />
      <p class="grow truncate">${text}</p>
      <${UnmetCriteria} task=${task} />
      <${Proof} proof=${proof} unproven=${unproven} />
    </div>
  `;
}
