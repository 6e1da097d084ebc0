// Keeps each reply within its size, and says what was left out and how to get it.

import { byteLength, clip } from "../base/text.ts";
import { lengthAt, pageOf } from "../core/paging.ts";

/** Turns a result, or a part of it, into the reply. `note` says what is missing from it. */
export type Present = (result: object, note?: string) => string;

export function cursorNote(cursor: string): string {
  return `Repeat the call with cursor "${cursor}" for the rest.`;
}

/** The most of a result that fits in `budget`: fewer items of its lists, and if one alone is too long, shorter texts. */
export function fitResult(
  result: object,
  present: Present,
  budget: number,
  pages: readonly string[] = [],
  offset = 0,
): string {
  const total = pages.length > 0 ? lengthAt(result, pages) : 0;
  let textBytesMax = Infinity;
  const reply = (count: number) => {
    const page = count < total ? pageOf(result, pages, 0, count, offset) : result;
    const { cursor } = page as { cursor?: string };
    const notes = [
      count < total && `${total - count} more not shown.`,
      cursor && cursorNote(cursor),
      textBytesMax < Infinity &&
      `Texts ending in … are cut; ${pages.length > 0 ? "set limit" : "call cockpit_show"} to get them whole.`,
    ].filter(Boolean).join(" ");
    return present(textBytesMax < Infinity ? shortened(page, textBytesMax) as object : page, notes || undefined);
  };
  const fits = (count: number, room = budget) => byteLength(reply(count)) <= room;
  if (!fits(1)) {
    // Leave room for more items, or one long note would force a page for each.
    for (textBytesMax = budget; textBytesMax > 64 && !fits(1, total > 1 ? budget / 2 : budget);) textBytesMax >>= 1;
  }
  // Growing from a small page never renders much more than is sent, however long the list.
  let good = 1;
  let bad = 64;
  for (; good < total && fits(Math.min(bad, total)); bad *= 2) good = Math.min(bad, total);
  for (bad = Math.min(bad, total); bad - good > Math.max(1, good / 8);) {
    const middle = (good + bad) >> 1;
    if (fits(middle)) good = middle;
    else bad = middle;
  }
  return reply(good);
}

/** Lists that are not paged are cut in step with texts, so that any result can be made to fit. */
function shortened(value: unknown, bytesMax: number): unknown {
  if (typeof value === "string") return clip(value, bytesMax);
  if (Array.isArray(value)) {
    return value.slice(0, bytesMax < 512 ? bytesMax / 8 : undefined).map((item) => shortened(item, bytesMax));
  }
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shortened(item, bytesMax)]));
}

/** The part of a text from `offset` that fits in `budget`. */
export function fitText(text: string, budget: number, offset = 0, repeatable = true): string {
  const rest = text.slice(offset);
  if (clip(rest, budget) === rest) return rest;
  const part = clip(rest, Math.max(budget - 150, 50)).slice(0, -1);
  const how = repeatable
    ? `Repeat the call with cursor "${offset + part.length}", or raise limit.`
    : "cockpit_show gives a record whole.";
  return `${part}\n[Cut: ${rest.length - part.length} more characters. ${how}]`;
}
