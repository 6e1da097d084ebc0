import { PATHS_NAMED_MAX } from "../base/limits.ts";
import { shortList } from "../base/short_list.ts";
import { clip, oneLine } from "../base/text.ts";

/** Twenty such lines fit any client's cap on a hook's output. */
const LINE_BYTES_MAX = 300;

/** "a, b and 3 more". */
export function nameSome(names: readonly string[], countMax = PATHS_NAMED_MAX): string {
  return shortList(names, countMax);
}

/** The lines of a list of the first few items; none when there are no items. */
export function titledList<Item>(title: string, items: readonly Item[], line: (item: Item) => string): string[] {
  const more = items.length - PATHS_NAMED_MAX;
  const lines = items.slice(0, PATHS_NAMED_MAX).map((item) => `  ${clip(oneLine(line(item)), LINE_BYTES_MAX)}`);
  return lines.length === 0 ? [] : [title, ...lines, ...more > 0 ? [`  … and ${more} more`] : []];
}
