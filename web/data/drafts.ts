import { useState } from "preact/hooks";
import { recall, remember } from "./stored.ts";

export type Values = Record<string, string>;

interface Edit<V> {
  values: V;
  /** What was saved when the typing began. */
  base: V;
}

export interface Draft<V> extends Edit<V> {
  /** The fields that someone else has saved differently since the typing began. */
  conflicts: (keyof V & string)[];
  edited: boolean;
  set(changes: Partial<V>): void;
  /** Settles a conflict in favour of what is typed here. */
  keepMine(): void;
  discard(): void;
  /** Ends the draft once its `values` are saved, unless more was typed while they were on their way. */
  sent(): void;
}

let workspace = "";
/** Holds drafts between views even where the browser stores nothing. */
const inThisTab = new Map<string, Edit<Values> | undefined>();

/** Two projects may be served at one address in turn, and must not see each other's drafts. */
export function keepDraftsFor(root: string): void {
  workspace = root;
}

/** Text being typed over `saved`. It survives live updates, closing its form, a reload and a server restart. */
export function useDraft<V extends Values>(name: string, saved: V): Draft<V> {
  const key = `draft:${workspace}:${name}`;
  const [, rerender] = useState({});
  const read = () => (inThisTab.has(key) ? inThisTab.get(key) : recall(key)) as Edit<V> | undefined;
  function write(edit: Edit<V> | undefined): void {
    inThisTab.set(key, edit);
    remember(key, edit);
    rerender({});
  }

  const edit = read();
  const fields = Object.keys(saved) as (keyof V & string)[];
  const typed = edit ? fields.filter((field) => edit.values[field] !== edit.base[field]) : [];
  // A field that was not touched here follows what others save.
  const overSaved = (from: V | undefined) => ({ ...saved, ...Object.fromEntries(typed.map((f) => [f, from![f]])) });
  const [values, base] = [overSaved(edit?.values), overSaved(edit?.base)];
  return {
    values,
    base,
    conflicts: typed.filter((field) => saved[field] !== base[field] && saved[field] !== values[field]),
    edited: typed.length > 0,
    set: (changes) => write({ values: { ...values, ...changes }, base }),
    keepMine: () => write({ values, base: saved }),
    discard: () => write(undefined),
    sent: () => void (JSON.stringify(read()) === JSON.stringify(edit) && write(undefined)),
  };
}
