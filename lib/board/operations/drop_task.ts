import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { suspendLeases } from "../../sharing/leases.ts";
import { loadBoard } from "../board.ts";
import { writeBoard } from "../files.ts";
import { changeTask } from "../format/task_edits.ts";
import { findOnBoard, inOwnFile } from "../tasks/find.ts";
import { otherHolder } from "../tasks/holders.ts";

export const dropTask = defineOperation({
  name: "task drop",
  summary: "Close a task that will not be done, with its open sub-tasks",
  effect: "write",
  input: { task_id: field.id("The task"), reason: field.line("Why it will not be done") },
  cli: { positional: ["task_id"], example: 'cockpit task drop task-7k2m --reason "The API is going away"' },
  run: ({ task_id, reason }, session) =>
    writeBoard(session, async (files, transaction) => {
      const board = await loadBoard(session, files);
      const task = findOnBoard(session, board, task_id);
      if (task.completed && task.dropped === null) {
        throw new CockpitError("refused", `${task.id} is done`, "If it is not, reopen it first");
      }
      // A parent comes before its sub-tasks, so one pass finds them at every depth.
      const subtree = new Set([task.id]);
      for (const { id, parent } of board.tasks) if (subtree.has(parent ?? "")) subtree.add(id);
      const ids = [...subtree].filter((id) => id === task.id || !board.byId.get(id)!.completed);
      for (const id of ids) await inOwnFile(session, files, transaction, id);
      const file = files.state();
      const dropped = ids.map((id) => file.byId.get(id)!);
      files.edit("state", ...dropped.map((one) => changeTask(file, one, { completed: true, dropped: reason })));
      for (const { id, text } of dropped) transaction.record("task.dropped", { id, text, reason });
      transaction.afterCommit(() => suspendLeases(session.workspace, ids));
      const waiting = board.tasks.filter(({ id, completed, after }) =>
        !completed && !subtree.has(id) && after.some((other) => ids.includes(other))
      );
      return {
        task_id: task.id,
        text: task.text,
        reason,
        sub_tasks: ids.slice(1),
        dependents: waiting.map(({ id }) => id),
        held_by: ids.map((id) => otherHolder(session, id)).find(Boolean),
      };
    }),
  render: ({ task_id, text, sub_tasks, dependents, held_by }) =>
    [
      `Dropped ${task_id}  ${text}`,
      sub_tasks.length > 0 && `With its sub-tasks ${shortList(sub_tasks)}`,
      dependents.length > 0 && `These no longer wait for it; drop them too if they need it: ${shortList(dependents)}`,
      held_by && `It was held by ${held_by}.`,
    ].filter(Boolean).join("\n"),
});
