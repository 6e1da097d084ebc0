import { useLayoutEffect } from "preact/hooks";
import { renameDraft } from "../../data/drafts.ts";
import { hrefWithin } from "../../shell/router.ts";
import { Button, IconButton } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View } from "../../ui/html.ts";
import { type Bindings, useKeys } from "../../ui/keys.ts";
import { Panel } from "../../ui/layout.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Gone, loaded } from "../../ui/states.ts";
import { kindWords, words } from "../../words/common.ts";
import { moveKeys, mover, release, remove, restore, take, taskKeys, toggle } from "./actions.ts";
import { Criteria } from "./criteria.ts";
import { TASK_DRAFTS, useTaskDetails } from "./followed_task.ts";
import { Links } from "./links.ts";
import { Notes } from "./notes.ts";
import { Review } from "./review.ts";
import { isClosed, isOnBoard, type TaskDetails } from "./task.ts";
import { DropTaskDialog, EditTaskDialog } from "./task_dialogs.ts";
import { TaskFacts, TaskNotices } from "./task_facts.ts";
import { taskWords } from "./words.ts";

/** The keys of the open task act only from its panel, and not from a row, link or form there, which is another thing. */
function whileFocused(bindings: Bindings): Bindings {
  function hasFocus(): boolean {
    const focused = document.activeElement;
    return Boolean(focused?.closest(".panel")) && !focused!.closest(".row, a, form");
  }
  return Object.fromEntries(Object.entries(bindings).map(([key, action]) => [key, () => hasFocus() && action?.()]));
}

/** A task that was opened by a link or a search takes the focus, so that the keys act on what was just opened. */
function focusPanel(): void {
  if (document.activeElement?.closest(".content .row.selected, input, textarea, select, dialog")) return;
  document.querySelector<HTMLElement>(".panel-body")?.focus({ preventScroll: true, focusVisible: false });
}

function moveToNewId(id: string, newId: string): void {
  renameDraft(TASK_DRAFTS.note(id), TASK_DRAFTS.note(newId));
  location.replace(hrefWithin("tasks", newId));
}

export function TaskPanel({ id }: { id: string }): View {
  // The last task stays until the next has come, and takes no key meanwhile.
  const answer = useTaskDetails(id);
  useLayoutEffect(() => {
    if (answer.newId) moveToNewId(id, answer.newId);
  }, [answer.newId]);
  const isGone = answer.error?.code === "not_found";
  const task = isGone ? undefined : answer.data;
  useKeys(task?.id === id ? whileFocused({ ...taskKeys(task), ...moveKeys(task) }) : {});
  useLayoutEffect(focusPanel, [id]);
  const frame = { kind: kindWords.task, id: task?.id ?? id, back: hrefWithin("tasks") };
  return htm`
    <${Panel} ...${frame} actions=${task && isOnBoard(task) && headerActions(task)}>
      ${isGone ? htm`<${Gone} />` : loaded(answer, (task) => htm`<${Details} key=${task.id} task=${task} />`)}
    <//>
  `;
}

function headerActions(task: TaskDetails): View {
  const [up, down] = [mover(task, -1), mover(task, 1)];
  return htm`
    <${IconButton} icon="up" label=${taskWords.moveUp} shortcut="Alt ↑" disabled=${!up} onClick=${up} />
    <${IconButton} icon="down" label=${taskWords.moveDown} shortcut="Alt ↓" disabled=${!down} onClick=${down} />
    <${IconButton} icon="trash" label=${words.delete} shortcut="Del" onClick=${() => remove(task)} />
  `;
}

function Details({ task }: { task: TaskDetails }): View {
  const { text, notes, state } = task;
  return htm`
    <div class="stack"><h2 class="record-title">${text}</h2>${notes && htm`<${Markdown} text=${notes} />`}</div>
    <div class="cluster">${buttonsOf(task)}</div>
    <${TaskNotices} task=${task} />
    <${TaskFacts} task=${task} />
    <${Criteria} task=${task} />
    ${state === "done" && htm`<${Review} task=${task} />`}
    <${Notes} task=${task} />
    <${Links} task=${task} />
  `;
}

function buttonsOf(task: TaskDetails): View {
  const { id, state } = task;
  if (!isOnBoard(task)) return htm`<${Button} primary label=${taskWords.restore} onClick=${() => restore(task)} />`;
  const tick = isClosed(task) ? { label: taskWords.reopen } : { label: taskWords.finish, icon: "check", primary: true };
  const drop = () => openDialog(DropTaskDialog, { task });
  return htm`
    <${Button} ...${tick} shortcut="X" onClick=${() => toggle(task)} />
    ${state === "ready" && htm`<${Button} label=${taskWords.take} onClick=${() => take(task)} />`}
    ${state === "held" && htm`<${Button} label=${taskWords.release} onClick=${() => release(task)} />`}
    <${Button} icon="edit" label=${words.edit} shortcut="E" onClick=${() => openDialog(EditTaskDialog, { id })} />
    ${!isClosed(task) && htm`<${Button} label=${taskWords.drop} onClick=${drop} />`}
  `;
}
