/** Rows drawn beyond each edge, so that scrolling shows no gap and the keyboard always has a row to go to. */
const OVERSCAN_ROWS = 10;

/** Which rows of a long list or table to draw, when `topRow` is the first in view. The end is excluded. */
export function rowsToDraw(count: number, topRow: number, rowsInView: number): { first: number; end: number } {
  const first = Math.max(0, Math.min(topRow, count - rowsInView) - OVERSCAN_ROWS);
  return { first, end: Math.min(count, first + rowsInView + 2 * OVERSCAN_ROWS) };
}

/** Brings a stretch of a scrolling box to its middle, unless all of it is in view already. */
export function scrollToShow(box: HTMLElement, topPx: number, heightPx: number): void {
  const isInView = topPx >= box.scrollTop && topPx + heightPx <= box.scrollTop + box.clientHeight + 1;
  if (!isInView) box.scrollTop = topPx - box.clientHeight / 2;
}
