import { route, setQuery } from "../shell/router.ts";
import { words } from "../words/common.ts";
import { htm, type View, withValue } from "./html.ts";
import { Icon } from "./icon.ts";
import { onKeys, useKeys } from "./keys.ts";
import { stepRows } from "./rows.ts";

/** Narrows the view's list. Its text is `q` in the address. */
export function Filter(): View {
  useKeys({ "/": () => document.querySelector<HTMLElement>(".filter input")?.focus() });
  const leave = () => (document.activeElement as HTMLElement).blur();
  function enterList(): void {
    leave();
    stepRows(1);
  }
  function clear(): void {
    setQuery({ q: undefined });
    leave();
  }
  return htm`
    <label class="filter">
      <${Icon} name="search" />
      <input
        type="search"
        placeholder=${words.filter}
        aria-label=${words.filter}
        value=${route.value.query.q ?? ""}
        onInput=${withValue((q) => setQuery({ q }))}
        onKeyDown=${onKeys({ arrowdown: enterList, enter: enterList, escape: clear })}
      />
    </label>
  `;
}

/** Changes whenever a list is narrowed or ordered in another way, and so should be read from its top again. */
export function currentFilters(): string {
  // A replay's position shows the same list at another time.
  const { clock: _position, ...filters } = route.value.query;
  return JSON.stringify(filters);
}

/** The items whose text has every word of the filter. */
export function filtered<T>(
  items: readonly T[],
  textOf: (item: T) => string,
  filter = route.value.query.q,
): readonly T[] {
  const wanted = filter?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  if (wanted.length === 0) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return wanted.every((word) => text.includes(word));
  });
}
