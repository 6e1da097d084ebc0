import { CockpitError } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { writeBoard } from "../files.ts";
import { removeTask as cutTask } from "../format/task_edits.ts";
import { cutOut } from "../format/task_place.ts";
import { lookUp } from "../tasks/find.ts";
import { findCutBlock, restoreBlock } from "../tasks/restore.ts";

export const removeTask = defineOperation({
  name: "task rm",
  summary: "Delete a task with its notes and sub-tasks",
  effect: "write",
  input: { task_id: field.id("The task") },
  cli: { positional: ["task_id"], example: "cockpit task rm task-7k2m" },
  run: ({ task_id }, session) =>
    writeBoard(session, async (files, transaction) => {
      const { id, text } = await lookUp(session, files, task_id);
      const file = files.state();
      const task = file.byId.get(id);
      if (!task) {
        throw new CockpitError(
          "conflict",
          `${id} is on a branch that is not merged here`,
          "Delete it there, or after the merge",
        );
      }
      const block = cutOut(file, [task])[0]!;
      const { ids } = block;
      files.edit("state", cutTask(file, task));
      // Its lease is left to run, so that undoing this gives the task back to its holder.
      transaction.record("task.removed", block);
      return { task_id: id, text, removed: ids.length, remaining_tasks: file.tasks.length - ids.length };
    }),
  render({ task_id, text, removed }) {
    const subTasks = removed > 1 ? `, and ${plural(removed - 1, "sub-task")}` : "";
    return `Deleted ${task_id}  ${text}${subTasks}\nUndo: cockpit task restore ${task_id}`;
  },
});

export const restoreTask = defineOperation({
  name: "task restore",
  summary: "Put a deleted or archived task back where it was",
  effect: "write",
  input: { task_id: field.id("The task") },
  cli: { positional: ["task_id"], example: "cockpit task restore task-7k2m" },
  mcp: { tool: "cockpit_restore_task", set: "all" },
  run: ({ task_id }, session) =>
    writeBoard(session, (files, transaction) => {
      const block = findCutBlock(session, files, task_id);
      if (!block) {
        const hint = "See `cockpit task list --deleted` or `cockpit task list --archived` for the ids";
        throw new CockpitError("not_found", `Deleted task not found with ID: ${task_id}`, hint);
      }
      const parents = restoreBlock(session, files, transaction, block).filter(({ id }) => id !== block.id);
      return { task_id: block.id, text: block.text, parents: parents.map(({ id }) => id) };
    }),
  render({ task_id, text, parents }) {
    const line = `Restored ${task_id}  ${text}`;
    return parents.length > 0 ? `${line}\nWith the task that it is part of: ${parents.join(", ")}` : line;
  },
});
