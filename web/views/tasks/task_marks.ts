import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { Age, Badge, Branch, Person, StatusIcon } from "../../ui/marks.ts";
import { statusWords } from "../../words/common.ts";
import { nowWords } from "../now/words.ts";
import { shownState, toggle } from "./actions.ts";
import { type BriefTask, isClosed, type Task } from "./task.ts";
import { taskWords } from "./words.ts";

const LABELS_IN_ROW_MAX = 3;

/** The sign of a task's state. On the board it is also its tick box. */
export function Tick({ task }: { task: BriefTask }): View {
  if (task.deleted) return htm`<${Icon} name="trash" tone="neutral" label=${taskWords.deletedOnes} />`;
  if (task.archived) return htm`<${StatusIcon} status=${task.state} />`;
  const state = shownState(task);
  const onClick = () => toggle(task);
  return htm`
    <button class="tick" role="checkbox" aria-checked=${state === "done"} aria-label=${task.text} onClick=${onClick}>
      <${StatusIcon} status=${state} />
    </button>
  `;
}

export function Proof({ proof, unproven }: Pick<Task, "proof"> & Partial<Pick<Task, "unproven">>): View {
  if (unproven) return htm`<${Badge} tone="warn" icon="warning" text=${taskWords.unproven} title=${unproven} />`;
  if (proof === "stale") return htm`<${Badge} tone="warn" icon="warning" text=${taskWords.recheck} />`;
  return proof && htm`<${Badge} tone="good" icon="claim" text=${taskWords.proven} />`;
}

export function DeletedBy({ deleted: { actor, time } }: { deleted: NonNullable<Task["deleted"]> }): View {
  if (actor === null) return htm`<span class="muted small">${taskWords.handEdit}</span>`;
  return htm`<${Person} name=${actor} /><${Age} time=${time} />`;
}

/** The machine of a holder who works in another clone. */
export function Machine({ task }: { task: Pick<Task, "held_elsewhere"> }): View {
  if (!task.held_elsewhere) return null;
  const { login } = task.held_elsewhere;
  return htm`<${Badge} text=${login ? nowWords.machineOf(login) : nowWords.otherMachine} />`;
}

/** That other clones do not know of a take or a change yet. */
function Unpushed({ task: { held_here_only, unpushed } }: { task: Task }): View {
  if (held_here_only) return htm`<${Badge} tone="warn" text=${taskWords.hereOnly} title=${taskWords.hereOnlyHint} />`;
  return htm`<${Badge} tone="warn" text=${unpushed && taskWords.unpushed} title=${taskWords.unpushedHint} />`;
}

function Labels({ labels }: Pick<Task, "labels">): View {
  const more = labels.slice(LABELS_IN_ROW_MAX);
  return htm`
    <span class="labels roomy">
      ${labels.slice(0, LABELS_IN_ROW_MAX).map((label) => htm`<span class="label truncate">${label}</span>`)}
      ${more.length > 0 && htm`<span class="label">+${more.length}</span>`}
    </span>
  `;
}

/** What says how far an open task has got. */
function Progress({ task: { waiting, criteria, pull_request, priority } }: { task: Task }): View {
  const met = criteria.filter(({ done }) => done).length;
  // The review is one of the things that it waits for.
  const waits = waiting.length > (pull_request ? 1 : 0) && taskWords.waits(waiting.length);
  return htm`
    <${Badge} text=${waits} title=${waiting.slice(0, 20).join("\n")} />
    <${Badge} tone="accent" text=${pull_request && statusWords.in_review} title=${pull_request} />
    <span class="slot roomy">
      <${Badge} icon="check" text=${criteria.length > 0 && `${met}/${criteria.length}`} title=${taskWords.criteria} />
    </span>
    <${Badge} text=${priority !== null && `P${priority}`} title=${taskWords.priority} />
  `;
}

/** A person may finish a task without its criteria. "Proven" speaks only of the checks, and alone would hide that. */
export function UnmetCriteria({ task: { state, criteria } }: { task: Pick<Task, "state" | "criteria"> }): View {
  const count = state === "done" ? criteria.filter(({ done }) => !done).length : 0;
  const text = count > 0 && taskWords.unmetCount(count);
  return htm`<${Badge} tone="warn" icon="failed" text=${text} title=${taskWords.finishedWithout} />`;
}

/** All that a row or a card says besides the task's text. */
export function TaskMarks({ task }: { task: Task }): View {
  const { holder, branch, unmerged, assignee } = task;
  const isOpen = !isClosed(task) && !task.deleted;
  return htm`
    <${Labels} labels=${task.labels} />
    <${Unpushed} task=${task} />
    ${isOpen && htm`<${Progress} task=${task} />`}
    <${UnmetCriteria} task=${task} />
    <${Proof} proof=${task.proof} unproven=${task.unproven} />
    <span class="slot place roomy"><${Machine} task=${task} /><${Branch} name=${unmerged ?? branch} /></span>
    <${Badge} text=${isOpen && !holder && assignee && `@${assignee}`} title=${taskWords.assignee} />
    <${Person} name=${holder} />
  `;
}
