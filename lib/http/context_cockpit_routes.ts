// Context Cockpit's routes, bodies and results, as a table over our operations.

import * as z from "zod/mini";
import { addTask } from "../board/operations/add_task.ts";
import { addAdr } from "../board/operations/adrs.ts";
import { exportBoard, exportFile } from "../board/operations/export.ts";
import { finishTask, reopenTask } from "../board/operations/finish_task.ts";
import { handover } from "../board/operations/handover.ts";
import { milestone } from "../board/operations/milestone.ts";
import { prompt } from "../board/operations/prompt.ts";
import { removeTask } from "../board/operations/remove_task.ts";
import { BOARD_FILES } from "../board/starter.ts";
import * as field from "../core/fields.ts";
import { perform, refuse } from "../core/gate.ts";
import { parseInput } from "../core/input.ts";
import type { AnyOperation, Shape } from "../core/operation.ts";
import type { Caller } from "../core/session.ts";
import { contextUpdated } from "./board_events.ts";
import { readBody } from "./json.ts";
import type { Live } from "./live.ts";
import type { Route } from "./routes.ts";

/** A POST route. Keys that `shape` does not name are ignored. */
function post<Body extends Shape>(
  path: string,
  operation: AnyOperation,
  shape: Body,
  handle: (body: z.output<z.ZodMiniObject<Body>>, caller: Caller) => Promise<object>,
): Route {
  async function parse(request: Request) {
    const known = Object.entries(await readBody(request) ?? {}).filter(([key]) => Object.hasOwn(shape, key));
    return parseInput(shape, shape, Object.fromEntries(known)) as z.output<z.ZodMiniObject<Body>>;
  }
  return {
    method: "POST",
    path,
    handle: async (request, _url, caller) =>
      handle(
        await parse(request).catch(async (error) => Promise.reject(await refuse(operation, {}, caller, error))),
        caller,
      ),
  };
}

export function contextCockpitRoutes(live: Live): Route[] {
  /** Announces a write, and answers with the file that it changed. */
  function written(file: "state" | "decisions", caller: Caller, metadata: object) {
    live.broadcast(contextUpdated(`${file}.md`, "api_update", metadata));
    return perform(exportFile, { file }, caller);
  }
  async function remove({ task_id }: { task_id: string }, caller: Caller) {
    await perform(removeTask, { task_id }, caller);
    return written("state", caller, { action: "delete_task", task_id });
  }
  const name = field.optional(field.anyLine("", 100));
  const paragraph = field.text("").check(z.minLength(5));
  return [
    {
      method: "GET",
      path: "/api/overview",
      handle: (_, __, caller) => perform(exportBoard, { raw_content: true, complete: true }, caller),
    },
    ...BOARD_FILES.map((file): Route => ({
      method: "GET",
      path: `/api/${file}`,
      handle: (_, __, caller) => perform(exportFile, { file }, caller),
    })),
    post("/api/tasks", addTask, addTask.input, async (task, caller) => {
      await perform(addTask, task, caller);
      return written("state", caller, { action: "add_task", task_text: task.text });
    }),
    post(
      "/api/tasks/toggle",
      finishTask,
      { task_id: field.id(""), completed: z.boolean() },
      async ({ task_id, completed }, caller) => {
        await (completed ? perform(finishTask, { task_id }, caller) : perform(reopenTask, { task_id }, caller));
        return written("state", caller, { action: "toggle_task", task_id, completed });
      },
    ),
    post("/api/tasks/delete", removeTask, removeTask.input, remove),
    {
      method: "DELETE",
      path: "/api/tasks/",
      handle: (_, url, caller) => remove({ task_id: lastSegment(url) }, caller),
    },
    post("/api/handover", handover, { author: name, body: field.text("") }, async ({ author, body }, caller) => {
      const left = await perform(handover, { author: author || "Agent", note: body }, caller);
      return written("state", caller, { action: "update_handover", author: left.author });
    }),
    post(
      "/api/milestone",
      milestone,
      { title: addAdr.input.title, active_agent: name },
      async ({ title, active_agent }, caller) => {
        const set = await perform(milestone, { title, owner: active_agent ?? "System" }, caller);
        return written("state", caller, {
          action: "update_milestone",
          title: set.title,
          active_agent: set.active_agent,
        });
      },
    ),
    post(
      "/api/adrs",
      addAdr,
      {
        ...addAdr.input,
        title: addAdr.input.title.check(z.minLength(3)),
        proposer: name,
        context: paragraph,
        decision: paragraph,
        consequence: paragraph,
      },
      async (adr, caller) => {
        await perform(addAdr, { ...adr, proposer: adr.proposer || "System" }, caller);
        return written("decisions", caller, { action: "create_decision", title: adr.title });
      },
    ),
    post("/api/prompt", prompt, {
      agent_type: field.optional(prompt.input.target),
      instruction: prompt.input.instruction,
    }, async (body, caller) => {
      const made = await perform(
        prompt,
        { target: body.agent_type ?? "doubao", instruction: body.instruction },
        caller,
      );
      return { agent_type: made.target, prompt: made.prompt };
    }),
  ];
}

/** Decoded as a query value is, which never throws on a stray percent sign. */
function lastSegment({ pathname }: URL): string {
  return new URLSearchParams(`id=${pathname.split("/").at(-1)}`).get("id")!;
}
