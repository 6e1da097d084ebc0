import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { go, route } from "../shell/router.ts";
import { words } from "../words/common.ts";
import { CopyButton, IconButton } from "./buttons.ts";
import { htm, type View } from "./html.ts";
import { useKeys } from "./keys.ts";
import { Count } from "./marks.ts";
import { onArrowsInRows, someCards, someRows } from "./rows.ts";

interface Tab {
  href: string;
  label: string;
  current: boolean;
  count?: number;
}

interface PageProps {
  title: string;
  tabs?: Tab[];
  actions?: View;
  /** The open record, beside the content. */
  panel?: View;
  children: View;
}

export function Page({ title, tabs, actions, panel, children }: PageProps): View {
  const content = useRef<HTMLDivElement>(null);
  // Only when the filter changes: at first a view may have scrolled to the record that its address names.
  useLayoutEffect(() => () => content.current?.scrollTo(0, 0), [route.value.query.q]);
  // Tabs come and go. Without a key, the link that has the focus could become another tab's.
  const links = tabs?.map(({ href, label, current, count }) =>
    htm`<a key=${label} href=${href} aria-current=${current ? "page" : undefined}>${label}<${Count} of=${count} /></a>`
  );
  return htm`
    <main class="page">
      <header class="page-header">
        <h1>${title}</h1>
        ${links && htm`<nav class="tabs" aria-label=${title}>${links}</nav>`}
        <div class="page-actions">${actions}</div>
      </header>
      <div class="page-body">
        <div class="content" ref=${content} onKeyDown=${onArrowsInRows}>${children}</div>
        ${panel}
      </div>
    </main>
  `;
}

interface PanelProps {
  kind: string;
  id: string;
  /** Where closing it leads. */
  back: string;
  actions?: View;
  children: View;
}

/** One record, beside its list, or in its place on a narrow screen. */
export function Panel({ kind, id, back, actions, children }: PanelProps): View {
  function close(): void {
    document.querySelector<HTMLElement>(".content [aria-current=true]")?.focus({ preventScroll: true });
    go(back);
  }
  useKeys({ escape: close });
  useEffect(() => {
    document.querySelector(".panel-body")?.scrollTo(0, 0);
  }, [id]);
  return htm`
    <section class="panel" aria-label=${kind}>
      <header>
        <span class="muted">${kind}</span><code class="truncate">${id}</code><${CopyButton} text=${id} />
        <span class="grow" />
        ${actions}
        <${IconButton} icon="close" label=${words.close} shortcut="Esc" onClick=${close} />
      </header>
      <div class="panel-body" tabindex="0">${children}</div>
    </section>
  `;
}

interface SectionProps {
  id?: string;
  title: string;
  count?: number;
  action?: View;
  children: View;
}

export function Section({ id, title, count, action, children }: SectionProps): View {
  return htm`
    <section class="section" id=${id}>
      <header><h2>${title}</h2><${Count} of=${count} /><span class="grow" />${action}</header>
      ${children}
    </section>
  `;
}

/** Items under a title that counts them. Nothing where there are none. */
export function listSection<T>(
  title: string,
  items: readonly T[],
  render: (item: T) => View,
  { cards, atFirst, id, action }: { cards?: boolean; atFirst?: number; id?: string; action?: View } = {},
): View {
  const list = (cards ? someCards : someRows)(items, render, atFirst);
  return list && htm`<${Section} id=${id} title=${title} count=${items.length} action=${action}>${list}<//>`;
}

/** Labelled values; those that are absent are left out. */
export function facts(pairs: [label: string, value: View][]): View {
  const rows = pairs.filter(([, value]) => value).map(([label, value]) => htm`<dt>${label}</dt><dd>${value}</dd>`);
  return htm`<dl class="facts">${rows}</dl>`;
}
