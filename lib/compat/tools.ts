import type { AnyTool } from "../core/tool.ts";
import { CONTEXT_COCKPIT_TOOLS } from "./context_cockpit/tools.ts";
import { COMPAT_TOOL_SET } from "./names.ts";
import { WATERCOOLER_TOOLS, withFormat } from "./watercooler/tools.ts";

/** Our own MCP tools, and after them those of the replaced programs. */
export function withCompatTools(own: readonly AnyTool[]): AnyTool[] {
  return [...own, ...CONTEXT_COCKPIT_TOOLS, ...WATERCOOLER_TOOLS].map(withFormat);
}

/** Someone who still sets Watercooler's variables has prompts that name its tools. */
export function defaultThreadToolSet(): string {
  const cameFromWatercooler = Object.keys(Deno.env.toObject()).some((name) => name.startsWith("WATERCOOLER_"));
  return cameFromWatercooler ? COMPAT_TOOL_SET : "threads";
}
