// Every way in which a list is cut to fit a reply. Each says, or lets its caller say, how much was left out.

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
  let room = bytesMax;
  const firstOver = items.findIndex((item) => {
    room -= byteLength(textOf(item)) + 1;
    return room < 0;
  });
  return items.slice(0, firstOver === -1 ? undefined : firstOver);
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
