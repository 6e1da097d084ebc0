// Task Master's `tasks.json`: lists of tasks by tag, or in older versions one list.

import * as z from "zod/mini";
import { splitCriteria } from "./criteria.ts";
import { otherFields, parseRecord, priorityOf, type SourceTask, stateOf, titled } from "./source.ts";

const text = z.nullish(z.string());
const id = z.pipe(z.union([z.number(), z.string()]), z.transform(String));

const Task = z.looseObject({
  id,
  title: z.string(),
  description: text,
  details: text,
  testStrategy: text,
  acceptanceCriteria: z.nullish(z.union([z.string(), z.array(z.string())])),
  status: text,
  priority: text,
  assignee: text,
  tags: z.nullish(z.array(z.string())),
  dependencies: z.nullish(z.array(id)),
  subtasks: z.nullish(z.array(z.unknown())),
});
type Task = z.output<typeof Task>;

/** The tag that Task Master gives the one list of an older file. */
const DEFAULT_TAG = "master";
/** What a sub-task's place already says. */
const PARENT_FIELD = /^(parentTaskId|parentTask|parentId|isSubtask)$/;

/** By tag. Empty if the document is not Task Master's. */
export function taskMasterLists(document: unknown): [tag: string, tasks: unknown[]][] {
  const tasksIn = (value: unknown): unknown => (value as { tasks?: unknown } | null)?.tasks;
  const lists: [string, unknown][] = [
    [DEFAULT_TAG, tasksIn(document)],
    ...Object.entries(document ?? {}).map(([tag, value]): [string, unknown] => [tag, tasksIn(value)]),
  ];
  return lists.filter((list): list is [string, unknown[]] => Array.isArray(list[1]));
}

export function readTaskMaster(document: unknown, path: string): SourceTask[] {
  return taskMasterLists(document).flatMap(([tag, tasks]) =>
    tasks.flatMap((raw, index) => {
      const place = `${path}, task ${index + 1} of "${tag}"`;
      const task = parseRecord(Task, raw, place);
      const subtasks = (task.subtasks ?? []).map((sub, at) => parseRecord(Task, sub, `${place}, sub-task ${at + 1}`));
      return [taskOf(task, tag), ...subtasksOf(task, subtasks, tag)];
    })
  );
}

function subtasksOf(parent: Task, subtasks: Task[], tag: string): SourceTask[] {
  const fullId = (id: string): string => id.includes(".") ? id : `${parent.id}.${id}`;
  const siblings = new Set(subtasks.map(({ id }) => fullId(id)));
  const { state, reason } = stateOf(parent.status ?? "");
  return subtasks.map((subtask) => {
    // A plain number means a sibling if there is one, and otherwise a whole task.
    const dependencies = subtask.dependencies?.map((id) => siblings.has(fullId(id)) ? fullId(id) : id);
    const task = taskOf({ ...subtask, id: fullId(subtask.id), dependencies }, tag);
    task.parent = `${tag}/${parent.id}`;
    // Task Master never hands out a sub-task of a task that has ended, whatever its own status.
    return state && !task.state ? { ...task, state, reason } : task;
  });
}

function taskOf(task: Task, tag: string): SourceTask {
  const { id, title, description, details, testStrategy, acceptanceCriteria, priority, assignee, ...more } = task;
  const { tags, dependencies, subtasks: _, ...fields } = more;
  const { criteria, rest } = Array.isArray(acceptanceCriteria)
    ? { criteria: acceptanceCriteria.map((text) => ({ text })), rest: "" }
    : splitCriteria(acceptanceCriteria ?? "");
  const rank = priorityOf(priority);
  return {
    old_id: `${tag}/${id}`,
    text: title,
    ...stateOf(task.status ?? ""),
    after: (dependencies ?? []).map((id) => `${tag}/${id}`),
    priority: rank,
    assignee,
    labels: [...tag === DEFAULT_TAG ? [] : [tag], ...tags ?? []],
    criteria,
    notes: [
      description,
      titled("Details", details),
      titled("Test strategy", testStrategy),
      titled("Acceptance criteria", rest),
      otherFields({
        ...Object.fromEntries(Object.entries(fields).filter(([name]) => !PARENT_FIELD.test(name))),
        priority: rank === undefined && priority,
      }),
    ],
  };
}
