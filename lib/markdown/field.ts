import type { Document, Line } from "./scan.ts";

/** A `label: value` line, with the place of its value. */
export interface Field {
  label: string;
  value: string;
  start: number;
  end: number;
}

/** Whatever comes before a line's words: quote marks, and a bullet or number. */
const LEAD = /^(?:>\s*)*(?:(?:[-+]|\*(?!\*)|\d{1,9}[.)])\s*)?/;
// In turn: `**label**: value`, `**label:** value`, `label: value`.
const LABEL = /^(?:(\*\*|__)(.{1,100}?)\1\s*[:：]|(\*\*|__)(.{1,100}?)\s*[:：]\s*\3|([^:：]{1,60}?)\s*[:：])\s*/s;

/** The words of a line and their place, without the bullet and surrounding space. */
export function wordsOf({ text }: Document, line: Line): Omit<Field, "label"> {
  const whole = text.slice(line.textStart, line.end).trimEnd();
  const lead = line.kind === "text" ? 0 : LEAD.exec(whole)![0].length;
  return { value: whole.slice(lead), start: line.textStart + lead, end: line.textStart + whole.length };
}

export function fieldOf(document: Document, line: Line): Field | undefined {
  if (line.kind === "hidden" || line.kind === "heading") return undefined;
  const { value, start, end } = wordsOf(document, line);
  const match = LABEL.exec(value);
  if (!match) return undefined;
  const label = (match[2] ?? match[4] ?? match[5]!).replace(/[*_]/g, "").trim();
  return { label, value: value.slice(match[0].length), start: start + match[0].length, end };
}
