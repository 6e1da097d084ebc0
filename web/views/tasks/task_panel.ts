import { attempt } from "../../data/change.ts";
import { hrefWithin } from "../../shell/router.ts";
import { Button, IconButton } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View } from "../../ui/html.ts";
import { useKeys } from "../../ui/keys.ts";
import { facts, Panel, Section } from "../../ui/layout.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Branch, Person, Status, StatusIcon } from "../../ui/marks.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { Gone } from "../../ui/states.ts";
import { kindWords, words } from "../../words/common.ts";
import { Grounds } from "../evidence/grounds.ts";
import { mover, release, remove, shownState, type Task, taskKeys, toggle } from "./actions.ts";
import { EditTaskDialog, NewTaskDialog, TaskPicker, useWholeTask } from "./task_dialogs.ts";
import { Proof } from "./task_marks.ts";
import { taskWords } from "./words.ts";

interface Props {
  task: Task;
  all: readonly Task[];
  byId: ReadonlyMap<string, Task>;
}

export function TaskPanel({ id, all, byId }: Omit<Props, "task"> & { id: string }): View {
  const task = byId.get(id);
  useKeys(task ? taskKeys(task, all) : {});
  const [up, down] = task ? [mover(task, all, -1), mover(task, all, 1)] : [];
  const actions = task && htm`
    <${IconButton} icon="up" label=${taskWords.moveUp} shortcut="Alt ↑" disabled=${!up} onClick=${up} />
    <${IconButton} icon="down" label=${taskWords.moveDown} shortcut="Alt ↓" disabled=${!down} onClick=${down} />
    <${IconButton} icon="trash" label=${words.delete} shortcut="Del" onClick=${() => remove(task)} />
  `;
  return htm`<${Panel} kind=${kindWords.task} id=${id} back=${hrefWithin("tasks")} actions=${actions}>
    ${
    task
      ? htm`<${Details} task=${task} byId=${byId} /><${Relations} task=${task} all=${all} byId=${byId} />`
      : htm`<${Gone} />`
  }
  <//>`;
}

function Details({ task, byId }: Omit<Props, "all">): View {
  const notes = useWholeTask(task.id)?.notes;
  // Tasks that it waits for are listed below, with their state.
  const obstacles = task.waiting.filter((reason) => !byId.has(reason.split(" ").at(-1)!));
  return htm`
    <div class="stack">
      <h2 class="record-title">${task.text}</h2>
      ${notes && htm`<${Markdown} text=${notes} />`}
    </div>
    <div class="cluster">
      <${Button} primary=${!task.completed} icon=${task.completed ? "refresh" : "check"} label=${
    task.completed ? taskWords.reopen : taskWords.finish
  } shortcut="X" onClick=${() => toggle(task)} />
      ${
    task.state === "ready" && htm`<${Button} label=${taskWords.take} onClick=${() =>
      attempt("task take", { task_id: task.id })} />`
  }
      ${task.state === "held" && htm`<${Button} label=${taskWords.release} onClick=${() => release(task)} />`}
      <${Button} icon="edit" label=${words.edit} shortcut="E" onClick=${() =>
    openDialog(EditTaskDialog, { id: task.id })} />
    </div>
    ${
    facts([
      [words.status, htm`<${Status} status=${shownState(task)} /><${Proof} proof=${task.proof} />`],
      [taskWords.holder, task.holder && htm`<${Person} name=${task.holder} />`],
      [words.branch, (task.unmerged ?? task.branch) && htm`<${Branch} name=${task.unmerged ?? task.branch} />`],
      [taskWords.priority, task.priority !== null && `P${task.priority}`],
      [taskWords.waitsFor, obstacles.length > 0 && htm`<${Markdown} text=${obstacles.join("\n")} />`],
    ])
  }
    ${task.rests_on.length > 0 && htm`<${Grounds} id=${task.id} />`}
  `;
}

function Relations({ task, all, byId }: Props): View {
  const task_id = task.id;
  const known = (ids: (string | null)[]) => ids.flatMap((id) => byId.get(id ?? "") ?? []);
  const pick = (label: string, onPick: (other: Task) => unknown) => () =>
    openDialog(TaskPicker, {
      label,
      onPick,
      tasks: all.filter(({ id }) => id !== task_id && !task.after.includes(id)),
    });
  const setAfter = (after: string[]) =>
    attempt("task edit", after.length > 0 ? { task_id, after } : { task_id, clear: ["after"] });
  return htm`
    <${Related} title=${taskWords.subtasks} tasks=${
    all.filter(({ parent }) => parent === task_id)
  } addLabel=${taskWords.addSubtask} add=${() => openDialog(NewTaskDialog, { parent: task_id })} />
    <${Related} title=${taskWords.after} tasks=${known(task.after)} addLabel=${taskWords.addAfter} add=${
    pick(taskWords.addAfter, ({ id }) => setAfter([...task.after, id]))
  } unlink=${(other: Task) => setAfter(task.after.filter((id) => id !== other.id))} />
    <${Related} title=${taskWords.partOf} tasks=${known([task.parent])} addLabel=${taskWords.setParent} add=${
    pick(taskWords.setParent, ({ id }) => attempt("task edit", { task_id, parent: id }))
  } unlink=${() => attempt("task edit", { task_id, clear: ["parent"] })} />
    <${Related} title=${taskWords.unblocks} tasks=${all.filter(({ after }) => after.includes(task_id))} />
  `;
}

interface RelatedProps {
  title: string;
  tasks: readonly Task[];
  addLabel?: string;
  add?(): void;
  unlink?(task: Task): unknown;
}

function Related({ title, tasks, addLabel, add, unlink }: RelatedProps): View {
  if (!add && tasks.length === 0) return null;
  return htm`<${Section} title=${title} count=${tasks.length} action=${
    add && htm`<${IconButton} icon="plus" label=${addLabel} onClick=${add} />`
  }>
    ${
    someRows(tasks, (task) =>
      htm`<${Row} key=${task.id} href=${
        hrefWithin("tasks", task.id)
      } lead=${htm`<${StatusIcon} status=${task.state} />`} title=${task.text}>
      ${
        unlink && htm`<span class="on-hover"><${IconButton} icon="close" label=${taskWords.unlink} onClick=${() =>
          unlink(task)} /></span>`
      }
    <//>`)
  }
  <//>`;
}
