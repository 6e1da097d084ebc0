import { CockpitError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import type { BoardFiles } from "../files.ts";
import type { OutlineTask } from "../format/outline.ts";
import { statusOf } from "../task.ts";
import type { NewTask } from "./add_tasks.ts";
import { prerequisiteIds } from "./find.ts";

/** What the call gives to each task at the outline's top level. */
export type Defaults = Pick<NewTask, "parent" | "after" | "priority" | "labels" | "assignee">;

/** The tasks with new ids. A prerequisite is the name of another item, or else a task on the board. */
export async function tasksOfOutline(
  session: Session,
  files: BoardFiles,
  items: readonly OutlineTask[],
  defaults: Defaults,
): Promise<NewTask[]> {
  const ids = new Map(items.map((item) => [item, newId("task")]));
  const named = new Map<string, string>();
  for (const item of items) {
    if (item.name === undefined) continue;
    if (named.has(item.name)) {
      const message = `Line ${item.lineNumber} of the outline has the id "${item.name}", as an earlier one does`;
      throw new CockpitError("refused", message, "Give each item its own");
    }
    named.set(item.name, ids.get(item)!);
  }

  async function resolve(typed: string, { lineNumber }: OutlineTask): Promise<string> {
    try {
      return named.get(typed) ?? (await prerequisiteIds(session, files, [typed]))[0]!;
    } catch (error) {
      if (!(error instanceof CockpitError && error.code === "not_found")) throw error;
      const message = `Line ${lineNumber} of the outline comes after "${typed}", which is no item and no task`;
      throw new CockpitError("not_found", message, "Name an item with <!-- id:NAME -->, or give a task's id");
    }
  }

  const tasks: NewTask[] = [];
  for (const item of items) {
    const inherited = item.parent ? { parent: ids.get(item.parent) } : defaults;
    const after = [...inherited.after ?? [], ...item.follows ? [ids.get(item.follows)!] : []];
    for (const typed of item.after) after.push(await resolve(typed, item));
    tasks.push({
      ...item,
      id: ids.get(item)!,
      state: statusOf(item),
      reason: item.dropped ?? undefined,
      parent: inherited.parent,
      after,
      priority: item.priority ?? inherited.priority,
      labels: [...inherited.labels ?? [], ...item.labels],
      assignee: item.assignee ?? inherited.assignee,
    });
  }
  return tasks;
}
