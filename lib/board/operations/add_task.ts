import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { newId } from "../../base/ids.ts";
import { NAME_CHARS_MAX, OUTLINE_CHARS_MAX } from "../../base/limits.ts";
import { plural } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { InputError } from "../../core/input.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { type BoardFiles, writeBoard } from "../files.ts";
import { parseOutline } from "../format/outline.ts";
import { withoutCriterionMark } from "../format/task_body.ts";
import { criteriaTexts } from "../task.ts";
import { addTasks, type NewTask } from "../tasks/add_tasks.ts";
import { inOwnFile, lookUp, prerequisiteIds } from "../tasks/find.ts";
import { type Defaults, tasksOfOutline } from "../tasks/from_outline.ts";
import { updateTaskFields } from "../tasks/update.ts";

export const TASK_FIELDS = {
  after: field.optional(field.list(field.id("Task to finish first"))),
  parent: field.optional(field.id("Task to nest under")),
  priority: field.optional(field.integer("Lower comes first")),
  notes: field.optional(field.anyText("Longer detail")),
  labels: field.optional(field.list(field.line("A label", NAME_CHARS_MAX))),
  assignee: field.optional(field.id("The only one who is handed it")),
  accept: field.optional(field.list(field.line("Criterion; may name check:NAME or claim:ID"))),
};

interface Result {
  /** With `text`, that of the first task. */
  task_id: string;
  text: string;
  task_ids: string[];
  total_tasks: number;
  /** For an outline: its tasks, and the numbers of its lines that belong to none. */
  tasks?: { id: string; text: string; parent: string | null; after: readonly string[] }[];
  left_out?: number[];
  /** Set if the text became a criterion of `task_id`, and so no task was added. */
  criterion?: string;
}

async function withFullIds(session: Session, files: BoardFiles, given: Defaults): Promise<Defaults> {
  const after = await prerequisiteIds(session, files, given.after ?? []);
  return { ...given, after, parent: given.parent && (await lookUp(session, files, given.parent)).id };
}

function addOne(session: Session, given: Omit<NewTask, "id">): Promise<Result> {
  return writeBoard(session, async (files, transaction) => {
    const task = { ...given, ...await withFullIds(session, files, given), id: newId("task") };
    const total_tasks = await addTasks(session, files, transaction, [task]);
    return { task_id: task.id, text: task.text, task_ids: [task.id], total_tasks };
  });
}

/** Under a task, `AC:` means the same in a call as it does in the file. */
function addCriterion(session: Session, parent: string, criterion: string): Promise<Result> {
  return writeBoard(session, async (files, transaction) => {
    const task = await lookUp(session, files, parent);
    const { id, text } = task;
    await inOwnFile(session, files, transaction, id);
    updateTaskFields(files, transaction, task, { criteria: [...new Set([...criteriaTexts(task), criterion])] });
    return { task_id: id, text, task_ids: [], total_tasks: files.state().tasks.length, criterion };
  });
}

function addOutline(session: Session, outline: string, defaults: Defaults): Promise<Result> {
  const { tasks: items, leftOut } = parseOutline(outline, "outline");
  if (items.length === 0) {
    throw new CockpitError("refused", "The outline has no list item", "Start each task's line with - or 1.");
  }
  return writeBoard(session, async (files, transaction) => {
    const added = await tasksOfOutline(session, files, items, await withFullIds(session, files, defaults));
    const total_tasks = await addTasks(session, files, transaction, added);
    const tasks = added.map(({ id, text, parent, after = [] }) => ({ id, text, parent: parent ?? null, after }));
    const task_ids = tasks.map(({ id }) => id);
    return { task_id: task_ids[0]!, text: tasks[0]!.text, task_ids, total_tasks, tasks, left_out: leftOut };
  });
}

export const addTask = defineOperation({
  name: "task add",
  summary: "Add a task, or a whole plan from a Markdown outline",
  effect: "write",
  input: {
    text: field.optional(field.line("What is to be done")),
    ...TASK_FIELDS,
    outline: field.optional(
      field.text("Markdown list; numbered = in order; #label, @assignee, AC: items", OUTLINE_CHARS_MAX),
    ),
  },
  cli: {
    positional: ["text"],
    flags: { label: "labels", from: "outline" },
    files: ["outline"],
    example: 'cockpit task add "Write the parser" --after task-7k2m --label api --accept "Reads CRLF"',
  },
  run({ text, outline, notes, accept, ...defaults }, session) {
    if (outline === undefined) {
      if (text === undefined) {
        throw new InputError(
          [{ field: "text", message: "is missing", isMissing: true }],
          "Give the task's text, or an outline",
        );
      }
      const { parent, ...others } = defaults;
      const isPlain = notes === undefined && !accept && Object.keys(others).length === 0;
      const criterion = isPlain ? withoutCriterionMark(text) : undefined;
      if (parent && criterion) return addCriterion(session, parent, criterion);
      return addOne(session, { ...defaults, text, notes, criteria: accept?.map((text) => ({ text })) });
    }
    if (text !== undefined || notes !== undefined || accept) {
      const message = "An outline holds its own texts, notes and criteria";
      throw new CockpitError("usage", message, "Put them in the outline, or add that task with a call of its own");
    }
    return addOutline(session, outline, defaults);
  },
  render(result) {
    const { task_id, text, tasks, left_out = [], criterion } = result;
    if (criterion) return `Added a criterion to ${task_id}  ${text}`;
    if (!tasks) return `Added ${task_id}  ${text}`;
    const lines = [`Added ${plural(tasks.length, "task")}:`];
    const depths = new Map<string | null, number>();
    for (const { id, text, parent, after } of tasks) {
      const depth = (depths.get(parent) ?? 0) + 1;
      depths.set(id, depth);
      lines.push(`${"  ".repeat(depth)}${id}  ${text}${after.length > 0 ? `  (after ${after.join(", ")})` : ""}`);
    }
    if (left_out.length > 0) {
      lines.push(`Left out, as they are in no list item: lines ${shortList(left_out.map(String))}`);
    }
    return lines.join("\n");
  },
});
