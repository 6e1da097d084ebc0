import { NAME_CHARS_MAX, TASKS_IN_FILE_ORDER_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import type { Session } from "../../core/session.ts";
import { recheckSiblings } from "../../sharing/siblings.ts";
import { archivedIds } from "../archive/archived.ts";
import type { BoardTask } from "../board_state.ts";
import { filterWords } from "../tasks/audience.ts";
import { openFirst } from "../tasks/order.ts";
import { Place, type TaskPlace } from "../tasks/places.ts";
import { TASK_STATES, Tasks } from "../tasks/views.ts";
import { taskLine } from "../tasks/wording.ts";

export const AT = field.optional(field.id("An event: as it was just after it"));

export const TASK_FILTERS = {
  labels: field.optional(field.list(field.line("Only tasks with this label", NAME_CHARS_MAX))),
  assignee: field.optional(field.id("Only tasks assigned to this name")),
};

/** Programs rely on the order of the file, so it is kept where the reader is sure to get the whole list. */
function mayBeCut({ caller, call: { input } }: Session, count: number): boolean {
  return Boolean(caller.replyBytes ?? input.cursor) || count > Number(input.limit ?? TASKS_IN_FILE_ORDER_MAX);
}

function placeOf({ deleted, archived }: { deleted?: boolean; archived?: boolean }): TaskPlace {
  if (deleted) return "deleted";
  return archived ? "archived" : "board";
}

export const listTasks = defineOperation({
  name: "task list",
  summary: "List the tasks, open ones first, with who holds each and what it waits for",
  effect: "read",
  input: {
    ready: field.flag("Only those that can be started, best first"),
    state: field.optional(field.choice("Only those in this state", TASK_STATES)),
    ...TASK_FILTERS,
    mine: field.flag("Only those that you could take now, best first"),
    archived: field.flag("The archived ones instead"),
    deleted: field.flag("The deleted ones instead, latest first"),
    file_order: field.flag("As they stand in state.md"),
    at: AT,
  },
  pages: ["tasks"],
  cli: { flags: { label: "labels" }, example: "cockpit task list --ready --label api" },
  mcp: { tool: "cockpit_list_tasks", set: "all" },
  async run(input, present) {
    const { ready, mine, file_order, at, labels, assignee } = input;
    const state = input.state ?? (ready || mine ? "ready" : undefined);
    await recheckSiblings(present);
    const session = sessionAt(present, at);
    const tasks = await Tasks.load(session);
    const { milestone, blockers } = tasks.board;
    const filter = { labels, assignee };
    const place = new Place(session, tasks, placeOf(input));
    const keepsOrder = file_order || input.deleted;

    function choose(): BoardTask[] {
      if (state === "ready" && place.name === "board") {
        return mine ? tasks.readyFor(session.actor, filter) : tasks.ready(filter);
      }
      const matching = place.matching(filter);
      if (state) return matching.filter((task) => tasks.stateOf(task) === state);
      return !keepsOrder && mayBeCut(present, matching.length) ? openFirst(matching) : matching;
    }

    const listed = choose();
    return {
      tasks: await tasks.views(listed, session),
      count: listed.length,
      total: place.tasks.length,
      archived: archivedIds(session).size,
      state: state ?? null,
      filter: filterWords(filter) || null,
      ...file_order && { file_order },
      ...input.deleted && { deleted: true },
      milestone,
      blockers,
    };
  },
  render({ tasks, total, archived, state, filter, file_order, deleted }) {
    const conditions = [state, filter].filter(Boolean).join(" and ");
    const shown = file_order || deleted || state ? tasks : openFirst(tasks);
    if (tasks.length > 0) return shown.map((task) => taskLine(task, !conditions)).join("\n");
    if (total > 0) return `No task is ${conditions}.`;
    if (deleted) return "No task is deleted.";
    if (archived > 0) return `The board is empty; ${archived} archived. Add a task with \`cockpit task add "…"\`.`;
    return 'There are no tasks yet. Add one with `cockpit task add "…"`.';
  },
});
