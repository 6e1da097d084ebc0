import { newId } from "../../base/ids.ts";
import { TASK_DEPTH_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { loadBoard } from "../board.ts";
import { type BoardFiles, writeBoard } from "../files.ts";
import { addTask as insertTask, changeTask } from "../format/task_edits.ts";
import { tooDeep } from "../format/task_list.ts";
import { inOwnFile, lookUp } from "../tasks/find.ts";
import { refuseCycle } from "../tasks/order.ts";

export const TASK_FIELDS = {
  after: field.optional(field.list(field.id("Task to finish first"))),
  parent: field.optional(field.id("Task to nest under")),
  priority: field.optional(field.integer("Lower comes first")),
  notes: field.optional(field.anyText("Longer detail")),
};

/** The full ids of prerequisites. A hand-typed one gets its id written in, or fixing a typo in it would cut the link. */
export async function pinPrerequisites(
  session: Session,
  files: BoardFiles,
  typed: readonly string[],
): Promise<string[]> {
  const ids = new Set<string>();
  for (const one of typed) ids.add((await lookUp(session, files, one)).id);
  const file = files.state();
  const unpinned = [...ids].flatMap((id) => file.byId.get(id) ?? []).filter(({ id, line }) => line.inlineId !== id);
  if (unpinned.length > 0) files.edit("state", ...unpinned.map((task) => changeTask(file, task, {})));
  return [...ids];
}

export const addTask = defineOperation({
  name: "task add",
  summary: "Add a task",
  effect: "write",
  input: { text: field.line("What is to be done"), ...TASK_FIELDS },
  cli: { positional: ["text"], example: 'cockpit task add "Write the parser" --after task-7k2m --priority 1' },
  run: ({ text, priority = null, notes, ...links }, session) =>
    writeBoard(session, async (files, transaction) => {
      const after = await pinPrerequisites(session, files, links.after ?? []);
      const parent = links.parent
        ? await inOwnFile(session, files, transaction, (await lookUp(session, files, links.parent)).id)
        : undefined;
      if (parent && parent.depth + 1 >= TASK_DEPTH_MAX) throw tooDeep("The new task");
      const task = { id: newId("task"), text, completed: false, parent: parent?.id ?? null, after, priority };
      const file = files.state();
      files.edit("state", insertTask(file, task, notes ?? "", { parent }));
      // Nothing waits for a new task but its parent, so only then can it close a cycle.
      if (parent && after.length > 0) refuseCycle(await loadBoard(session, files), [task.id]);
      transaction.record("task.added", { ...task, notes });
      return { task_id: task.id, text, total_tasks: file.tasks.length + 1 };
    }),
  render: ({ task_id, text }) => `Added ${task_id}  ${text}`,
});
