import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { rowsToDraw, scrollToShow } from "./drawn_rows.ts";
import { currentFilters } from "./filter.ts";
import { htm, type View } from "./html.ts";
import { useNeighbourFocus } from "./row_focus.ts";
import { NoMatch } from "./states.ts";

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
    const index = reveal === undefined ? -1 : items.findIndex((item) => keyOf(item) === reveal);
    if (index >= 0) scrollToShow(scroller.current!, index * rowPx, rowPx);
  }, [reveal]);

  const { first, end } = rowsToDraw(items.length, topRow, Math.ceil(heightPx / rowPx));
  useLayoutEffect(() => {
    if (end === items.length) onEnd?.();
  }, [end, items.length]);
  useLayoutEffect(() => {
    onFirstRow?.(first);
  }, [first]);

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
