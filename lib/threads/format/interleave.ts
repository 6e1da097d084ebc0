import { type Entry, isBefore } from "./thread.ts";

/**
 * The entries of both lists, once each. Either list keeps its own order, and the earlier clock goes first wherever they
 * leave a choice. The result depends neither on which list is which, nor on the order in which clones met.
 */
export function interleave(left: readonly Entry[], right: readonly Entry[]): Entry[] {
  const inLeft = new Set(left.map((entry) => entry.id));
  const shared = new Set(right.map((entry) => entry.id).filter((id) => inLeft.has(id)));
  const merged = new Map<string, Entry>();
  let leftAt = 0;
  let rightAt = 0;
  while (true) {
    while (leftAt < left.length && merged.has(left[leftAt]!.id)) leftAt++;
    while (rightAt < right.length && merged.has(right[rightAt]!.id)) rightAt++;
    const [a, b] = [left[leftAt], right[rightAt]];
    const next = a && b ? first(a, b, shared) : a ?? b;
    if (!next) return [...merged.values()];
    merged.set(next.id, next);
  }
}

function first(a: Entry, b: Entry, shared: Set<string>): Entry {
  // An entry that both lists have must come after whatever stands before it in the other list.
  if (shared.has(a.id) !== shared.has(b.id)) return shared.has(a.id) ? b : a;
  return isBefore(b, a) ? b : a;
}
