import { useEffect } from "preact/hooks";
import { go, route, setQuery } from "../shell/router.ts";
import { words } from "../words/common.ts";
import { formatNumber } from "../words/formats.ts";
import { CopyButton, IconButton } from "./buttons.ts";
import { htm, type View, withValue } from "./html.ts";
import { Icon } from "./icon.ts";
import { onKeys, useKeys } from "./keys.ts";
import { stepRows } from "./rows.ts";

interface PageProps {
  title: string;
  /** Beside the title. */
  tabs?: View;
  actions?: View;
  /** The open record, beside the content. */
  panel?: View;
  children: View;
}

export function Page({ title, tabs, actions, panel, children }: PageProps): View {
  return htm`
    <main class="page">
      <header class="page-header"><h1>${title}</h1>${tabs}<div class="page-actions">${actions}</div></header>
      <div class="page-body"><div class="content">${children}</div>${panel}</div>
    </main>
  `;
}

export interface Tab {
  href: string;
  label: string;
  current: boolean;
  count?: number;
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): View {
  return htm`<nav class="tabs" aria-label=${label}>
    ${
    tabs.map(({ href, label, current, count }) =>
      htm`<a href=${href} aria-current=${current ? "page" : undefined}>${label}<${Count} of=${count} /></a>`
    )
  }
  </nav>`;
}

export function Count({ of }: { of: number | undefined }): View {
  return of ? htm`<span class="count">${formatNumber(of)}</span>` : null;
}

interface PanelProps {
  kind: string;
  id: string;
  /** Where closing it leads. */
  back: string;
  actions?: View;
  children: View;
}

/** One record, beside its list, or over it on a narrow screen. */
export function Panel({ kind, id, back, actions, children }: PanelProps): View {
  function close(): void {
    document.querySelector<HTMLElement>(".content [aria-current=true]")?.focus({ preventScroll: true });
    go(back);
  }
  useKeys({ escape: close });
  useEffect(() => void document.querySelector(".panel-body")?.scrollTo(0, 0), [id]);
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

export function Section(
  { id, title, count, action, children }: SectionProps,
): View {
  return htm`
    <section class="section" id=${id}><header><h2>${title}</h2><${Count} of=${count} /><span class="grow" />${action}</header>${children}</section>
  `;
}

/** Labelled values; those that are absent are left out. */
export function facts(pairs: [label: string, value: View][]): View {
  const present = pairs.filter(([, value]) => value || value === 0);
  return htm`<dl class="facts">${
    present.map(([label, value]) =>
      htm`
        <dt>${label}</dt>
        <dd>${value}</dd>
      `
    )
  }</dl>`;
}

/** Narrows the view's list. Its text is `q` in the address. */
export function Filter(): View {
  useKeys({ "/": () => document.querySelector<HTMLElement>(".filter input")?.focus() });
  const leave = () => ((document.activeElement as HTMLElement).blur(), stepRows(1));
  return htm`
    <label class="filter">
      <${Icon} name="search" />
      <input type="search" placeholder=${words.filter} aria-label=${words.filter} value=${
    route.value.query.q ??
      ""
  } onInput=${withValue((q) => setQuery({ q }))}
        onKeyDown=${onKeys({ arrowdown: leave, enter: leave })} />
    </label>
  `;
}

/** The items whose text has every word of the filter. */
export function filtered<T>(
  items: readonly T[],
  textOf: (item: T) => string,
  filter = route.value.query.q ?? "",
): readonly T[] {
  const wanted = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (wanted.length === 0) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return wanted.every((word) => text.includes(word));
  });
}
