import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import { recheckSiblings } from "../../sharing/siblings.ts";
import { TASK_STATES, taskLine, Tasks } from "../tasks/views.ts";

export const AT = field.optional(field.id("An event: as it was just after it"));

export const listTasks = defineOperation({
  name: "task list",
  summary: "List the tasks, with who holds each and what it waits for",
  effect: "read",
  input: {
    ready: field.flag("Only those that can be started, best first"),
    state: field.optional(field.choice("Only those in this state", TASK_STATES)),
    at: AT,
  },
  pages: ["tasks"],
  cli: { example: "cockpit task list --ready" },
  mcp: { tool: "cockpit_list_tasks", set: "all" },
  async run({ ready, state = ready ? "ready" : undefined, at }, present) {
    await recheckSiblings(present);
    const session = sessionAt(present, at);
    const tasks = await Tasks.load(session);
    const { milestone, blockers, tasks: all } = tasks.board;
    const listed = state === "ready"
      ? tasks.ready()
      : state
      ? all.filter((task) => tasks.stateOf(task) === state)
      : all;
    return {
      tasks: await tasks.views(listed, session),
      count: listed.length,
      total: all.length,
      state: state ?? null,
      milestone,
      blockers,
    };
  },
  render({ tasks, total, state }) {
    if (total === 0) return 'There are no tasks yet. Add one with `cockpit task add "…"`.';
    return tasks.map((task) => taskLine(task, !state)).join("\n") || `No task is ${state}.`;
  },
});
