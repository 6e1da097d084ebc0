import { recordHref } from "../../shell/records.ts";
import { hrefWithin } from "../../shell/router.ts";
import { openDialog } from "../../ui/dialog.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Count, StatusIcon } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { statusWords } from "../../words/common.ts";
import { release, take, toggle } from "./actions.ts";
import { dragSource, dropPlace, dropTarget } from "./dragging.ts";
import { isClosed, statesOf, type Task } from "./task.ts";
import { DropTaskDialog } from "./task_dialogs.ts";
import { focusedTaskKeys } from "./task_list.ts";
import { TaskMarks, Tick } from "./task_marks.ts";
import type { TaskLists } from "./task_window.ts";

const CARD_PX = 92;

/** The lists that the columns draw, for `useTaskLists`. */
export const COLUMN_WINDOWS = { lists: ["ready", "held", "blocked", "done", "dropped"], rows: 80 } as const;

/** What moving a task to a column means. Nothing moves to Blocked: that follows from what a task waits for. */
function moveTo(state: Task["state"], task: Task): (() => unknown) | undefined {
  if (state === task.state || state === "blocked") return undefined;
  if (isClosed(task)) return state === "ready" ? () => toggle(task) : undefined;
  if (state === "dropped") return () => openDialog(DropTaskDialog, { task });
  if (state === "held") return () => take(task);
  if (state === "done") return () => toggle(task);
  return task.state === "held" ? () => release(task) : undefined;
}

/** A column for each state. A board of the `past` can only be looked at. */
export function TaskColumns({ lists, openId, past }: { lists: TaskLists; openId?: string; past?: boolean }): View {
  const { counts } = lists.data!;
  function card(task: Task): View {
    const behaviour = past ? { href: recordHref("task", task.id), status: task.state } : {
      href: hrefWithin("tasks", task.id),
      lead: htm`<${Tick} task=${task} />`,
      onKeyDown: focusedTaskKeys(task),
      ...dragSource(task),
    };
    return htm`
      <${Row}
        class=${classes("card task-card", task.state)}
        selected=${task.id === openId}
        title=${htm`<span class="clamp">${task.text}</span>`}
        ...${behaviour}
      >
        <footer>
          <${TaskMarks} task=${task} /><span class="grow truncate muted">${task.dropped || task.parent_text}</span>
        </footer>
      <//>
    `;
  }
  function column(state: Task["state"]): View {
    const label = statusWords[state];
    const drop = dropTarget(state, (task) => moveTo(state, task));
    return htm`
      <section class=${classes("column", dropPlace.value === state && "drop-in")} aria-label=${label} ...${drop}>
        <header><${StatusIcon} status=${state} /><h2>${label}</h2><${Count} of=${counts[state]} /></header>
        ${lists.draw(state, { label, row: card, rowPx: CARD_PX })}
      </section>
    `;
  }
  return htm`<div class="columns" tabindex="0">${statesOf(counts).map(column)}</div>`;
}
