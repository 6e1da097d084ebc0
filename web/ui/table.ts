import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { rowsToDraw, scrollToShow } from "./drawn_rows.ts";
import { classes, htm, type View } from "./html.ts";
import { Icon } from "./icon.ts";
import { onKeys } from "./keys.ts";
import { stepRows } from "./rows.ts";

const ROW_PX = 32;
/** A longer cell is cut, and shown whole in its tooltip. */
const COLUMN_CHARS_MAX = 32;

/** The room for the arrow in a heading, or for the sign in a cell that is more than text. */
const ICON_CHARS = 3;

export interface Column<T> {
  key: string;
  label: string;
  /** The cell as text, which also sets the column's width. */
  text(row: T): string;
  /** The cell, where it is more than its text. */
  view?(row: T): View;
  /** The tooltip, where it is more than the text. */
  title?(row: T): string | undefined;
  class?: string;
}

export interface Sort {
  key: string;
  descending: boolean;
}

interface TableProps<T> {
  label: string;
  columns: Column<T>[];
  rows: readonly T[];
  /** Makes each row a link. */
  hrefOf?(row: T): string;
  classOf?(row: T): string | false;
  isOpen?(row: T): boolean;
  sort?: Sort;
  /** Makes each heading a button. The rows are sorted by the caller. */
  onSort?(sort: Sort): void;
}

/** A Chinese character is as wide as two digits. */
function charsIn(text: string): number {
  return text.length + (text.match(/\p{Script=Han}/gu)?.length ?? 0);
}

/** Columns are as wide as their longest text in any row, so that they keep still while rows come and go. */
function widthOf<T>({ label, text, view }: Column<T>, rows: readonly T[]): string {
  const lengthOf = (row: T): number => charsIn(text(row)) + (view ? ICON_CHARS : 0);
  const longest = rows.reduce((chars, row) => Math.max(chars, lengthOf(row)), charsIn(label) + ICON_CHARS);
  return `calc(${Math.min(longest, COLUMN_CHARS_MAX)}ch + 20px)`;
}

/** A table that scrolls both ways under its headings. Only the rows in view exist. */
export function Table<T>({ label, columns, rows, hrefOf, classOf, isOpen, sort, onSort }: TableProps<T>): View {
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const openIndex = isOpen ? rows.findIndex(isOpen) : -1;
  const openHref = openIndex >= 0 && hrefOf?.(rows[openIndex]!).split("?")[0];
  useLayoutEffect(() => {
    // The headings cover the height of one row.
    if (openIndex >= 0) scrollToShow(scroller.current!, openIndex * ROW_PX, 2 * ROW_PX);
  }, [openHref]);

  function heading({ key, label, class: look }: Column<T>): View {
    if (!onSort) return htm`<th scope="col" class=${look} title=${label}>${label}</th>`;
    const order = sort?.key === key ? (sort.descending ? "descending" : "ascending") : undefined;
    function onClick(): void {
      scroller.current!.scrollTop = 0;
      onSort!({ key, descending: order === "ascending" });
    }
    return htm`
      <th key=${key} scope="col" class=${look} aria-sort=${order}>
        <button type="button" title=${label} data-repeats onClick=${onClick}>
          <span class="truncate">${label}</span>${order && htm`<${Icon} name=${sort!.descending ? "down" : "up"} />`}
        </button>
      </th>
    `;
  }
  function line(row: T, index: number): View {
    const open = isOpen?.(row);
    const cells = columns.map(({ text, view = text, title = text, class: look }, column) => {
      const content = column === 0 && hrefOf
        ? htm`<a class="row-link" href=${hrefOf(row)} aria-current=${open ? "true" : undefined}>${view(row)}</a>`
        : view(row);
      return htm`<td class=${look} title=${title(row)}>${content}</td>`;
    });
    // The whole row leads where its link does. A link laid over the row would hide the cells' tooltips.
    function onClick({ target, currentTarget }: MouseEvent): void {
      if ((target as Element).closest("a") || !getSelection()?.isCollapsed) return;
      (currentTarget as Element).querySelector<HTMLElement>(".row-link")?.click();
    }
    const look = classes(hrefOf && "linked", open && "selected", classOf?.(row));
    return htm`
      <tr key=${index} class=${look} aria-rowindex=${index + 2} onClick=${onClick}>
        ${cells}<td aria-hidden="true" />
      </tr>
    `;
  }

  const { first, end } = rowsToDraw(rows.length, topRow, Math.ceil(innerHeight / ROW_PX));
  const gap = (count: number): View =>
    count > 0 && htm`<tr aria-hidden="true" style=${{ height: `${count * ROW_PX}px` }} />`;
  const onScroll = () => setTopRow(Math.floor(scroller.current!.scrollTop / ROW_PX));
  const onKeyDown = hrefOf && onKeys({ arrowdown: () => stepRows(1), arrowup: () => stepRows(-1) });
  return htm`
    <div class="table" role="group" aria-label=${label} tabindex="0" ref=${scroller} onScroll=${onScroll}>
      <table aria-label=${label} aria-rowcount=${rows.length + 1} style=${{ "--row": `${ROW_PX}px` }}>
        <colgroup>${columns.map((column) => htm`<col style=${{ width: widthOf(column, rows) }} />`)}<col /></colgroup>
        <thead><tr aria-rowindex="1">${columns.map(heading)}<td aria-hidden="true" /></tr></thead>
        <tbody onKeyDown=${onKeyDown}>
          ${gap(first)}${rows.slice(first, end).map((row, index) => line(row, first + index))}${gap(rows.length - end)}
        </tbody>
      </table>
    </div>
  `;
}
