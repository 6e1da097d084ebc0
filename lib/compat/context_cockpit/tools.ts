// Context Cockpit's names, arguments and result keys.

import { addTask } from "../../board/operations/add_task.ts";
import { outcomeLines } from "../../board/finishing.ts";
import { addAdr } from "../../board/operations/adrs.ts";
import { exportBoard } from "../../board/operations/export.ts";
import { finishTask, reopenTask } from "../../board/operations/finish_task.ts";
import { handover } from "../../board/operations/handover.ts";
import { listTasks } from "../../board/operations/list_tasks.ts";
import { prompt } from "../../board/operations/prompt.ts";
import { removeTask } from "../../board/operations/remove_task.ts";
import { PROMPT_TARGETS } from "../../board/prompt_layouts.ts";
import * as field from "../../core/fields.ts";
import { type AnyTool, defineTool } from "../../core/tool.ts";

const { text: task_text, ...taskOptions } = addTask.input;

export const CONTEXT_COCKPIT_TOOLS: AnyTool[] = [
  defineTool({
    name: "cockpit_get_overview",
    set: "board",
    description: exportBoard.summary,
    operation: exportBoard,
    input: { raw_content: exportBoard.input.raw_content },
    reply: (board) => board,
  }),
  defineTool({
    name: "cockpit_get_ready_tasks",
    set: "board",
    description: "Tasks that you can start, best first",
    operation: listTasks,
    input: {},
    toInput: () => ({ mine: true }),
    reply: ({ milestone, count, tasks, blockers }) => ({
      active_milestone: milestone.title,
      responsible_agent: milestone.active_agent,
      ready_tasks_count: count,
      tasks: tasks.map(({ id, text, line_number }) => ({ id, text, line_number })),
      ...blockers.length > 0 && { blockers },
    }),
  }),
  defineTool({
    name: "cockpit_add_task",
    set: "board",
    description: "Add a task, or many from an outline",
    operation: addTask,
    explain: ["after", "priority", "accept", "outline"],
    input: { task_text, ...taskOptions },
    toInput: ({ task_text, ...options }) => ({ text: task_text, ...options }),
    reply: ({ task_id, text, total_tasks, tasks, task_ids, left_out, criterion }) =>
      tasks
        ? { success: true, task_ids, total_tasks, left_out }
        : { success: true, task_id, text, total_tasks, criterion },
  }),
  defineTool({
    name: "cockpit_toggle_task",
    set: "board",
    description: "Tick a task, or reopen it",
    operation: finishTask,
    operationFor: ({ completed }) => completed === false ? reopenTask : finishTask,
    input: { ...finishTask.input, task_id: field.id(""), completed: field.flag("Default true") },
    toInput: ({ completed, ...request }) => completed === false ? { task_id: request.task_id } : request,
    reply(result) {
      const { task_id, completed, done, total, held_by } = result;
      const progress = `${done}/${total} (${Math.floor(100 * done / total)}%)`;
      const outcome = outcomeLines(result);
      return { success: true, task_id, completed, progress, held_by, ...outcome.length > 0 && { outcome } };
    },
  }),
  defineTool({
    name: "cockpit_delete_task",
    set: "board",
    description: "Delete a task and its sub-tasks",
    operation: removeTask,
    destructive: true,
    input: { task_id: field.id("") },
    reply: ({ task_id, remaining_tasks }) => ({ success: true, task_id, remaining_tasks }),
  }),
  defineTool({
    name: "cockpit_create_adr",
    set: "board",
    description: "Record an architecture decision",
    operation: addAdr,
    explain: ["evidence"],
    input: addAdr.input,
    reply: ({ adr_id, title, proposer, id }) => ({ success: true, adr_id, title, proposer, id }),
  }),
  defineTool({
    name: "cockpit_land_the_plane",
    set: "board",
    description: "Call last: leave the handover note and free your tasks",
    operation: handover,
    input: { author: field.optional(field.id("")), handover_note: field.text("What you did, and what comes next") },
    toInput: ({ author, handover_note }) => ({ author, note: handover_note }),
    reply({ author, timestamp, held_tasks = [] }) {
      const freed = held_tasks.length > 0 ? " You still held the tasks below; they are free again." : "";
      return { success: true, message: `The handover note is saved.${freed}`, author, timestamp, held_tasks };
    },
  }),
  defineTool({
    name: "cockpit_synthesize_prompt",
    set: "board",
    description: "A prompt that brings another agent up to date",
    operation: prompt,
    explain: ["target_agent"],
    input: { target_agent: field.anyLine("claude, cursor, generic…"), instruction: prompt.input.instruction },
    toInput: ({ target_agent, instruction }) => (
      { target: PROMPT_TARGETS.find((target) => target === target_agent.toLowerCase()) ?? "generic", instruction }
    ),
  }),
];
