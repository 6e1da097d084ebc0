import { byteLength } from "./text.ts";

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
export function fitOutline(parts: readonly OutlinePart[], bytesMax: number, more: (count: number) => string): string[] {
  let room = bytesMax;
  const take = (...lines: string[]) => {
    const cost = lines.reduce((sum, line) => sum + byteLength(line) + 1, 0);
    return cost <= room && (room -= cost, true);
  };
  const shown = parts
    .map(({ title, items, total = items.length }) => ({ title, items, total, count: 0 }))
    .filter(({ title, total }) => total > 0 ? take(title, more(total)) : take(title));
  for (let round = 0; shown.some(({ count }) => count === round); round++) {
    for (const part of shown) {
      if (part.count === round && round < part.items.length && take(part.items[round]!)) part.count++;
    }
  }
  return shown.flatMap((
    { title, items, total, count },
  ) => [title, ...items.slice(0, count), ...total > count ? [more(total - count)] : []]);
}
