import { href } from "../../shell/router.ts";
import { htm, type View } from "../../ui/html.ts";
import { facts } from "../../ui/layout.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Badge, Branch, Person, Status } from "../../ui/marks.ts";
import { notice } from "../../ui/notice.ts";
import { statusWords, words } from "../../words/common.ts";
import { shownState } from "./actions.ts";
import type { TaskDetails } from "./task.ts";
import { DeletedBy, Machine, Proof } from "./task_marks.ts";
import { taskWords } from "./words.ts";

/** What a person must know before acting on the task. */
export function TaskNotices({ task }: { task: TaskDetails }): View {
  return [
    task.dropped && notice("neutral", taskWords.whyDropped, task.dropped),
    task.deleted?.actor === null && notice("neutral", taskWords.cutByHand, taskWords.cutByHandHint),
    task.held_here_only && notice("warn", taskWords.hereOnly, taskWords.hereOnlyHint),
    task.unpushed && notice("warn", taskWords.unpushed, taskWords.unpushedHint),
  ];
}

export function TaskFacts({ task }: { task: TaskDetails }): View {
  const { holder, priority, deleted, unmerged, last_attempt: attempt, pull_request } = task;
  const worker = attempt && !holder && htm`<${Person} name=${attempt.actor} /><${Branch} name=${attempt.branch} />`;
  const holding = htm`<${Person} name=${holder} /><${Machine} task=${task} /><${Branch} name=${task.branch} />`;
  // The tasks that it waits for are listed below, with their state.
  const obstacles = task.obstacles.join("\n");
  return facts([
    [words.status, status(task)],
    [taskWords.deletedBy, deleted && htm`<${DeletedBy} deleted=${deleted} />`],
    [taskWords.holder, holder && holding],
    [taskWords.workedOnBy, worker],
    [taskWords.unmerged, unmerged && htm`<${Branch} name=${unmerged} />`],
    [taskWords.pullRequest, pull_request && pullRequest(pull_request)],
    [taskWords.assignee, assignee(task)],
    [taskWords.labels, task.labels.length > 0 && task.labels.map((label) => labelLink(task, label))],
    [taskWords.priority, priority !== null && `P${priority}`],
    [taskWords.waitsFor, obstacles && htm`<${Markdown} text=${obstacles} />`],
  ]);
}

function status(task: TaskDetails): View {
  if (task.deleted) return htm`<${Badge} icon="trash" text=${taskWords.deletedOnes} />`;
  return htm`
    <${Status} status=${shownState(task)} /><${Proof} proof=${task.proof} unproven=${task.unproven} />
    <${Badge} text=${task.archived && statusWords.archived} />
  `;
}

function assignee({ assignee, inherited_assignee }: TaskDetails): View {
  if (assignee) return htm`<${Person} name=${assignee} />`;
  const origin = htm`<span class="muted">${taskWords.inherited}</span>`;
  return inherited_assignee && htm`<${Person} name=${inherited_assignee} />${origin}`;
}

/** Leads to all tasks that have the label, in the place where this one is. */
function labelLink({ archived, deleted }: TaskDetails, label: string): View {
  const state = archived ? "archived" : deleted && "deleted";
  return htm`<a class="label truncate" href=${href(["tasks"], { state, label })}>${label}</a>`;
}

/** Anyone may have written it, so only a web address becomes a link. */
function pullRequest(address: string): View {
  if (!/^https?:\/\//i.test(address)) return address;
  return htm`<a class="link pull-request" href=${address} target="_blank" rel="noopener noreferrer">${address}</a>`;
}
