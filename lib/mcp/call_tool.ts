import { asCockpitError } from "../base/errors.ts";
import { clipTexts, fitReply, fitText } from "../base/fit.ts";
import { REPLY_BYTES, REPLY_BYTES_MAX } from "../base/limits.ts";
import { clip } from "../base/text.ts";
import { factsOf, fromWord } from "../core/fields.ts";
import { perform, refuse } from "../core/gate.ts";
import { parseInput } from "../core/input.ts";
import type { Shape } from "../core/operation.ts";
import { lengthAt, offsetOf, pageOf } from "../core/paging.ts";
import { withNotices } from "../core/render.ts";
import type { Caller } from "../core/session.ts";
import type { AnyTool } from "../core/tool.ts";
import { argumentsOf, pagesText } from "./tool.ts";

/** One text block, with `isError` on a failure. */
export async function callTool(tool: AnyTool, raw: Record<string, unknown>, caller: Caller) {
  try {
    return { content: [{ type: "text", text: await replyTo(tool, raw, caller) }] };
  } catch (thrown) {
    return failure(thrown);
  }
}

export function failure(thrown: unknown): { isError: true; content: { type: string; text: string }[] } {
  if (Deno.env.get("COCKPIT_DEBUG")) console.error(thrown);
  const error = asCockpitError(thrown);
  const text = withNotices(
    `${clip(error.message, REPLY_BYTES / 2)}\nHint: ${clip(error.hint, REPLY_BYTES / 4)}`,
    error,
  );
  return { isError: true, content: [{ type: "text", text }] };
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
    args = parseInput(shape, loosely(raw, shape));
  } catch (error) {
    throw await refuse(operation, raw, caller, error);
  }
  const { limit, cursor, ...plain } = args;
  const byText = pagesText(tool);
  const budget = limit === undefined ? REPLY_BYTES : Math.min(byText ? Number(limit) : Infinity, REPLY_BYTES_MAX);
  const input = { ...tool.toInput?.(args) ?? (byText ? plain : args), ...operation.pages && { limit, cursor } };
  const result = await perform(tool.operationFor?.(args) ?? operation, input, { ...caller, replyBytes: budget });

  const replyOf = (part: object): object | string => tool.reply?.(part, args) ?? operation.render(part);
  const { pages } = operation;
  const reply = pages ? undefined : replyOf(result);
  if (typeof reply !== "string") {
    const total = pages ? lengthAt(result, pages) : 0;
    const text = fitReply(total, budget, (count, textBytes) => {
      const page = count < total ? pageOf(result, pages!, 0, count, offsetOf(cursor)) : result;
      const shown = textBytes ? clipTexts(page, textBytes) as object : page;
      return present(
        replyOf(shown),
        shown,
        [
          count < total && `${total - count} more not shown.`,
          page.cursor && cursorNote(page.cursor),
          textBytes && `Texts ending in … are cut; ${pages ? "set limit" : "call cockpit_show"} to get them whole.`,
        ].filter(Boolean).join(" "),
      );
    });
    return pages ? fitText(text, budget, () => SHOW_NOTE) : text;
  }
  // An operation that pages for itself may leave it to us to mention its cursor.
  const whole = present(
    reply,
    result,
    result.cursor && !reply.includes(result.cursor) ? cursorNote(result.cursor) : "",
  );
  if (!byText) return fitText(whole, budget, () => SHOW_NOTE);
  const offset = offsetOf(cursor);
  return fitText(
    whole.slice(offset),
    budget,
    (shown) => `Repeat the call with cursor "${offset + shown}", or raise limit.`,
  );
}

const SHOW_NOTE = "cockpit_show gives a record whole.";

function cursorNote(cursor: string): string {
  return `Repeat the call with cursor "${cursor}" for the rest.`;
}

/** A reply as it is sent, with the notices of its result. `note` says what is missing from it. */
function present(reply: object | string, result: { notices?: string[]; cursor?: string }, note: string): string {
  if (typeof reply === "string") return withNotices(note ? `${reply}\n[${note}]` : reply, result);
  const { notices, cursor } = result;
  return JSON.stringify({ ...reply, notices, ...note && { truncated: true, cursor, note } });
}
