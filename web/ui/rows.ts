import { useState } from "preact/hooks";
import { words } from "../words/common.ts";
import { classes, htm, type View } from "./html.ts";

interface RowProps {
  href: string;
  title: View;
  /** Before the title: an icon or a control. */
  lead?: View;
  /** After it. */
  children?: View;
  selected?: boolean;
  class?: string;
}

/** One line of a list. Its link covers the whole row, under any controls in it. */
export function Row({ href, title, lead, children, selected, class: extra, ...rest }: RowProps): View {
  return htm`<div class=${classes("row", selected && "selected", extra)} ...${rest}>
    ${lead}
    <a class="row-link" href=${href} draggable=${false} aria-current=${selected ? "true" : undefined}>${title}</a>
    ${children}
  </div>`;
}

/** A card of rows that shows the first few, and more on request. Nothing where there are no items. */
export function someRows<T>(items: readonly T[], row: (item: T) => View, atFirst = 6): View {
  return items.length > 0 && htm`<${Some} items=${items} render=${row} atFirst=${atFirst} class="card rows" />`;
}

/** As `someRows`, for items that are cards themselves. */
export function someCards<T>(items: readonly T[], card: (item: T) => View, atFirst = 6): View {
  return htm`<${Some} items=${items} render=${card} atFirst=${atFirst} class="stack" />`;
}

const REVEALED_AT_ONCE = 50;

function Some<T>(props: { items: readonly T[]; render(item: T): View; atFirst: number; class: string }): View {
  const { items, render, atFirst } = props;
  const [wanted, setShown] = useState(atFirst);
  // A last item takes no more room than the button would.
  const shown = items.length === wanted + 1 ? items.length : wanted;
  return htm`<div class=${props.class}>
    ${items.slice(0, shown).map(render)}
    ${
    items.length > shown && htm`<button class="more" onClick=${() =>
      setShown(shown + REVEALED_AT_ONCE)}>${words.more(items.length - shown)}</button>`
  }
  </div>`;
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

function isInView(link: HTMLElement): boolean {
  return link.getBoundingClientRect().top >= (link.closest(".virtual, .content")!.getBoundingClientRect().top);
}
