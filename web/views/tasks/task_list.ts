import { attempt } from "../../data/change.ts";
import { hrefWithin } from "../../shell/router.ts";
import { IconButton } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { onKeys } from "../../ui/keys.ts";
import { Row, stepRows } from "../../ui/rows.ts";
import { matchList } from "../../ui/virtual_list.ts";
import { viewWords, words } from "../../words/common.ts";
import { remove, shownState, taskKeys } from "./actions.ts";
import { dragSource, dropPlace, dropTarget } from "./dragging.ts";
import type { Task } from "./task.ts";
import { TaskMarks, Tick } from "./task_marks.ts";

/** Deeper tasks are drawn at this level, to leave room for their text. */
const INDENT_MAX = 8;

export interface TasksProps {
  /** Those that pass the filters, in the order of the file. */
  tasks: readonly Task[];
  byId: ReadonlyMap<string, Task>;
  openId?: string;
}

/** The keys of a row or card that has the focus. Deleting it hands the focus on. */
export function focusedTaskKeys(task: Task, tasks: readonly Task[]): (event: KeyboardEvent) => void {
  function removeAndMoveOn(): void {
    stepRows(1);
    remove(task);
  }
  return onKeys({ ...taskKeys(task, tasks), delete: removeAndMoveOn });
}

/** The outline of the board. Where a filter hides the levels above, a task names its parent instead. */
export function TaskList({ tasks, byId, openId }: TasksProps): View {
  const whole = tasks.length === byId.size;
  function row(task: Task): View {
    const dropBefore = ({ id }: Task) =>
      id === task.id ? undefined : () => attempt("task edit", { task_id: id, before: task.id });
    return htm`
      <${Row}
        class=${classes("task nested", shownState(task), dropPlace.value === task.id && "drop-before")}
        style=${{ "--depth": whole ? Math.min(task.depth, INDENT_MAX) : 0 }}
        href=${hrefWithin("tasks", task.id)}
        selected=${task.id === openId}
        lead=${htm`<${Tick} task=${task} />`}
        title=${task.text}
        aside=${!whole && byId.get(task.parent ?? "")?.text}
        onKeyDown=${focusedTaskKeys(task, tasks)}
        ...${dragSource(task)}
        ...${dropTarget(task.id, dropBefore)}
      >
        <${TaskMarks} task=${task} />
        <span class="on-hover roomy">
          <${IconButton} icon="trash" label=${words.delete} shortcut="Del" onClick=${() => remove(task)} />
        </span>
      <//>
    `;
  }
  return matchList({ label: viewWords.tasks, items: tasks, keyOf: ({ id }) => id, row, reveal: openId });
}
