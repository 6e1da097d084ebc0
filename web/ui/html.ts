/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/// <reference lib="dom.asynciterable" />

import type { ComponentChildren } from "preact";

// Under the name `html`, `deno fmt` would rewrite the templates as plain HTML, which they are not.
export { html as htm } from "htm/preact";

export type View = ComponentChildren;

/** The class names that apply: `classes("row", done && "done")`. */
export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

/** An input handler that is given the field's text. */
export function withValue(use: (value: string) => void): (event: Event) => void {
  return (event) => use((event.currentTarget as HTMLInputElement).value);
}
