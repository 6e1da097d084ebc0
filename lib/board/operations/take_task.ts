import { CockpitError } from "../../base/errors.ts";
import { defineOperation } from "../../core/operation.ts";
import { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { currentBranch, currentCommit } from "../../git/refs.ts";
import { endLeases, grantLease, type Lease } from "../../sharing/leases.ts";
import { callerKey } from "../../sharing/presence.ts";
import { isOfOtherClone } from "../../sharing/remote_leases.ts";
import { recheckSiblings } from "../../sharing/siblings.ts";
import { lastProblem } from "../../sharing/sync/target.ts";
import { checkSiblingFiles, loadBoard } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import { BoardFiles } from "../files.ts";
import type { Check } from "../format/checks_section.ts";
import { findTask } from "../tasks/find.ts";
import { leasesInForce } from "../tasks/holders.ts";
import { Tasks } from "../tasks/views.ts";
import * as field from "../../core/fields.ts";

const NOT_SHARED =
  "The git directory cannot be written from here, so other worktrees will not see that you hold this task.";

function heldBy(id: string, { holder, branch }: Lease, hint: string): CockpitError {
  return new CockpitError("conflict", `${id} is held by ${holder}${branch ? ` on ${branch}` : ""}`, hint);
}

/** The task that was asked for, if the caller may have it. Asking again for one's own changes nothing. */
function chosen(tasks: Tasks, typed: string, key: string): BoardTask {
  const task = findTask(tasks.board, typed);
  const lease = tasks.leases.get(task.id);
  const other = "Take the best ready task instead, by giving no id";
  if (task.completed) {
    throw new CockpitError("refused", `${task.id} is done${task.unmerged ? `, on ${task.unmerged}` : ""}`, other);
  }
  if (lease && lease.key !== key) throw heldBy(task.id, lease, other);
  const waiting = lease ? [] : tasks.waiting(task);
  if (waiting.length > 0) {
    throw new CockpitError("refused", `${task.id} is not ready: it waits for ${waiting.slice(0, 5).join(", ")}`, other);
  }
  return task;
}

/** What finishing the task will compare with. */
async function startingPoint(workspace: Workspace): Promise<{ commit?: string; checks?: Check[] }> {
  const commit = workspace.git && await currentCommit(workspace.git);
  const checks = new BoardFiles(workspace).checks();
  return { ...commit && { commit }, ...checks.length > 0 && { checks } };
}

/** `tasks` is the board as it was just before the lease. */
type Grant = { id: string | undefined; shared: boolean; tasks: Tasks };

/** Leases the named task, or the best ready one, within this clone. */
async function leaseTask(session: Session, typed: string | undefined): Promise<Grant> {
  const { git } = session.workspace;
  await checkSiblingFiles(session);
  let tasks!: Tasks;
  const granted = await grantLease(session, git ? await currentBranch(git) : null, async () => {
    // A sibling may have finished a task while this call waited for the lock.
    session.refresh();
    tasks = await Tasks.load(session);
    const seemsTaken = typed ? findTask(tasks.board, typed).unmerged !== null : tasks.ready().length === 0;
    if (seemsTaken && await recheckSiblings(session)) tasks = await Tasks.load(session);
    return (typed ? chosen(tasks, typed, callerKey(session)) : tasks.ready()[0])?.id;
  });
  return { ...granted, tasks };
}

function notConfirmed({ home }: Workspace): string | undefined {
  if (!home?.settings.remote) return undefined;
  const reason = lastProblem(home) ?? "The remote is slow to answer";
  return `You hold it in this clone alone, so another machine may take it too. ${reason}`;
}

export const takeTask = defineOperation({
  name: "task take",
  summary: "Hold the best ready task, or a named one, so that nobody else starts it",
  effect: "write",
  input: { task_id: field.optional(field.id("By default, the best ready task")) },
  cli: { positional: ["task_id"], example: "cockpit task take --as codex" },
  mcp: {
    tool: "cockpit_take_task",
    set: "board",
    description: "Hold a task so that no other agent starts it",
    json: true,
  },
  async run({ task_id }, session) {
    const { workspace, app } = session;
    let grant!: Grant;
    const isEverywhere = await app.sharing.confirmLease(session, async () => {
      grant = await session.write(() => leaseTask(session, task_id));
      return grant.id === undefined ? undefined : { id: grant.id, isNew: !grant.tasks.leases.has(grant.id) };
    });
    const { id, shared, tasks } = grant;
    if (id === undefined) {
      return { task_id: null, open_tasks: tasks.board.tasks.filter(({ completed }) => !completed).length };
    }
    const { text, notes } = tasks.board.byId.get(id)!;
    if (!tasks.leases.has(id)) {
      const start = await startingPoint(workspace);
      await session.write((transaction) => transaction.record("task.taken", { id, text, ...start }));
    }
    const exclusive = isEverywhere ? "everywhere" : shared ? "clone" : "worktree";
    const warning = shared ? !isEverywhere && notConfirmed(workspace) : NOT_SHARED;
    return {
      task_id: id,
      text,
      holder: session.actor.name,
      exclusive,
      ...notes && { notes },
      ...warning && { warning },
    };
  },
  render: (result) =>
    result.task_id === null
      ? `No task is ready${result.open_tasks ? `: ${result.open_tasks} open, all held or waiting` : ""}.`
      : [`You hold ${result.task_id}  ${result.text}`, result.notes, result.warning].filter(Boolean).join("\n"),
});

export const releaseTask = defineOperation({
  name: "task release",
  summary: "Let go of a task without finishing it",
  effect: "write",
  input: { task_id: field.id("The task"), force: field.flag("Even if someone else holds it") },
  cli: { positional: ["task_id"], example: "cockpit task release task-7k2m" },
  run: ({ task_id, force }, session) =>
    session.write(async (transaction) => {
      const { id, text } = findTask(await loadBoard(session), task_id);
      const lease = leasesInForce(session).get(id);
      if (lease && lease.key !== callerKey(session) && !force) {
        throw heldBy(id, lease, "Only its holder releases it, unless you pass --force");
      }
      if (lease) transaction.record("task.released", { id, text, ...isOfOtherClone(lease) && { since: lease.since } });
      transaction.afterCommit(() => endLeases(session.workspace, [id]));
      return { task_id: id, text, released: lease !== undefined };
    }),
  render: ({ task_id, text, released }) => released ? `Released ${task_id}  ${text}` : `Nobody holds ${task_id}.`,
});
