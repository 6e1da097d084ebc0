// To Markdown, the `Key: value` lines of a header or an entry are one paragraph, so a formatter may run them together.

import { lineEndOf } from "../../base/text.ts";

/** A line, and those that follow it up to a blank one. */
const PARAGRAPH = String.raw`.*(?:\r?\n.*\S.*)*`;
// A formatter leaves a blank line after a heading or a rule, which cockpit never writes.
const HEADER = new RegExp(String.raw`^(\ufeff?# .*\r?\n\r?\n)(Status:${PARAGRAPH})`);
const ENTRY = new RegExp(String.raw`Entry:(?<=^---\r?\n\r?\nEntry:)${PARAGRAPH}`, "gm");

/** The text with the fields of its header and entries on lines of their own again. Nothing else changes. */
export function withFieldsOnLines(text: string): string {
  const eol = lineEndOf(text);
  const mendEntry = (fields: string): string => breakBefore(["Role", "Type", "Title"], ["Links"], fields, eol);
  return withHeaderOnLines(text).replace(ENTRY, mendEntry);
}

/** As `withFieldsOnLines`, for the header alone. It takes no longer for a long thread. */
export function withHeaderOnLines(text: string): string {
  return text.replace(
    HEADER,
    (_, heading: string, fields: string) =>
      heading + breakBefore(["Ball", "Topic", "Created"], [], fields, lineEndOf(text)),
  );
}

/** Puts each key at the start of a line, if the paragraph has all of `keys` in order and some are not. */
function breakBefore(keys: string[], optionalKeys: string[], paragraph: string, eol: string): string {
  if (keys.every((key) => paragraph.includes(`\n${key}:`))) return paragraph;
  const lines: string[] = [];
  let rest = paragraph.replace(/\s+/g, " ");
  for (const key of [...keys, ...optionalKeys]) {
    const at = rest.indexOf(` ${key}:`);
    if (at === -1 && keys.includes(key)) return paragraph;
    if (at === -1) continue;
    lines.push(rest.slice(0, at));
    rest = rest.slice(at + 1);
  }
  return [...lines, rest].join(eol);
}
