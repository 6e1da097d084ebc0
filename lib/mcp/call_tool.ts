import { asCockpitError } from "../base/errors.ts";
import { REPLY_BYTES, REPLY_BYTES_MAX } from "../base/limits.ts";
import { clip } from "../base/text.ts";
import { perform, refuse } from "../core/gate.ts";
import { parseInput } from "../core/input.ts";
import { offsetOf } from "../core/paging.ts";
import { withNotices } from "../core/render.ts";
import type { Caller } from "../core/session.ts";
import { fitResult, fitText, type Present } from "./budget.ts";
import { type AnyTool, argumentsOf, pagesText } from "./tool.ts";

/** One text block, with `isError` on a failure. */
export async function callTool(tool: AnyTool, raw: unknown, caller: Caller) {
  try {
    return { content: [{ type: "text", text: await replyTo(tool, raw, caller) }] };
  } catch (thrown) {
    if (Deno.env.get("COCKPIT_DEBUG")) console.error(thrown);
    const error = asCockpitError(thrown);
    const text = withNotices(
      `${clip(error.message, REPLY_BYTES / 2)}\nHint: ${clip(error.hint, REPLY_BYTES / 4)}`,
      error,
    );
    return { isError: true, content: [{ type: "text", text }] };
  }
}

async function replyTo(tool: AnyTool, raw: unknown, caller: Caller): Promise<string> {
  const { operation } = tool;
  let args: Record<string, unknown>;
  try {
    args = parseInput(tool, argumentsOf(tool), raw);
  } catch (error) {
    throw await refuse(operation, raw, caller, error);
  }
  const { limit, cursor, ...plain } = args;
  const byText = pagesText(tool);
  const budget = limit === undefined ? REPLY_BYTES : Math.min(byText ? Number(limit) : Infinity, REPLY_BYTES_MAX);
  const input = { ...tool.toInput?.(args) ?? (byText ? plain : args), ...operation.pages && { limit, cursor } };
  const result = await perform(tool.operationFor?.(args) ?? operation, input, { ...caller, replyBytes: budget });

  let isJson = false;
  const present: Present = (part, note) => {
    const reply = tool.reply?.(part, args) ?? operation.render(part);
    isJson = typeof reply !== "string";
    if (!isJson) return withNotices(note ? `${reply}\n[${note}]` : reply, part);
    const { notices, cursor } = part as { notices?: string[]; cursor?: string };
    return JSON.stringify({ ...reply, notices, ...note && { truncated: true, cursor, note } });
  };
  if (operation.pages) {
    return fitText(fitResult(result, present, budget, operation.pages, offsetOf(cursor)), budget, 0, false);
  }
  const whole = present(result);
  return isJson ? fitResult(result, present, budget) : fitText(whole, budget, byText ? offsetOf(cursor) : 0, byText);
}
