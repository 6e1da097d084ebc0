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

type ToolReply = { isError?: true; content: { type: string; text: string }[] };

/** What any operation's result may carry besides its own members. */
type Result = { notices?: string[]; cursor?: string };

const SHOW_NOTE = "cockpit_show gives a record whole.";

/** One text block, with `isError` on a failure. */
export async function callTool(tool: AnyTool, raw: Record<string, unknown>, caller: Caller): Promise<ToolReply> {
  try {
    return { content: [{ type: "text", text: await replyTo(tool, raw, caller) }] };
  } catch (thrown) {
    return failure(thrown);
  }
}

export function failure(thrown: unknown): ToolReply {
  if (Deno.env.get("COCKPIT_DEBUG")) console.error(thrown);
  const error = asCockpitError(thrown);
  const text = withNotices(
    `${clip(error.message, REPLY_BYTES / 2)}\nHint: ${clip(error.hint, REPLY_BYTES / 4)}`,
    error,
  );
  return { isError: true, content: [{ type: "text", text }] };
}

/** Models often send "false" for false, "0" for 0, and one item for a list of one. Each has only one meaning. */
function withTypesMended(raw: Record<string, unknown>, shape: Shape): Record<string, unknown> {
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
    args = parseInput(shape, withTypesMended(raw, shape));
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
  if (pages) return fitText(fitResult(result, replyOf, budget, pages, offsetOf(cursor)), budget, () => SHOW_NOTE);
  const reply = replyOf(result);
  if (typeof reply !== "string") return fitResult(result, replyOf, budget);

  // An operation that pages for itself may leave it to us to mention its cursor.
  const note = result.cursor && !reply.includes(result.cursor) ? cursorNote(result.cursor) : "";
  const whole = present(reply, result, note);
  if (!byText) return fitText(whole, budget, () => SHOW_NOTE);
  const offset = offsetOf(cursor);
  const howToGoOn = (shown: number): string => `Repeat the call with cursor "${offset + shown}", or raise limit.`;
  return fitText(whole.slice(offset), budget, howToGoOn);
}

/** The reply with as many items of the lists at `pages` as fit, and with shorter texts if need be. The lists start at `offset`. */
function fitResult(
  result: Result,
  replyOf: (part: object) => object | string,
  bytesMax: number,
  pages?: readonly string[],
  offset = 0,
): string {
  const total = pages ? lengthAt(result, pages) : 0;
  return fitReply(total, bytesMax, (count, textBytes) => {
    const page = pages && count < total ? pageOf(result, pages, 0, count, offset) : result;
    const shown = textBytes ? clipTexts(page, textBytes) as Result : page;
    const notes: string[] = [];
    if (count < total) notes.push(`${total - count} more not shown.`);
    if (page.cursor) notes.push(cursorNote(page.cursor));
    if (textBytes) {
      notes.push(`Texts ending in … are cut; ${pages ? "set limit" : "call cockpit_show"} to get them whole.`);
    }
    return present(replyOf(shown), shown, notes.join(" "));
  });
}

function cursorNote(cursor: string): string {
  return `Repeat the call with cursor "${cursor}" for the rest.`;
}

/** A reply as it is sent, with the notices of its result. `note` says what is missing from it. */
function present(reply: object | string, result: Result, note: string): string {
  if (typeof reply === "string") return withNotices(note ? `${reply}\n[${note}]` : reply, result);
  const { notices, cursor } = result;
  return JSON.stringify({ ...reply, notices, ...note && { truncated: true, cursor, note } });
}
