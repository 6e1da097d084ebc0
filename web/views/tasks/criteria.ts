import { attempt } from "../../data/change.ts";
import { IconButton, useOnce } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View } from "../../ui/html.ts";
import { onKeys } from "../../ui/keys.ts";
import { Section } from "../../ui/layout.ts";
import { Icon, type IconName, type Tone } from "../../ui/icon.ts";
import { someRows } from "../../ui/rows.ts";
import { isClosed, isOnBoard, type TaskDetails } from "./task.ts";
import { CriteriaDialog } from "./task_dialogs.ts";
import { taskWords } from "./words.ts";

const SHOWN_AT_FIRST = 12;

/** Those of a closed task stay as they were when it was closed. */
function isEditable(task: TaskDetails): boolean {
  return isOnBoard(task) && !isClosed(task);
}

export function Criteria({ task }: { task: TaskDetails }): View {
  const { id, criteria } = task;
  if (criteria.length === 0 && !isEditable(task)) return null;
  const look = criteria.length > 0
    ? { icon: "edit", label: taskWords.editCriteria }
    : { icon: "plus", label: taskWords.addCriteria };
  const action = isEditable(task) &&
    htm`<${IconButton} ...${look} onClick=${() => openDialog(CriteriaDialog, { id })} />`;
  const row = (criterion: TaskDetails["criteria"][number]): View =>
    htm`<${Criterion} key=${criterion.text} task=${task} index=${criteria.indexOf(criterion)} />`;
  return htm`
    <${Section} title=${taskWords.criteria} count=${criteria.length} action=${action}>
      ${someRows(criteria, row, SHOWN_AT_FIRST)}
    <//>
  `;
}

function Criterion({ task, index }: { task: TaskDetails; index: number }): View {
  const { id, criteria, outcome } = task;
  const { text, done, lacks, automatic } = criteria[index]!;
  const [toggle] = useOnce(() =>
    attempt("task tick", { task_id: id, criteria: [index + 1], undo: done, seen: { criteria } })
  );
  const wasSkipped = outcome.unmet_criteria?.includes(text) ?? false;
  const sign = htm`<${Icon} ...${lookOf(done, wasSkipped)} label=${done ? taskWords.met : taskWords.notMet} />`;
  const isTickable = isEditable(task) && !automatic;
  const box = htm`
    <button class="tick" role="checkbox" aria-checked=${done} aria-label=${text} onClick=${() => toggle()}>
      ${sign}
    </button>
  `;
  const remark = wasSkipped ? taskWords.finishedWithout : lacks ?? (automatic && taskWords.automatic);
  const keys = onKeys({ x: toggle, e: () => openDialog(CriteriaDialog, { id }) });
  return htm`
    <div class="row tall criterion" onKeyDown=${keys}>
      ${isTickable ? box : sign}
      <div class="grow"><p>${text}</p>${remark && htm`<p class="muted small">${remark}</p>`}</div>
    </div>
  `;
}

function lookOf(isMet: boolean, wasSkipped: boolean): { name: IconName; tone: Tone } {
  if (isMet) return { name: "done", tone: "good" };
  return wasSkipped ? { name: "failed", tone: "bad" } : { name: "ready", tone: "neutral" };
}
