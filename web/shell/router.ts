// The address after `#` is the whole state of navigation: `#/tasks/task-7k2m?layout=columns`.

import { signal } from "@preact/signals";
import { adoptLink } from "../data/token.ts";

export interface Route {
  path: string[];
  query: Record<string, string>;
}

export const route = signal<Route>({ path: [], query: {} });

export function href(path: readonly string[], query: Record<string, string | undefined> = {}): string {
  const search = String(
    new URLSearchParams(Object.entries(query).filter((pair): pair is [string, string] => !!pair[1])),
  );
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** Another path under the same filters. */
export function hrefWithin(...path: string[]): string {
  return href(path, route.value.query);
}

export function go(address: string): void {
  history.pushState(null, "", address);
  readAddress();
}

/** Changes filters without adding to the browser's history. */
export function setQuery(changes: Record<string, string | undefined>): void {
  const { path, query } = route.value;
  history.replaceState(null, "", href(path, { ...query, ...changes }));
  readAddress();
}

export function followAddress(): void {
  addEventListener("hashchange", readAddress);
  readAddress();
}

function readAddress(): void {
  // The token must not stay in an address that people copy.
  if (!location.hash.startsWith("#/") && adoptLink(location.hash)) {
    history.replaceState(null, "", href(route.value.path, route.value.query));
  }
  const [, path = "", search = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  route.value = {
    path: path.split("/").filter(Boolean).map(decoded),
    query: Object.fromEntries(new URLSearchParams(search)),
  };
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
