import { asCockpitError } from "../base/errors.ts";
import { REPLY_BYTES, REPLY_BYTES_MAX } from "../base/limits.ts";
import { clip } from "../base/text.ts";
import { factsOf, fromWord } from "../core/fields.ts";
import { perform, refuse } from "../core/gate.ts";
import { parseInput } from "../core/input.ts";
import type { Shape } from "../core/operation.ts";
import { offsetOf } from "../core/paging.ts";
import { withNotices } from "../core/render.ts";
import type { Caller } from "../core/session.ts";
import type { AnyTool } from "../core/tool.ts";
import { cursorNote, fitResult, fitText, type Present } from "./budget.ts";
import { argumentsOf, pagesText } from "./tool.ts";

/** One text block, with `isError` on a failure. */
export async function callTool(tool: AnyTool, raw: Record<string, unknown>, caller: Caller) {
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

/** Models often send "false" for false, "0" for 0, and one item for a list of one. Each has only one meaning. */
function loosely(raw: Record<string, unknown>, shape: Shape): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(raw).map(([key, value]) => {
      if (typeof value !== "string" || !Object.hasOwn(shape, key)) return [key, value];
      const { type, isList } = factsOf(shape[key]!);
      const parsed = fromWord(isList && value.startsWith("[") ? "array" : type, value);
      return [key, isList && !Array.isArray(parsed) ? [parsed].filter((item) => item !== "") : parsed];
    }),
  );
}

async function replyTo(tool: AnyTool, raw: Record<string, unknown>, caller: Caller): Promise<string> {
  const { operation } = tool;
  const shape = argumentsOf(tool);
  let args: Record<string, unknown>;
  try {
    args = parseInput(tool, shape, loosely(raw, shape));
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
  // An operation that pages for itself may leave it to us to mention its cursor.
  const unmentioned = result.cursor && !present(result).includes(result.cursor);
  const whole = present(result, unmentioned ? cursorNote(result.cursor) : undefined);
  return isJson ? fitResult(result, present, budget) : fitText(whole, budget, byText ? offsetOf(cursor) : 0, byText);
}
