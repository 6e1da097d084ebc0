import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { currentFilters } from "./filter.ts";
import { htm, type View } from "./html.ts";
import { useNeighbourFocus } from "./row_focus.ts";
import { NoMatch } from "./states.ts";

/** Rows drawn beyond each edge, so that scrolling shows no gap and the keyboard always has a row to go to. */
const OVERSCAN_ROWS = 10;
const ROW_PX = 38;
/** For rows of two lines. */
export const TALL_ROW_PX = 58;

interface ListSpec<T> {
  label: string;
  items: readonly T[];
  keyOf(item: T): string;
  row(item: T): View;
  rowPx?: number;
  /** The key of a row to bring into view. */
  reveal?: string;
  /** Called when the last rows are drawn. */
  onEnd?(): void;
  /** Told the index of the first row that is drawn, for a list that fetches only the items near it. */
  onFirstRow?(index: number): void;
}

/** A scrolling list of rows of one height, of which only those in view exist. */
export function virtualList<T>(spec: ListSpec<T>): View {
  return htm`<${VirtualList} ...${spec} />`;
}

/** As `virtualList`, for what is left after a filter: it says so when that is nothing. */
export function matchList<T>(spec: ListSpec<T>): View {
  return spec.items.length === 0 ? htm`<${NoMatch} />` : virtualList(spec);
}

function VirtualList<T>({ label, items, keyOf, row, rowPx = ROW_PX, reveal, onEnd, onFirstRow }: ListSpec<T>): View {
  const scroller = useRef<HTMLDivElement>(null);
  const drawnRows = useRef<HTMLUListElement>(null);
  useNeighbourFocus(drawnRows);
  const [topRow, setTopRow] = useState(0);
  const [heightPx, setHeightPx] = useState(innerHeight);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setHeightPx(entry!.contentRect.height));
    observer.observe(scroller.current!);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => scroller.current!.scrollTo(0, 0), [currentFilters()]);

  useLayoutEffect(() => {
    const list = scroller.current!;
    const topPx = reveal === undefined ? -1 : items.findIndex((item) => keyOf(item) === reveal) * rowPx;
    const inView = topPx >= list.scrollTop && topPx + rowPx <= list.scrollTop + list.clientHeight + 1;
    if (topPx >= 0 && !inView) list.scrollTop = topPx - list.clientHeight / 2;
  }, [reveal]);

  const rowsInView = Math.ceil(heightPx / rowPx);
  const first = Math.max(0, Math.min(topRow, items.length - rowsInView) - OVERSCAN_ROWS);
  const end = Math.min(items.length, first + rowsInView + 2 * OVERSCAN_ROWS);
  useLayoutEffect(() => void (end === items.length && onEnd?.()), [end, items.length]);
  useLayoutEffect(() => void onFirstRow?.(first), [first]);

  const rows = items.slice(first, end).map((item, index) =>
    htm`<li key=${keyOf(item)} aria-posinset=${first + index + 1} aria-setsize=${items.length}>${row(item)}</li>`
  );
  const style = { height: `${items.length * rowPx}px`, paddingTop: `${first * rowPx}px`, "--row": `${rowPx}px` };
  const onScroll = () => setTopRow(Math.floor(scroller.current!.scrollTop / rowPx));
  return htm`
    <div class="virtual" ref=${scroller} onScroll=${onScroll}>
      <ul ref=${drawnRows} aria-label=${label} style=${style}>${rows}</ul>
    </div>
  `;
}
