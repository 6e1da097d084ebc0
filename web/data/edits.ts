// What a draft holds, and how it is combined with what others save. Nothing here knows of the browser.

import { diff3Merge } from "node-diff3";

export type Values = Record<string, string>;

export interface Edit<V extends Values = Values> {
  values: V;
  /** What was saved when the typing began. */
  base: V;
}

/** The fields that were changed here. */
export function typedFields({ values, base }: Edit): string[] {
  return Object.keys(values).filter((field) => values[field] !== base[field]);
}

/** An edit as it stands over what is saved now. A field that was not touched here follows what others save. */
export function overSaved<V extends Values>(edit: Edit | undefined, saved: V): Edit<V> {
  const values: Values = { ...saved };
  const base: Values = { ...saved };
  for (const field of edit ? typedFields(edit) : []) {
    if (!(field in saved)) continue;
    values[field] = edit!.values[field]!;
    // Where both sides have come to the same text, nothing is left to save or to settle.
    if (values[field] !== saved[field]) base[field] = edit!.base[field]!;
  }
  return { values, base } as Edit<V>;
}

/**
 * Both sides' changes to `base`, by lines, or by words for a field of one line. Where both changed the same place, theirs
 * comes first and then mine, so that nothing is dropped.
 */
export function keepBoth(mine: string, base: string, theirs: string, separator: "\n" | " "): string {
  const split = (text: string) => text === "" ? [] : text.split(separator);
  const regions = diff3Merge(split(mine), split(base), split(theirs));
  return regions.flatMap(({ ok, conflict }) => {
    if (!conflict) return ok ?? [];
    // What one side only carried over from the base, the other has replaced. What both added is needed once.
    const added = (parts: string[]) => parts.filter((part) => !conflict.o.includes(part));
    const ofTheirs = conflict.b.filter((part) => !conflict.o.includes(part) || conflict.a.includes(part));
    return [...ofTheirs, ...added(conflict.a).filter((part) => part === "" || !ofTheirs.includes(part))];
  }).join(separator);
}

/**
 * What is left of a draft once `sent` has been saved: whatever was typed after it went off. `saved` is what is stored
 * now. If it has taken in a field, the form edits a record; if not, the form posts messages, and starts empty again.
 */
export function afterSending(draft: Edit, sent: Edit, saved: Values): Edit {
  const values = { ...draft.values };
  const base = { ...draft.base };
  for (const field of typedFields(sent)) {
    const text = values[field] ?? "";
    const sentText = sent.values[field] ?? "";
    const before = sent.base[field] ?? "";
    if (text === sentText) values[field] = base[field]!;
    else if (saved[field] !== before) base[field] = saved[field]!;
    else if (before === "") values[field] = withoutEnd(text, sentText);
  }
  return { values, base };
}

/** Only at either end: in the middle of a text that was typed afresh, the same letters are chance. */
function withoutEnd(text: string, end: string): string {
  if (text.startsWith(end)) return text.slice(end.length).trimStart();
  return text.endsWith(end) ? text.slice(0, -end.length).trimEnd() : text;
}
