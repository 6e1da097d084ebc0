import type { Entry } from "./thread.ts";

/**
 * The entries of both lists, once each. Either list keeps its own order, and the earlier clock goes first wherever they
 * leave a choice. The result depends neither on which list is which, nor on the order in which clones met.
 */
export function interleave(left: readonly Entry[], right: readonly Entry[]): Entry[] {
  const inLeft = new Set(left.map((entry) => entry.id));
  const shared = new Set(right.map((entry) => entry.id).filter((id) => inLeft.has(id)));
  const merged = new Map<string, Entry>();
  for (let l = 0, r = 0;;) {
    while (left[l] && merged.has(left[l]!.id)) l++;
    while (right[r] && merged.has(right[r]!.id)) r++;
    const [a, b] = [left[l], right[r]];
    const next = a && b ? first(a, b, shared) : a ?? b;
    if (!next) return [...merged.values()];
    merged.set(next.id, next);
  }
}

function first(a: Entry, b: Entry, shared: Set<string>): Entry {
  // A shared entry waits for what stands before it in the other list.
  if (shared.has(a.id) !== shared.has(b.id)) return shared.has(a.id) ? b : a;
  return a.clock < b.clock || a.clock === b.clock && a.id <= b.id ? a : b;
}
