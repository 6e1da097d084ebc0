import { CockpitError } from "../../base/errors.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { endLeases, resumeLease, suspendedLease } from "../../sharing/leases.ts";
import { recheckSiblings } from "../../sharing/siblings.ts";
import { blockToRestore, findArchived } from "../archive/archived.ts";
import { checkSiblingFiles, loadBoard } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import { branchToAwait } from "../deliveries.ts";
import { BoardFiles, writeBoard } from "../files.ts";
import { finishOf } from "../finishes.ts";
import { type Finish, type FinishPart, outcomeLines, type TaskOutcome } from "../finishing.ts";
import type { Criterion } from "../format/task_body.ts";
import { changeTask } from "../format/task_edits.ts";
import type { FileTask } from "../format/task_list.ts";
import { bypassedChecks } from "../hand_ticks.ts";
import { resolveGrounds } from "../proofs.ts";
import { judgeCriteria, type JudgedCriterion, withTicks } from "../tasks/criteria.ts";
import { inOwnFile, lookUp, matchOnBoard } from "../tasks/find.ts";
import { otherHolder } from "../tasks/holders.ts";
import { restoreBlock } from "../tasks/restore.ts";
import { writeCriteria } from "../tasks/update.ts";
import { CRITERIA } from "./tick_criteria.ts";
import * as field from "../../core/fields.ts";

/** The sibling's branch on which a task was finished, if it was. */
function finishedOn(task: FileTask | BoardTask): string | null {
  return task.completed && "unmerged" in task ? task.unmerged : null;
}

/** As `lookUp`. If a sibling seems to have finished the task, first checks that its work still exists. */
async function lookUpAfresh(session: Session, files: BoardFiles, typed: string): Promise<FileTask | BoardTask> {
  const found = await lookUp(session, files, typed);
  return finishedOn(found) && await recheckSiblings(session) ? lookUp(session, files, typed) : found;
}

/** The task, as this worktree's file has it. Refuses one that was dropped, or that a sibling has finished. */
async function ownTask(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  typed: string,
): Promise<FileTask> {
  const found = await lookUpAfresh(session, files, typed);
  if (found.dropped !== null) {
    const message = `${found.id} was dropped${found.dropped && `: "${found.dropped}"`}`;
    throw new CockpitError("refused", message, "If it is wanted after all, reopen it first");
  }
  if (finishedOn(found)) {
    const message = `${found.id} was finished on ${finishedOn(found)}, which is not merged here`;
    const hint = "Merge that branch. If it was rejected, or merged without its last records, reopen the task";
    throw new CockpitError("conflict", message, hint);
  }
  return inOwnFile(session, files, transaction, found.id);
}

type Progress = { done: number; total: number };

/** Counted before the edit, which spares parsing the file again. */
function progressAfter(files: BoardFiles, task: FileTask, completed: boolean): Progress {
  const tasks = files.state().tasks.filter((other) => other === task || other.dropped === null);
  return { done: tasks.filter((other) => other === task ? completed : other.completed).length, total: tasks.length };
}

type Request = { task_id: string; evidence?: string[]; unproven?: string; tick?: string[] };

type Result = Progress & { task_id: string; text: string; completed: boolean; rests_on: string[] };

type Finished = Result & TaskOutcome & { held_by?: string; awaits_merge?: string };

/** What was judged before the write lock was taken. */
interface Prepared {
  /** What each step adds to finishing the task. */
  parts: FinishPart[];
  criteria: JudgedCriterion[];
  /** The criteria as they were read, before this call's ticks. */
  read: Criterion[];
}

/** Undefined for a repeated call, so that a retry never drops a proof. */
async function prepare(session: Session, request: Request): Promise<Prepared | undefined> {
  const { task_id, evidence = [], unproven, tick = [] } = request;
  const files = new BoardFiles(session.workspace);
  const parts: FinishPart[] = [{
    rests_on: await resolveGrounds(session, evidence),
    outcome: unproven ? { unproven } : {},
  }];
  const task = await lookUpAfresh(session, files, task_id);
  const isRepeated = task.completed && evidence.length === 0 && !unproven && !bypassedChecks(session, task);
  if (finishedOn(task) || task.dropped !== null || isRepeated) return undefined;
  const criteria = await judgeCriteria(session, { ...task, criteria: withTicks(task, tick, true) });
  for (const step of await session.app.finishSteps()) {
    parts.push(await step({ id: task.id, text: task.text, criteria, unproven }, session));
  }
  return { parts, criteria, read: task.criteria };
}

function refuseIfCriteriaChanged(id: string, before: readonly Criterion[], now: readonly Criterion[]): void {
  const gist = (criteria: readonly Criterion[]): string =>
    JSON.stringify(criteria.map(({ text, done }) => [text, done]));
  if (gist(before) === gist(now)) return;
  throw new CockpitError("conflict", `The criteria of ${id} changed meanwhile`, "Read them, then finish it again");
}

/** Ticks the task and its criteria in the file, and records the proof. */
async function recordFinish(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  { id, text }: FileTask,
  { parts, criteria, read }: Prepared,
): Promise<Finish & { awaits_merge?: string }> {
  const rests_on = [...new Set(parts.flatMap((part) => part.rests_on ?? []))];
  const outcome: TaskOutcome = Object.assign({}, ...parts.map((part) => part.outcome));
  const awaits_merge = await branchToAwait(session, id);
  refuseIfCriteriaChanged(id, read, (await lookUp(session, files, id)).criteria);
  writeCriteria(files, transaction, id, criteria);
  for (const part of parts) part.record?.(transaction);
  files.edit("state", changeTask(files.state(), files.state().byId.get(id)!, { completed: true }));
  const extras = { ...Object.keys(outcome).length > 0 && { outcome }, ...awaits_merge && { awaits_merge } };
  transaction.record("task.done", { id, text, rests_on, ...extras });
  if (awaits_merge) transaction.record("task.delivered", { id, text });
  transaction.afterCommit(() => endLeases(session.workspace, [id]));
  return { rests_on, outcome, awaits_merge };
}

async function finish(request: Request, session: Session): Promise<Finished> {
  await checkSiblingFiles(session);
  // Judging can mean hashing files, which must not happen under the lock.
  const prepared = await prepare(session, request);
  return writeBoard(session, async (files, transaction) => {
    const task = await ownTask(session, files, transaction, request.task_id);
    const { id, text } = task;
    if (!prepared && !task.completed) {
      throw new CockpitError("conflict", `${id} was reopened meanwhile`, "Finish it again");
    }
    const held_by = otherHolder(session, id);
    const progress = progressAfter(files, task, true);
    const { rests_on, outcome, awaits_merge } = prepared
      ? await recordFinish(session, files, transaction, task, prepared)
      : { rests_on: [], outcome: finishOf(session, id).outcome };
    return {
      task_id: id,
      text,
      completed: true,
      rests_on,
      ...progress,
      held_by,
      awaits_merge,
      unexercised: [],
      ...outcome,
    };
  });
}

async function reopen(typed: string, session: Session): Promise<Result> {
  await checkSiblingFiles(session);
  return writeBoard(session, async (files, transaction) => {
    const archived = findArchived(session, typed);
    if (archived && !matchOnBoard(session, (await loadBoard(session, files)).byId, typed)) {
      restoreBlock(session, files, transaction, blockToRestore(session, archived));
    }
    const found = await lookUp(session, files, typed);
    const task = await inOwnFile(session, files, transaction, found.id);
    const { id, text } = task;
    const progress = progressAfter(files, task, false);
    if (finishedOn(found) && !task.completed) transaction.record("task.reopened", { id, text, elsewhere: true });
    else if (task.completed) {
      files.edit("state", changeTask(files.state(), task, { completed: false, dropped: null }));
      const { workspace } = session;
      const holder = task.dropped === null ? undefined : suspendedLease(workspace, id)?.holder;
      transaction.record("task.reopened", { id, text, holder });
      transaction.afterCommit(() => holder ? resumeLease(workspace, id) : endLeases(workspace, [id]));
    }
    return { task_id: id, text, completed: false, rests_on: [], ...progress };
  });
}

export const finishTask = defineOperation({
  name: "task done",
  summary: "Finish a task. An agent needs its criteria met, and the listed checks passing",
  effect: "write",
  input: {
    task_id: field.id("The task"),
    evidence: field.optional(field.list(field.id("Run or claim that proves it"))),
    unproven: field.optional(field.line("Why it is finished although the checks do not pass")),
    tick: field.optional(CRITERIA),
  },
  cli: { positional: ["task_id"], example: "cockpit task done task-7k2m" },
  run: finish,
  render(result) {
    const { task_id, text, rests_on, done, total, held_by } = result;
    const proof = rests_on.length > 0 ? `, ${result.unproven ? "citing" : "proven by"} ${rests_on.join(", ")}` : "";
    return [
      `Done ${task_id}  ${text}${proof}  (${done} of ${total})`,
      ...outcomeLines(result),
      ...result.awaits_merge ? ["Commit .context/ with its code: that tells other trees when they have it."] : [],
      ...held_by ? [`It was held by ${held_by}.`] : [],
    ].join("\n");
  },
});

export const reopenTask = defineOperation({
  name: "task reopen",
  summary: "Open a finished, dropped or archived task again, also one finished on a branch that will not be merged",
  effect: "write",
  input: { task_id: field.id("The task") },
  cli: { positional: ["task_id"], example: "cockpit task reopen task-7k2m" },
  run: ({ task_id }, session) => reopen(task_id, session),
  render: ({ task_id, text }) => `Reopened ${task_id}  ${text}`,
});
