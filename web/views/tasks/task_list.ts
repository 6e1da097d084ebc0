import { attempt } from "../../data/change.ts";
import { hrefWithin } from "../../shell/router.ts";
import { Button, IconButton } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { onKeys } from "../../ui/keys.ts";
import { Row, stepRows } from "../../ui/rows.ts";
import { viewWords, words } from "../../words/common.ts";
import { moveKeys, remove, restore, shownState, taskKeys } from "./actions.ts";
import { dragSource, dropPlace, dropTarget } from "./dragging.ts";
import { isOnBoard, type Task } from "./task.ts";
import { DeletedBy, TaskMarks, Tick } from "./task_marks.ts";
import type { ListName, TaskLists } from "./task_window.ts";
import { taskWords } from "./words.ts";

/** Deeper tasks are drawn at this level, to leave room for their text. */
const INDENT_MAX = 8;

/** The keys of a row or card that has the focus. Deleting it hands the focus on. */
export function focusedTaskKeys(task: Task): (event: KeyboardEvent) => void {
  function removeAndMoveOn(): void {
    stepRows(1);
    remove(task);
  }
  return onKeys({ ...taskKeys(task, removeAndMoveOn), ...moveKeys(task) });
}

interface Props {
  lists: TaskLists;
  list: ListName;
  openId?: string;
}

/** The outline of the tasks. Where a filter hides the levels above, a task names its parent instead. */
export function TaskList({ lists, list, openId }: Props): View {
  const { counts, totals, place } = lists.data!;
  const whole = counts[list] === totals[place];
  function row(task: Task): View {
    const depth = whole ? Math.min(task.depth, INDENT_MAX) : 0;
    return htm`
      <${Row}
        class=${classes("task nested", shownState(task), dropPlace.value === task.id && "drop-before")}
        style=${{ "--depth": depth }}
        href=${hrefWithin("tasks", task.id)}
        selected=${task.id === openId}
        lead=${htm`<${Tick} task=${task} />`}
        title=${task.text}
        aside=${task.dropped || (depth === 0 && task.parent_text)}
        ...${isOnBoard(task) && handlersOf(task)}
      >
        <${TaskMarks} task=${task} />
        ${isOnBoard(task) ? deleteButton(task) : wayBack(task)}
      <//>
    `;
  }
  return lists.draw(list, { label: viewWords.tasks, row });
}

function handlersOf(task: Task): object {
  function dropBefore({ id }: Task): (() => unknown) | undefined {
    return id === task.id ? undefined : () => attempt("task edit", { task_id: id, before: task.id });
  }
  return { onKeyDown: focusedTaskKeys(task), ...dragSource(task), ...dropTarget(task.id, dropBefore) };
}

function deleteButton(task: Task): View {
  const button = htm`<${IconButton} icon="trash" label=${words.delete} shortcut="Del" onClick=${() => remove(task)} />`;
  return htm`<span class="on-hover roomy">${button}</span>`;
}

function wayBack(task: Task): View {
  const { deleted } = task;
  return htm`
    ${deleted && htm`<span class="cluster roomy"><${DeletedBy} deleted=${deleted} /></span>`}
    <${Button} label=${taskWords.restore} onClick=${() => restore(task)} />
  `;
}
