// What a page draws of the tasks. The reply has the rows near those in view, so its size does not grow with the board.

import { TASK_WINDOW_ROWS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import { recheckSiblings } from "../../sharing/siblings.ts";
import { archivedIds } from "../archive/archived.ts";
import type { BoardTask } from "../board_state.ts";
import { namesInUse } from "../tasks/audience.ts";
import { neighbourFinder } from "../tasks/order.ts";
import { countDeleted, Place, TASK_PLACES } from "../tasks/places.ts";
import { reachJudge } from "../tasks/reach.ts";
import { TASK_STATES, Tasks, type TaskState } from "../tasks/views.ts";
import { taskLine } from "../tasks/wording.ts";
import { AT, TASK_FILTERS } from "./list_tasks.ts";

const LISTS = ["all", ...TASK_STATES] as const;
type Lists = Record<"all" | TaskState, BoardTask[]>;

function withWords(tasks: BoardTask[], typed: string, { leases }: Tasks): BoardTask[] {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return tasks;
  return tasks.filter(({ id, text, assignee, labels, dropped }) => {
    const shown = [text, id, leases.get(id)?.holder, assignee, dropped, ...labels].join(" ").toLowerCase();
    return words.every((word) => shown.includes(word));
  });
}

function byState(all: BoardTask[], tasks: Tasks): Lists {
  const lists: Lists = { all, ready: [], held: [], blocked: [], done: [], dropped: [] };
  for (const task of all) lists[tasks.stateOf(task)].push(task);
  return lists;
}

function lengthsOf(lists: Lists): Record<keyof Lists, number> {
  return Object.fromEntries(LISTS.map((list) => [list, lists[list].length])) as Record<keyof Lists, number>;
}

/** Where the window starts: as asked, unless it has to hold the task `around`, or the list ends too soon. */
function startIn(list: BoardTask[], offset: number, rows: number, around: string | undefined): number {
  const index = around === undefined ? -1 : list.findIndex(({ id }) => id === around);
  const isOutside = index >= 0 && (index < offset || index >= offset + rows);
  const wanted = isOutside ? index - Math.floor(rows / 2) : offset;
  return Math.max(0, Math.min(wanted, list.length - rows));
}

export const taskWindow = defineOperation({
  name: "task window",
  summary: "Count the tasks that pass some filters, and give a part of each list, in the order of the file",
  effect: "read",
  input: {
    place: field.optional(field.choice("Where the tasks are; by default on the board", TASK_PLACES)),
    ...TASK_FILTERS,
    words: field.optional(field.anyLine("Only tasks with each of these in their text, id, labels or people")),
    lists: field.optional(field.list(field.choice("A list to give a part of", LISTS), LISTS.length)),
    offsets: field.optional(field.list(field.integer("Where the part of that list starts"), LISTS.length)),
    rows: field.optional(field.integer("The most tasks in a part", 1, TASK_WINDOW_ROWS_MAX)),
    around: field.optional(field.id("Move a part so that it holds this task")),
    at: AT,
  },
  async run(input, present) {
    const { labels, assignee, words = "", lists = [], offsets = [], rows = TASK_WINDOW_ROWS_MAX, around } = input;
    await recheckSiblings(present);
    const session = sessionAt(present, input.at);
    const tasks = await Tasks.load(session);
    const place = new Place(session, tasks, input.place ?? "board");
    const listsOf = (each: Place): Lists =>
      byState(withWords(each.matching({ labels, assignee }), words, tasks), tasks);
    const matching = listsOf(place);
    const onBoard = place.name === "board" ? matching : listsOf(new Place(session, tasks, "board"));
    const reachOf = await reachJudge(session, tasks);
    const parentOf = ({ parent }: BoardTask): BoardTask | undefined =>
      place.byId.get(parent ?? "") ?? tasks.board.byId.get(parent ?? "");

    const windows = [];
    for (const [index, list] of lists.entries()) {
      const offset = startIn(matching[list], offsets[index] ?? 0, rows, around);
      const part = matching[list].slice(offset, offset + rows);
      const neighboursOf = neighbourFinder(matching[list]);
      const views = (await tasks.views(part, session)).map((view, row) => ({
        ...view,
        ...reachOf(view.id),
        ...neighboursOf(part[row]!),
        parent_text: parentOf(part[row]!)?.text ?? null,
      }));
      windows.push({ list, offset, tasks: views });
    }
    return {
      place: place.name,
      windows,
      /** Of the tasks that pass the filters. */
      counts: lengthsOf(matching),
      board_counts: lengthsOf(onBoard),
      /** Of all tasks. */
      totals: {
        board: tasks.board.tasks.length,
        archived: archivedIds(session).size,
        deleted: countDeleted(session, tasks),
      },
      ...namesInUse(place.tasks),
      milestone: tasks.board.milestone,
      blockers: tasks.board.blockers,
    };
  },
  render: ({ windows }) => windows.flatMap(({ tasks }) => tasks.map((task) => taskLine(task))).join("\n"),
});
