import { CockpitError } from "../../base/errors.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { Transaction } from "../../core/transaction.ts";
import { loadBoard } from "../board.ts";
import { recordOf } from "../events.ts";
import { type BoardFiles, writeBoard } from "../files.ts";
import { blockOf, changeNotes, changeTask, insertBlock, removeTask } from "../format/task_edits.ts";
import { subtreeOf } from "../format/task_list.ts";
import { inOwnFile, lookUp } from "../tasks/find.ts";
import { refuseCycle } from "../tasks/order.ts";
import { pinPrerequisites, TASK_FIELDS } from "./add_task.ts";
import { refuseIfChanged, WAS } from "./expected.ts";

export const editTask = defineOperation({
  name: "task edit",
  summary: "Change a task's text, notes, priority, prerequisites or place",
  effect: "write",
  input: {
    task_id: field.id("The task"),
    text: field.optional(field.line("Its new text")),
    ...TASK_FIELDS,
    before: field.optional(field.id("Move it just before this task")),
    clear: field.optional(field.list(field.choice("Remove this", ["after", "parent", "priority"]))),
    was: WAS,
  },
  cli: {
    positional: ["task_id", "text"],
    flags: { text: "text" },
    example: "cockpit task edit task-7k2m --priority 1 --clear after",
  },
  run: ({ task_id, text, notes, clear = [], was, ...order }, session) =>
    writeBoard(session, async (files, transaction) => {
      if (text === undefined && notes === undefined && clear.length === 0 && Object.keys(order).length === 0) {
        throw new CockpitError(
          "usage",
          "There is nothing to change",
          "Give text, notes, priority, after, parent, before or clear",
        );
      }
      const { id } = await lookUp(session, files, task_id);
      const after = order.after
        ? await pinPrerequisites(session, files, order.after)
        : clear.includes("after")
        ? []
        : undefined;
      const task = await inOwnFile(session, files, transaction, id);
      refuseIfChanged("task", was, task.text);
      const priority = order.priority ?? (clear.includes("priority") ? null : task.priority);
      const file = files.state();
      const line = changeTask(file, task, { text: text ?? task.text, after: after ?? task.after, priority });
      files.edit("state", line, ...notes === undefined ? [] : [changeNotes(file, task, notes)]);
      const moves = order.parent || order.before || clear.includes("parent");
      const before = moves ? await move(session, files, transaction, id, order) : undefined;
      const edited = files.state().byId.get(id)!;
      if (moves || after) {
        refuseCycle(
          await loadBoard(session, files),
          subtreeOf(files.state(), edited).map(({ id }) => id),
        );
      }
      transaction.record("task.edited", { ...recordOf(edited), notes, before });
      return { task_id: id, text: edited.text };
    }),
  render: ({ task_id, text }) => `Changed ${task_id}  ${text}`,
});

/** Moves a task with all that is under it: before a task, else last under a parent, else last of all. */
async function move(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  id: string,
  to: { parent?: string; before?: string },
) {
  const typed = to.before ?? to.parent;
  const target = typed
    ? await inOwnFile(session, files, transaction, (await lookUp(session, files, typed)).id)
    : undefined;
  let file = files.state();
  const task = file.byId.get(id)!;
  if (target && subtreeOf(file, task).includes(target)) {
    throw new CockpitError(
      "refused",
      `That would make a cycle: ${target.id} is ${id} or one of its sub-tasks`,
      "Choose a task outside it",
    );
  }
  const block = blockOf(file, task);
  // The target's id must survive the cut, which an id from its text may not if it has a twin.
  files.edit("state", removeTask(file, task), ...target && !target.line.inlineId ? [changeTask(file, target, {})] : []);
  file = files.state();
  const anchor = target && file.byId.get(target.id);
  files.edit("state", insertBlock(file, block, to.before ? { before: anchor } : { parent: anchor }));
  return to.before && target?.id;
}
