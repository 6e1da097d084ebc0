import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { currentBranch, currentCommit } from "../../git/refs.ts";
import { endLeases, grantLease, type Lease } from "../../sharing/leases.ts";
import { callerKey } from "../../sharing/presence.ts";
import { isOfOtherClone } from "../../sharing/remote_leases.ts";
import { recheckSiblings } from "../../sharing/siblings.ts";
import { lastProblem } from "../../sharing/sync/target.ts";
import type { EventData } from "../../store/ledger/event.ts";
import { checkSiblingFiles, loadBoard } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import { BoardFiles } from "../files.ts";
import { criteriaTexts } from "../task.ts";
import { assigneeOf, filterWords, isAssignedTo, matcherOf, type TaskFilter } from "../tasks/audience.ts";
import { briefingLines, briefingOf } from "../tasks/briefing.ts";
import { recordRelease } from "../tasks/earlier_work.ts";
import { findOnBoard } from "../tasks/find.ts";
import { leasesInForce } from "../tasks/holders.ts";
import { markRead } from "../tasks/last_read.ts";
import { Tasks } from "../tasks/views.ts";
import { TASK_FILTERS } from "./list_tasks.ts";
import * as field from "../../core/fields.ts";

declare module "../../core/session.ts" {
  interface App {
    /** What someone who has just taken this task must know of others' work. It never stops the take. */
    taskWarnings(session: Session, taskId: string): Promise<string[]>;
  }
}

const NOT_SHARED =
  "The git directory cannot be written from here, so other worktrees will not see that you hold this task.";

function heldBy(id: string, { holder, branch }: Lease, hint: string): CockpitError {
  return new CockpitError("conflict", `${id} is held by ${holder}${branch ? ` on ${branch}` : ""}`, hint);
}

type Request = TaskFilter & { task_id?: string };

/** The task that was asked for, if the caller may have it. Asking again for one's own changes nothing. */
function chosen(session: Session, tasks: Tasks, typed: string, filter: TaskFilter): BoardTask {
  const task = findOnBoard(session, tasks.board, typed);
  const lease = tasks.leases.get(task.id);
  const other = "Take the best ready task instead, by giving no id";
  if (task.completed) {
    const state = task.dropped === null ? "is done" : "was dropped";
    throw new CockpitError("refused", `${task.id} ${state}${task.unmerged ? `, on ${task.unmerged}` : ""}`, other);
  }
  if (lease && lease.key !== callerKey(session)) throw heldBy(task.id, lease, other);
  if (lease) return task;
  const assignee = assigneeOf(tasks.order, task);
  if (assignee !== null && !isAssignedTo(assignee, session.actor, filter)) {
    const hint = `${other}. If you are ${assignee} under another name, give that as the assignee`;
    throw new CockpitError("refused", `${task.id} is assigned to ${assignee}, and you are ${session.actor.name}`, hint);
  }
  if (!matcherOf(tasks.order, filter)(task)) {
    throw new CockpitError("refused", `${task.id} is not "${filterWords(filter)}"`, "Give its id alone");
  }
  // One that is in review is not handed out, but someone must be able to answer the review.
  const waiting = tasks.waiting(task, { review: false });
  if (waiting.length > 0) {
    throw new CockpitError("refused", `${task.id} is not ready: it waits for ${waiting.slice(0, 5).join(", ")}`, other);
  }
  return task;
}

/** What finishing the task will compare with. */
async function startingPoint(
  workspace: Workspace,
  task: BoardTask,
): Promise<Omit<EventData["task.taken"], "id" | "text">> {
  const { git } = workspace;
  const [branch, commit] = git ? [await currentBranch(git), await currentCommit(git)] : [];
  const checks = new BoardFiles(workspace).checks();
  const criteria = criteriaTexts(task);
  return {
    ...branch && { branch },
    ...commit && { commit },
    ...checks.length > 0 && { checks },
    ...criteria.length > 0 && { criteria },
  };
}

/** `tasks` is the board as it was just before the lease. */
type Grant = { id: string | undefined; shared: boolean; tasks: Tasks };

/** Leases the named task, or the best ready one, within this clone. */
async function leaseTask(session: Session, { task_id: typed, ...filter }: Request): Promise<Grant> {
  const { git } = session.workspace;
  await checkSiblingFiles(session);
  let tasks!: Tasks;
  const granted = await grantLease(session, git ? await currentBranch(git) : null, async () => {
    // A sibling may have finished a task while this call waited for the lock.
    session.refresh();
    tasks = await Tasks.load(session);
    const best = (): BoardTask | undefined => tasks.readyFor(session.actor, filter)[0];
    const first = typed ? findOnBoard(session, tasks.board, typed) : best();
    const seemsTaken = typed ? first!.unmerged !== null : first === undefined;
    const hasNews = seemsTaken && await recheckSiblings(session);
    if (hasNews) tasks = await Tasks.load(session);
    if (typed) return chosen(session, tasks, typed, filter).id;
    return (hasNews ? best() : first)?.id;
  });
  return { ...granted, tasks };
}

/** Why nothing was handed out. */
type NoneReady = {
  task_id: null;
  open_tasks: number;
  filter?: string;
  /** The assignees of the tasks that are ready for others, and the caller's own name. */
  ready_for?: string[];
  you?: string;
};

function noneReady(session: Session, tasks: Tasks, filter: TaskFilter): NoneReady {
  const open = tasks.board.tasks.filter(({ completed }) => !completed).filter(matcherOf(tasks.order, filter));
  const assignees = [...new Set(tasks.ready(filter).flatMap((task) => assigneeOf(tasks.order, task) ?? []))];
  return {
    task_id: null,
    open_tasks: open.length,
    ...filterWords(filter) && { filter: filterWords(filter) },
    ...assignees.length > 0 && { ready_for: assignees, you: session.actor.name },
  };
}

function noneReadyText({ open_tasks, filter, ready_for, you }: NoneReady): string {
  const start = `No task ${filter ? `${filter} ` : ""}is ready`;
  if (ready_for) return `${start} for ${you}: the ready ones are assigned to ${shortList(ready_for)}.`;
  return `${start}${open_tasks ? `: ${open_tasks} open, all held or waiting` : ""}.`;
}

/** Where a lease is known: in every clone, in this clone's worktrees, or in this worktree alone. */
type Exclusive = "everywhere" | "clone" | "worktree";

function leaseWarning({ home }: Workspace, { shared }: Grant, isEverywhere: boolean): string | undefined {
  if (!shared) return NOT_SHARED;
  if (isEverywhere || !home?.settings.remote) return undefined;
  const reason = lastProblem(home) ?? "The remote is slow to answer";
  return `You hold it in this clone alone, so another machine may take it too. ${reason}`;
}

export const takeTask = defineOperation({
  name: "task take",
  summary: "Hold the best ready task, or a named one, so that nobody else starts it",
  effect: "write",
  input: { task_id: field.optional(field.id("By default, the best ready task")), ...TASK_FILTERS },
  cli: { positional: ["task_id"], flags: { label: "labels" }, example: "cockpit task take --as codex --label api" },
  mcp: {
    tool: "cockpit_take_task",
    set: "board",
    description: "Hold a task so that no other agent starts it",
    explain: ["task_id"],
    json: true,
  },
  async run(request, session) {
    const { workspace, app } = session;
    let grant!: Grant;
    const isEverywhere = await app.sharing.confirmLease(session, async () => {
      grant = await session.write(() => leaseTask(session, request));
      return grant.id === undefined ? undefined : { id: grant.id, isNew: !grant.tasks.leases.has(grant.id) };
    });
    const { id, shared, tasks } = grant;
    if (id === undefined) return noneReady(session, tasks, request);
    const task = tasks.board.byId.get(id)!;
    const { text } = task;
    const briefing = await briefingOf(session, tasks.board, task);
    markRead(session, task);
    if (!tasks.leases.has(id)) {
      const start = await startingPoint(workspace, task);
      await session.write((transaction) => transaction.record("task.taken", { id, text, ...start }));
    }
    const overlaps = await session.app.taskWarnings(session, id);
    const inClone: Exclusive = shared ? "clone" : "worktree";
    const exclusive: Exclusive = isEverywhere ? "everywhere" : inClone;
    const warning = leaseWarning(workspace, grant, isEverywhere);
    return {
      task_id: id,
      text,
      holder: session.actor.name,
      exclusive,
      ...briefing,
      ...overlaps.length > 0 && { overlaps },
      ...warning && { warning },
    };
  },
  render(result) {
    if (result.task_id === null) return noneReadyText(result);
    const { task_id, text, overlaps = [], warning } = result;
    const lines = [`You hold ${task_id}  ${text}`, ...briefingLines(result), ...overlaps];
    if (warning) lines.push(warning);
    return lines.join("\n");
  },
});

export const releaseTask = defineOperation({
  name: "task release",
  summary: "Let go of a task without finishing it",
  effect: "write",
  input: { task_id: field.id("The task"), force: field.flag("Even if someone else holds it") },
  cli: { positional: ["task_id"], example: "cockpit task release task-7k2m" },
  run: ({ task_id, force }, session) =>
    session.write(async (transaction) => {
      const { id, text } = findOnBoard(session, await loadBoard(session), task_id);
      const lease = leasesInForce(session).get(id);
      if (lease && lease.key !== callerKey(session) && !force) {
        throw heldBy(id, lease, "Only its holder releases it, unless you pass --force");
      }
      if (lease?.key === callerKey(session)) await recordRelease(session, transaction, { id, text });
      else if (lease) {
        transaction.record("task.released", { id, text, ...isOfOtherClone(lease) && { since: lease.since } });
      }
      transaction.afterCommit(() => endLeases(session.workspace, [id]));
      return { task_id: id, text, released: lease !== undefined };
    }),
  render: ({ task_id, text, released }) => released ? `Released ${task_id}  ${text}` : `Nobody holds ${task_id}.`,
});
