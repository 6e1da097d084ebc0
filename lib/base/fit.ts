// Every way in which a list or a text is cut to fit a reply. Each says, or lets its caller say, how much was left out.

import { PATHS_NAMED_MAX } from "./limits.ts";
import { byteLength, clip, oneLine } from "./text.ts";

/** Twenty such lines fit any client's cap on a hook's output. */
const LINE_BYTES_MAX = 300;

/** "a, b and 3 more". */
export function shortList(names: readonly string[], countMax: number = PATHS_NAMED_MAX): string {
  return names.slice(0, countMax).join(", ") + (names.length > countMax ? ` and ${names.length - countMax} more` : "");
}

function moreLine(count: number): string {
  return `  … and ${count} more`;
}

/** A title and the first few items, each on one line; no lines when there are no items. */
export function titledList<Item>(title: string, items: readonly Item[], line: (item: Item) => string): string[] {
  if (items.length === 0) return [];
  const shown = items.slice(0, PATHS_NAMED_MAX).map((item) => `  ${clip(oneLine(line(item)), LINE_BYTES_MAX)}`);
  return fitOutline([{ title, items: shown, total: items.length }], Infinity);
}

/** The leading items that fit in `bytesMax`. The first is always among them, so that paging gets past a long one. */
export function fitItems<Item>(items: readonly Item[], bytesMax: number, textOf: (item: Item) => string): Item[] {
  const fitting = itemsWithin(items, bytesMax, textOf);
  return fitting.length > 0 ? fitting : items.slice(0, 1);
}

/** The leading items that fit in `bytesMax`, at one line each. That may be none. */
export function itemsWithin<Item>(items: readonly Item[], bytesMax: number, textOf: (item: Item) => string): Item[] {
  if (bytesMax === Infinity) return [...items];
  const lines = (count: number): string => items.slice(0, count).map((item) => `${textOf(item)}\n`).join("");
  return items.slice(0, mostThatFit(items.length, bytesMax, lines));
}

const FIRST_GUESS = 16;
const GUESSES_MAX = 6;

/**
 * The highest count, up to `total`, whose text fits. Each guess goes by the size of the items so far, so there are few
 * guesses, and none renders much more than will be sent.
 */
function mostThatFit(total: number, bytesMax: number, render: (count: number) => string): number {
  let fitting = 0;
  let tooMany = total + 1;
  let guess = FIRST_GUESS;
  for (let guesses = 1; fitting + 1 < tooMany; guesses++) {
    const count = Math.min(Math.max(guess, fitting + 1), tooMany - 1);
    const bytes = byteLength(render(count));
    if (bytes <= bytesMax) fitting = count;
    else tooMany = count;
    guess = Math.floor(count * bytesMax / Math.max(bytes, 1));
    // Where sizes differ much, the guesses could creep up on the answer one item at a time.
    if (guesses >= GUESSES_MAX) guess = Math.min(2 * fitting + 1, (fitting + tooMany) >> 1);
  }
  return fitting;
}

/**
 * The fullest reply that fits: fewer of its `total` items, and if one alone is too long, shorter texts. `render` gives
 * the reply with `count` items, and passes it through `clipTexts` if it is given a size for that.
 */
export function fitReply(
  total: number,
  bytesMax: number,
  render: (count: number, textBytes?: number) => string,
): string {
  let textBytes: number | undefined;
  if (byteLength(render(1)) > bytesMax) {
    // Leave room for more items, or one long note would force a page for each.
    const room = total > 1 ? bytesMax / 2 : bytesMax;
    textBytes = bytesMax;
    while (textBytes > 64 && byteLength(render(1, textBytes)) > room) textBytes >>= 1;
  }
  const count = mostThatFit(total, bytesMax, (count) => render(count, textBytes));
  return render(Math.max(1, count), textBytes);
}

/** A value with each text in it cut. Its lists are cut in step, so that any value can be made to fit. */
export function clipTexts(value: unknown, bytesMax: number): unknown {
  if (typeof value === "string") return clip(value, bytesMax);
  if (Array.isArray(value)) {
    return value.slice(0, bytesMax < 512 ? bytesMax / 8 : undefined).map((item) => clipTexts(item, bytesMax));
  }
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, clipTexts(item, bytesMax)]));
}

/** As much of a text as fits, then a note of what was cut. `howToGoOn` is told how many characters are shown. */
export function fitText(text: string, bytesMax: number, howToGoOn: (shown: number) => string): string {
  if (clip(text, bytesMax) === text) return text;
  const part = clip(text, Math.max(bytesMax - 150, 50)).slice(0, -1);
  return `${part}\n[Cut: ${text.length - part.length} more characters. ${howToGoOn(part.length)}]`;
}

export interface OutlinePart {
  title: string;
  items: readonly string[];
  /** The number of items there are, if `items` holds only the first. */
  total?: number;
}

/**
 * As much of each part as fits in `bytesMax`, as lines. Titles are fitted first, then items round by round, so that one
 * long part cannot crowd out the others. `more` words the count of items left out.
 */
export function fitOutline(
  parts: readonly OutlinePart[],
  bytesMax: number,
  more: (count: number) => string = moreLine,
): string[] {
  let room = bytesMax;
  function take(...lines: string[]): boolean {
    const cost = lines.reduce((sum, line) => sum + byteLength(line) + 1, 0);
    if (cost > room) return false;
    room -= cost;
    return true;
  }
  const shown = parts
    .map(({ title, items, total = items.length }) => ({ title, items, total, count: 0 }))
    .filter(({ title, total }) => total > 0 ? take(title, more(total)) : take(title));
  for (let round = 0; shown.some(({ count }) => count === round); round++) {
    for (const part of shown) {
      if (part.count === round && round < part.items.length && take(part.items[round]!)) part.count++;
    }
  }
  return shown.flatMap(({ title, items, total, count }) => {
    return [title, ...items.slice(0, count), ...total > count ? [more(total - count)] : []];
  });
}
