import { classes, html, type View } from "./html.ts";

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
  return html`<div class=${classes("row", selected && "selected", extra)} ...${rest}>
    ${lead}
    <a class="row-link" href=${href} draggable=${false} aria-current=${selected ? "true" : undefined}>${title}</a>
    ${children}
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
  target?.parentElement!.scrollIntoView({ block: "nearest" });
  if (open >= 0) target?.click();
}

function isInView(link: HTMLElement): boolean {
  return link.getBoundingClientRect().top >= (link.closest(".virtual, .content")!.getBoundingClientRect().top);
}
