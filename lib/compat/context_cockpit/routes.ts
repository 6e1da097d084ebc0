// Context Cockpit's routes, bodies and results, as a table over our operations.

import * as z from "zod/mini";
import { NAME_CHARS_MAX } from "../../base/limits.ts";
import { addTask } from "../../board/operations/add_task.ts";
import { addAdr } from "../../board/operations/adrs.ts";
import { exportBoard, exportFile } from "../../board/operations/export.ts";
import { finishTask, reopenTask } from "../../board/operations/finish_task.ts";
import { handover } from "../../board/operations/handover.ts";
import { milestone } from "../../board/operations/milestone.ts";
import { prompt } from "../../board/operations/prompt.ts";
import { removeTask } from "../../board/operations/remove_task.ts";
import { BOARD_FILES } from "../../board/starter.ts";
import * as field from "../../core/fields.ts";
import { perform, refuse } from "../../core/gate.ts";
import { parseInput } from "../../core/input.ts";
import type { AnyOperation, Shape } from "../../core/operation.ts";
import type { Route, RouteRequest } from "../../core/route.ts";
import type { Caller } from "../../core/session.ts";
import { contextUpdated } from "./events.ts";

/** A POST route. Keys that `shape` does not name are ignored. */
function post<Body extends Shape>(
  path: string,
  operation: AnyOperation,
  shape: Body,
  handle: (body: z.output<z.ZodMiniObject<Body>>, caller: Caller) => Promise<object>,
): Route {
  async function parseBody(request: RouteRequest, caller: Caller): Promise<z.output<z.ZodMiniObject<Body>>> {
    try {
      const known = Object.entries(await request.body() ?? {}).filter(([key]) => Object.hasOwn(shape, key));
      return parseInput(shape, Object.fromEntries(known)) as z.output<z.ZodMiniObject<Body>>;
    } catch (error) {
      // The call never reaches the gate, which would have logged the refusal.
      throw await refuse(operation, {}, caller, error);
    }
  }
  return { method: "POST", path, handle: async (request, caller) => handle(await parseBody(request, caller), caller) };
}

const name = field.optional(field.anyLine("", NAME_CHARS_MAX));
const paragraph = field.text("").check(z.minLength(5));
const { title } = addAdr.input;
const BODIES = {
  toggle: { task_id: field.id(""), completed: z.boolean() },
  handover: { author: name, body: field.text("") },
  milestone: { title, active_agent: name },
  adr: {
    ...addAdr.input,
    title: title.check(z.minLength(3)),
    proposer: name,
    context: paragraph,
    decision: paragraph,
    consequence: paragraph,
  },
  prompt: { agent_type: field.optional(prompt.input.target), instruction: prompt.input.instruction },
};

const get = (path: string, read: (caller: Caller) => Promise<object>): Route => ({
  method: "GET",
  path,
  handle: (_request, caller) => read(caller),
});

const READS = [
  get("/api/overview", (caller) => perform(exportBoard, { raw_content: true, complete: true }, caller)),
  ...BOARD_FILES.map((file) => get(`/api/${file}`, (caller) => perform(exportFile, { file }, caller))),
  post("/api/prompt", prompt, BODIES.prompt, async ({ agent_type = "doubao", instruction }, caller) => {
    const made = await perform(prompt, { target: agent_type, instruction }, caller);
    return { agent_type, prompt: made.prompt };
  }),
];

export function compatRoutes(broadcast: (event: object) => void): Route[] {
  /** Announces a write, and answers with the file that it changed. */
  function written(file: "state" | "decisions", caller: Caller, action: string, details: object): Promise<object> {
    broadcast(contextUpdated(caller.workspace, `${file}.md`, "api_update", { action, ...details }));
    return perform(exportFile, { file }, caller);
  }
  async function remove({ task_id }: { task_id: string }, caller: Caller): Promise<object> {
    await perform(removeTask, { task_id }, caller);
    return written("state", caller, "delete_task", { task_id });
  }
  return [
    ...READS,
    post("/api/tasks", addTask, addTask.input, async (task, caller) => {
      await perform(addTask, task, caller);
      return written("state", caller, "add_task", { task_text: task.text });
    }),
    post("/api/tasks/toggle", finishTask, BODIES.toggle, async ({ task_id, completed }, caller) => {
      await (completed ? perform(finishTask, { task_id }, caller) : perform(reopenTask, { task_id }, caller));
      return written("state", caller, "toggle_task", { task_id, completed });
    }),
    post("/api/tasks/delete", removeTask, removeTask.input, remove),
    {
      method: "DELETE",
      path: "/api/tasks/",
      handle: ({ url }, caller) => remove({ task_id: lastSegment(url) }, caller),
    },
    post("/api/handover", handover, BODIES.handover, async ({ author, body }, caller) => {
      const left = await perform(handover, { author: author || "Agent", note: body }, caller);
      return written("state", caller, "update_handover", { author: left.author });
    }),
    post("/api/milestone", milestone, BODIES.milestone, async ({ title, active_agent = "System" }, caller) => {
      await perform(milestone, { title, owner: active_agent }, caller);
      return written("state", caller, "update_milestone", { title, active_agent });
    }),
    post("/api/adrs", addAdr, BODIES.adr, async (adr, caller) => {
      await perform(addAdr, { ...adr, proposer: adr.proposer || "System" }, caller);
      return written("decisions", caller, "create_decision", { title: adr.title });
    }),
  ];
}

/** Decoded as a query value is, which never throws on a stray percent sign. */
function lastSegment({ pathname }: URL): string {
  return new URLSearchParams(`id=${pathname.split("/").at(-1)}`).get("id")!;
}
