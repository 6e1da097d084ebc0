import { CockpitError } from "../../base/errors.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { endLeases, liveLeases } from "../../sharing/leases.ts";
import { callerKey } from "../../sharing/presence.ts";
import { recheckSiblings } from "../../sharing/siblings.ts";
import { checkSiblingFiles } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import { writeBoard } from "../files.ts";
import { changeTask } from "../format/task_edits.ts";
import type { FileTask } from "../format/task_list.ts";
import { resolveGrounds } from "../proofs.ts";
import { inOwnFile, lookUp } from "../tasks/find.ts";

/** The sibling's branch on which a task was finished, if it was. */
function finishedOn(task: FileTask | BoardTask): string | null {
  return task.completed && "unmerged" in task ? task.unmerged : null;
}

async function setCompleted(session: Session, typed: string, completed: boolean, evidence?: string[]) {
  // Judging evidence can mean hashing files, which must not happen under the lock.
  const rests_on = await resolveGrounds(session, evidence);
  await checkSiblingFiles(session);
  return writeBoard(session, async (files, transaction) => {
    let found = await lookUp(session, files, typed);
    if (finishedOn(found) && await recheckSiblings(session)) found = await lookUp(session, files, typed);
    if (finishedOn(found)) {
      const message = `${found.id} was finished on ${finishedOn(found)}, which is not merged here`;
      throw new CockpitError("conflict", message, "Merge that branch, or change the task there");
    }
    const task = await inOwnFile(session, files, transaction, found.id);
    const { id, text } = task;
    const lease = liveLeases(session.workspace).get(id);
    // Anyone may tick a task, since one agent may take it over MCP and finish it on the CLI. The reply names the
    // holder.
    const held_by = completed && lease?.key !== callerKey(session) ? lease?.holder : undefined;
    const file = files.state();
    let done = 0;
    for (const other of file.tasks) if (other === task ? completed : other.completed) done++;
    // A repeated call changes nothing, so a retry never drops a proof.
    if (task.completed !== completed || rests_on.length > 0) {
      files.edit("state", changeTask(file, task, { completed }));
      if (completed) transaction.record("task.done", { id, text, rests_on });
      else transaction.record("task.reopened", { id, text });
      transaction.afterCommit(() => endLeases(session.workspace, [id]));
    }
    return { task_id: id, text, completed, rests_on, done, total: file.tasks.length, held_by };
  });
}

export const finishTask = defineOperation({
  name: "task done",
  summary: "Tick a task, with the run or claim that proves it if you have one",
  effect: "write",
  input: {
    task_id: field.id("The task"),
    evidence: field.optional(field.list(field.id("Run or claim that proves it"))),
  },
  cli: { positional: ["task_id"], example: "cockpit task done task-7k2m --evidence run-9xq4" },
  run: ({ task_id, evidence }, session) => setCompleted(session, task_id, true, evidence),
  render({ task_id, text, rests_on, done, total, held_by }) {
    const proof = rests_on.length > 0 ? `, proven by ${rests_on.join(", ")}` : "";
    return `Done ${task_id}  ${text}${proof}  (${done} of ${total})${held_by ? `\nIt was held by ${held_by}.` : ""}`;
  },
});

export const reopenTask = defineOperation({
  name: "task reopen",
  summary: "Untick a task",
  effect: "write",
  input: { task_id: field.id("The task") },
  cli: { positional: ["task_id"], example: "cockpit task reopen task-7k2m" },
  run: ({ task_id }, session) => setCompleted(session, task_id, false),
  render: ({ task_id, text }) => `Reopened ${task_id}  ${text}`,
});
