import { useRef, useState } from "preact/hooks";
import { words } from "../words/common.ts";
import { classes, htm, type View } from "./html.ts";
import { Icon, type IconName, type Tone } from "./icon.ts";
import { onKeys } from "./keys.ts";
import { StatusIcon } from "./marks.ts";
import { useNeighbourFocus } from "./row_focus.ts";

interface RowProps {
  href: string;
  /** Before the title comes an icon, the icon of a status, or any other `lead`. */
  icon?: IconName;
  tone?: Tone;
  status?: string;
  lead?: View;
  title: View;
  /** Fainter text, after the title or on a line of its own. */
  aside?: string;
  below?: string;
  /** At the far end. */
  children?: View;
  selected?: boolean;
  class?: string;
}

/** One item of a list. Its link covers the whole row, under any controls in it. */
export function Row(props: RowProps): View {
  const { href, icon, tone = "neutral", status, lead, title, aside, below, children, selected, ...rest } = props;
  const tall = below !== undefined;
  const text = tall ? htm`<p>${title}</p><p class="muted">${below}</p>` : title;
  return htm`
    <div ...${rest} class=${classes("row", tall && "tall", selected && "selected", props.class)}>
      ${icon && htm`<${Icon} name=${icon} tone=${tone} />`}
      ${status && htm`<${StatusIcon} status=${status} />`}
      ${lead}
      <a class="row-link" href=${href} draggable=${false} aria-current=${selected ? "true" : undefined}>
        ${text}${aside && htm`<span class="muted">${aside}</span>`}
      </a>
      ${children}
    </div>
  `;
}

/** A card of rows that shows the first few, and more on request. Nothing where there are no items. */
export function someRows<T>(items: readonly T[], row: (item: T) => View, atFirst = 6): View {
  return items.length > 0 && htm`<${Some} items=${items} render=${row} atFirst=${atFirst} class="card rows" />`;
}

/** As `someRows`, for items that are cards themselves. */
export function someCards<T>(items: readonly T[], card: (item: T) => View, atFirst = 6): View {
  return items.length > 0 && htm`<${Some} items=${items} render=${card} atFirst=${atFirst} class="stack" />`;
}

const REVEALED_AT_ONCE = 50;

function Some<T>(props: { items: readonly T[]; render(item: T): View; atFirst: number; class: string }): View {
  const { items, render, atFirst } = props;
  const [revealed, setRevealed] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  useNeighbourFocus(list);
  const wanted = atFirst + revealed;
  // A last item takes no more room than the button would.
  const hidden = items.length > wanted + 1 ? items.length - wanted : 0;
  const reveal = () => setRevealed(revealed + REVEALED_AT_ONCE);
  return htm`
    <div class=${props.class} ref=${list}>
      ${items.slice(0, items.length - hidden).map(render)}
      ${hidden > 0 && htm`<button class="more" onClick=${reveal}>${words.more(hidden)}</button>`}
    </div>
  `;
}

/** Moves the focus to the next or previous row. An open record follows it. */
export function stepRows(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>("main .content .row-link")];
  const focused = links.findIndex((link) => link.parentElement!.contains(document.activeElement));
  const open = links.findIndex((link) => link.ariaCurrent);
  const from = focused >= 0 ? focused : open;
  const target = from >= 0 ? links[from + step] : links.find(isInView);
  target?.focus({ preventScroll: true });
  target?.parentElement?.scrollIntoView({ block: "nearest" });
  if (open >= 0) target?.click();
}

/** The arrow keys step too, once a row has the focus. Elsewhere they scroll. */
export function onArrowsInRows(event: KeyboardEvent): void {
  if (!(event.target as Element).closest(".row")) return;
  onKeys({ arrowdown: () => stepRows(1), arrowup: () => stepRows(-1) })(event);
}

function isInView(link: HTMLElement): boolean {
  return link.getBoundingClientRect().top >= link.closest(".virtual, .table, .content")!.getBoundingClientRect().top;
}
