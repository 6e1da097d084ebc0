import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { writes } from "../data/writes.ts";

/**
 * Hands the focus to a neighbour when the person's own action takes the focused row out of `list`, as ticking does in a
 * filtered one. Not when someone else removes it: a key that was meant for that row would then act on another.
 */
export function useNeighbourFocus(list: RefObject<HTMLElement | null>): void {
  // Read while rendering, when the page still has the old rows.
  const focused = document.activeElement;
  const rows = writes.pending > 0 ? [...list.current?.children ?? []] : [];
  const index = rows.findIndex((row) => row.contains(focused));
  useLayoutEffect(() => {
    if (index < 0 || rows[index]!.isConnected || document.activeElement !== document.body) return;
    const nearestFirst = [...rows.slice(index + 1), ...rows.slice(0, index).reverse()];
    const neighbour = nearestFirst.find((row) => row.isConnected);
    // Never a button that cannot be taken back, which a second Enter would press.
    const wanted = focused?.matches("[role=checkbox]") ? "[role=checkbox]" : ".row-link, a[href]";
    neighbour?.querySelector<HTMLElement>(wanted)?.focus({ preventScroll: true });
  });
}
