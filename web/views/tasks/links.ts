// The tasks that the open one is linked with.

import type { Input } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { hrefWithin } from "../../shell/router.ts";
import { IconButton } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View } from "../../ui/html.ts";
import type { IconName } from "../../ui/icon.ts";
import { onKeys } from "../../ui/keys.ts";
import { Section } from "../../ui/layout.ts";
import { Badge } from "../../ui/marks.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { showToast } from "../../ui/toasts.ts";
import { statusWords, words } from "../../words/common.ts";
import { remove, taskKeys } from "./actions.ts";
import { type BriefTask, isOnBoard, type TaskDetails } from "./task.ts";
import { NewTaskDialog, TaskPicker } from "./task_dialogs.ts";
import { Tick } from "./task_marks.ts";
import { taskWords } from "./words.ts";

type Edits = Omit<Input<"task edit">, "task_id">;

interface Editing {
  add?: { label: string; onClick(): void };
  /** The button at the end of a row. Del on the row does the same. */
  cut?: { icon: IconName; label: string; act(task: BriefTask): unknown };
}

export function Links({ task }: { task: TaskDetails }): View {
  const { links } = task;
  const editing = isOnBoard(task) ? editingOf(task) : {};
  return [
    linkSection(taskWords.subtasks, links.sub_tasks, editing.sub_tasks),
    linkSection(taskWords.after, links.after, editing.after),
    linkSection(taskWords.partOf, links.parent, editing.parent),
    linkSection(taskWords.unblocks, links.needed_by),
  ];
}

function editingOf(
  { id: task_id, after, parent, next }: TaskDetails,
): Partial<Record<keyof TaskDetails["links"], Editing>> {
  const edit = (edits: Edits): Promise<unknown> => attempt("task edit", { task_id, ...edits });
  function picking(label: string, onPick: (other: BriefTask) => unknown): Editing["add"] {
    return { label, onClick: () => openDialog(TaskPicker, { label, onPick, except: task_id }) };
  }
  function unlinking(editsFor: (other: BriefTask) => [unlink: Edits, undo: Edits]): Editing["cut"] {
    async function act(other: BriefTask): Promise<void> {
      const [unlink, undo] = editsFor(other);
      if (await edit(unlink)) showToast({ text: taskWords.unlinked(other.text), undo: () => edit(undo) });
    }
    return { icon: "close", label: taskWords.unlink, act };
  }
  return {
    sub_tasks: {
      add: { label: taskWords.addSubtask, onClick: () => openDialog(NewTaskDialog, { parent: task_id }) },
      cut: { icon: "trash", label: words.delete, act: remove },
    },
    after: {
      add: picking(taskWords.addAfter, ({ id }) => edit({ after: [...after, id], seen: { after } })),
      cut: unlinking((other) => {
        const rest = after.filter((id) => id !== other.id);
        return [{ after: rest, seen: { after } }, { after, seen: { after: rest } }];
      }),
    },
    parent: {
      add: picking(taskWords.setParent, ({ id }) => edit({ parent: id, seen: { parent } })),
      cut: unlinking(({ id }) => [
        { clear: ["parent"], seen: { parent } },
        { ...next ? { before: next } : { parent: id }, seen: { parent: null } },
      ]),
    },
  };
}

function linkSection(title: string, tasks: readonly BriefTask[], { add, cut }: Editing = {}): View {
  if (!add && tasks.length === 0) return null;
  function row(task: BriefTask): View {
    const onCut = () => cut?.act(task);
    const button = cut && htm`<${IconButton} icon=${cut.icon} label=${cut.label} shortcut="Del" onClick=${onCut} />`;
    return htm`
      <${Row}
        key=${task.id}
        class="compact"
        href=${hrefWithin("tasks", task.id)}
        lead=${htm`<${Tick} task=${task} />`}
        title=${task.text}
        onKeyDown=${onKeys(taskKeys(task, onCut))}
      >
        <${Badge} text=${task.archived ? statusWords.archived : task.deleted && taskWords.deletedOnes} />
        ${button && htm`<span class="on-hover">${button}</span>`}
      <//>
    `;
  }
  const action = add && htm`<${IconButton} icon="plus" ...${add} />`;
  return htm`<${Section} title=${title} count=${tasks.length} action=${action}>${someRows(tasks, row)}<//>`;
}
