import * as z from "zod/mini";
import { deferred } from "../core/fields.ts";

/**
 * A client may keep one MCP server for several agents, in several worktrees, and tell it nothing of that. It does tell
 * its hooks, so a hook adds this argument to each call.
 */
export const ORIGIN_ARGUMENT = "_origin";

export const CallOrigin = deferred(() => {
  const text = z.optional(z.string());
  return z.object({ cwd: text, session: text, subagent: text });
});
export type CallOrigin = z.output<typeof CallOrigin>;
