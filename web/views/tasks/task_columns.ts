import { attempt } from "../../data/change.ts";
import { recordHref } from "../../shell/records.ts";
import { hrefWithin } from "../../shell/router.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Count } from "../../ui/layout.ts";
import { StatusIcon } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { virtualList } from "../../ui/virtual_list.ts";
import { statusWords } from "../../words/common.ts";
import { release, STATES, type Task, toggle } from "./actions.ts";
import { dragSource, dropPlace, dropTarget } from "./dragging.ts";
import { focusedTaskKeys, type TasksProps } from "./task_list.ts";
import { TaskMarks, Tick } from "./task_marks.ts";

const CARD_PX = 92;

/** What moving a task to a column means. Nothing moves to Blocked: that follows from what a task waits for. */
function moveTo(state: Task["state"], task: Task): (() => unknown) | undefined {
  if (state === task.state || state === "blocked") return undefined;
  if (state === "held") return task.completed ? undefined : () => attempt("task take", { task_id: task.id });
  if (state === "done" || task.completed) return () => toggle(task);
  return task.state === "held" ? () => release(task) : undefined;
}

/** A column for each state. A board of the `past` can only be looked at. */
export function TaskColumns({ tasks, byId, openId, past }: TasksProps & { past?: boolean }): View {
  const byState = Object.groupBy(tasks, ({ state }) => state);
  function card(task: Task, column: readonly Task[]): View {
    const live = !past && { ...dragSource(task), onKeyDown: focusedTaskKeys(task, column) };
    return htm`<${Row}
      class=${classes("card task-card", task.state)}
      href=${past ? recordHref("task", task.id) : hrefWithin("tasks", task.id)}
      selected=${task.id === openId}
      lead=${past ? htm`<${StatusIcon} status=${task.state} />` : htm`<${Tick} task=${task} />`}
      title=${htm`<span class="clamp">${task.text}</span>`}
      ...${live}
    >
      <footer><${TaskMarks} task=${task} /><span class="truncate muted small">${
      byId.get(task.parent ?? "")?.text
    }</span></footer>
    <//>`;
  }
  return htm`<div class="columns">
    ${
    STATES.map((state) => {
      const items = byState[state] ?? [];
      return htm`<section class=${classes("column", dropPlace.value === state && "drop-in")} aria-label=${
        statusWords[state]
      } ...${dropTarget(state, (task) => moveTo(state, task))}>
        <header><${StatusIcon} status=${state} /><h2>${statusWords[state]}</h2><${Count} of=${items.length} /></header>
        ${
        virtualList({
          label: statusWords[state],
          items,
          keyOf: ({ id }) => id,
          row: (task) => card(task, items),
          rowPx: CARD_PX,
          reveal: openId,
        })
      }
      </section>`;
    })
  }
  </div>`;
}
