import { byteLength, clip, oneLine } from "../base/text.ts";
import type { BriefSection } from "../core/feature.ts";

const TITLE_BYTES_MAX = 200;
const ITEM_BYTES_MAX = 260;
const ITEMS_MAX = 8;
/** Kept back for each section's "and N more". */
const MORE_BYTES = 24;

/** The sections, most urgent first, within `bytesMax`, ending with the next useful call. */
export function renderBrief(sections: readonly BriefSection[], caller: "cli" | "mcp", bytesMax: number): string {
  const sorted = sections.toSorted((a, b) => a.urgency - b.urgency);
  const next = `Next: ${
    clip(oneLine(sorted.find(({ next }) => next)?.next?.[caller] ?? "cockpit help"), ITEM_BYTES_MAX)
  }`;
  let room = bytesMax - byteLength(next) - 1;
  const take = (line: string, extra = 0) => {
    const cost = byteLength(line) + 1 + extra;
    return cost <= room && (room -= cost, true);
  };
  const shown = sorted
    .map(({ title, items = [], total = items.length }) => ({
      title: clip(oneLine(title), TITLE_BYTES_MAX),
      items,
      total,
      lines: [] as string[],
    }))
    .filter(({ title, total }) => take(title, total > 0 ? MORE_BYTES : 0));
  // Round by round, so that one long section cannot crowd out the others.
  for (let round = 0; round < ITEMS_MAX; round++) {
    for (const { items, lines } of shown) {
      const line = lines.length === round && round < items.length &&
        `  ${clip(oneLine(items[round]!), ITEM_BYTES_MAX)}`;
      if (line && take(line)) lines.push(line);
    }
  }
  const more = (count: number) => count > 0 ? [`  … and ${count} more`] : [];
  return [...shown.flatMap(({ title, lines, total }) => [title, ...lines, ...more(total - lines.length)]), next].join(
    "\n",
  );
}
