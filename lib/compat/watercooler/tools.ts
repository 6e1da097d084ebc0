// Watercooler's ten tools, with its argument names, over our own operations.

import * as field from "../../core/fields.ts";
import type { AnyOperation } from "../../core/operation.ts";
import { type AnyTool, defineTool } from "../../core/tool.ts";
import { examine } from "../../setup/doctor/operation.ts";
import { sync } from "../../share/sync.ts";
import { ack } from "../../threads/operations/ack.ts";
import { CALLER } from "../../threads/operations/arguments.ts";
import { handoff } from "../../threads/operations/handoff.ts";
import { listThreads } from "../../threads/operations/list.ts";
import { readThread } from "../../threads/operations/read.ts";
import { reindex } from "../../threads/operations/reindex.ts";
import { say } from "../../threads/operations/say.ts";
import { setStatus } from "../../threads/operations/set_status.ts";
import { signer } from "../../threads/operations/signer.ts";
import { COMPAT_TOOL_SET } from "../names.ts";

type ToolOver<Op extends AnyOperation> = Pick<AnyTool, "name" | "set" | "description"> & {
  operation: Op;
  input: Op["input"];
  explain: NonNullable<AnyOperation["mcp"]>["explain"];
};

/** The two reading tools take Watercooler's `format`, under its names and under ours. */
export function withFormat(tool: AnyTool): AnyTool {
  if (tool.operation !== listThreads && tool.operation !== readThread) return tool;
  return {
    ...tool,
    input: { ...tool.input, format: field.optional(field.choice("", ["markdown", "json"])) },
    toInput: ({ format: _, ...input }) => input,
    reply: (result, { format }) => format === "json" ? result : tool.operation.render(result),
  };
}

/** The definition of a tool that takes the operation's own arguments. */
function like<Op extends AnyOperation>(name: string, operation: Op): ToolOver<Op> {
  const description = operation.mcp?.description ?? operation.summary;
  // These two serve the web page, and Watercooler has neither.
  const { known_only: _known, title_from_body: _title, ...shared } = operation.input;
  const input: Op["input"] = shared;
  return {
    name: `watercooler_v1_${name}`,
    set: COMPAT_TOOL_SET,
    description,
    operation,
    input,
    explain: operation.mcp?.explain,
  };
}

export const WATERCOOLER_TOOLS: AnyTool[] = [
  like("list_threads", listThreads),
  like("read_thread", readThread),
  defineTool({
    ...like("say", say),
    // Its clients send false, the default, and still expect the thread to be started.
    toInput: ({ create_if_missing: _, ...input }) => input,
    reply: (result) => `✅ ${say.render(result)}`,
  }),
  defineTool({ ...like("ack", ack), reply: (result) => `✅ ${ack.render(result)}` }),
  defineTool({ ...like("handoff", handoff), reply: (result) => `✅ ${handoff.render(result)}` }),
  defineTool({ ...like("set_status", setStatus), reply: (result) => `✅ ${setStatus.render(result)}` }),
  defineTool({
    ...like("sync", sync),
    input: {
      action: field.optional(field.choice("", ["now", "flush", "status", "inspect"])),
      code_path: CALLER.code_path,
    },
    toInput: ({ action, code_path }) => ({ status: action === "status" || action === "inspect", code_path }),
  }),
  defineTool({ ...like("reindex", reindex), reply: (result) => `${reindex.render(result)}\n\n${result.index}` }),
  defineTool({ ...like("health", examine), input: { code_path: CALLER.code_path }, toInput: () => ({}) }),
  defineTool(like("whoami", signer)),
];
