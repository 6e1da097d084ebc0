import { fitOutline } from "../base/fit.ts";
import { byteLength, clip, oneLine } from "../base/text.ts";
import type { BriefSection } from "../core/brief.ts";

const LINE_BYTES_MAX = 260;
const ITEMS_MAX = 8;

/** The sections, most urgent first, within `bytesMax`, ending with the next useful call. */
export function renderBrief(sections: readonly BriefSection[], caller: "cli" | "mcp", bytesMax: number): string {
  const line = (text: string): string => clip(oneLine(text.slice(0, 2 * LINE_BYTES_MAX)), LINE_BYTES_MAX);
  const sorted = sections.filter(({ items }) => items?.length !== 0).sort((a, b) => a.urgency - b.urgency);
  const next = `Next: ${line(sorted.find(({ next }) => next)?.next?.[caller] ?? "cockpit help")}`;
  const parts = sorted.filter(({ title }) => title).map(({ title, items = [], total = items.length }) => ({
    title: line(title),
    items: items.slice(0, ITEMS_MAX).map((item) => `  ${line(item)}`),
    total,
  }));
  return [...fitOutline(parts, bytesMax - byteLength(next) - 1), next].join("\n");
}
