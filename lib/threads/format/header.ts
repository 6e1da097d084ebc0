import { lineEndOf } from "../../base/text.ts";

export interface Header {
  /** The first value of each key, by the key in lower case. */
  fields: Map<string, { value: string; start: number; end: number }>;
  /** The `#` line, without its marker. */
  heading: string | undefined;
  /** Where the header's last line ends, before its line end. */
  end: number;
}

const LINE = /([^\r\n]*)(?:\r\n?|\n|$)/y;
const FIELD = /^(\s*([a-z][\w-]*) ?[:：][ \t]*)(.*)$/i;
const BLANK_OR_RULE = /^(---)?\s*$/;
const OWN_KEYS = ["status", "ball", "topic", "title", "created", "updated"];

/** Locates the header: the heading and `Key: value` lines that open the file, up to the blank line after them. */
export function readHeader(text: string): Header {
  const header: Header = { fields: new Map(), heading: undefined, end: text.startsWith("\ufeff") ? 1 : 0 };
  for (let start = header.end; start < text.length; start = LINE.lastIndex) {
    LINE.lastIndex = start;
    const line = LINE.exec(text)![1]!;
    const [, label = "", name = "", value = ""] = FIELD.exec(line) ?? [];
    const key = name.toLowerCase();
    const hasStarted = OWN_KEYS.some((own) => header.fields.has(own));
    const opensEntry = key === "entry" || line.startsWith("- Updated:");
    if (opensEntry || (hasStarted && BLANK_OR_RULE.test(line))) break;

    const isHeading = line.startsWith("# ");
    // Other text before the header, such as a comment, is passed over.
    if (!isHeading && !hasStarted && !OWN_KEYS.includes(key)) continue;
    if (isHeading) header.heading ??= line.slice(2).trim();
    header.end = start + line.length;
    if (key === "" || header.fields.has(key)) continue;
    const valueStart = start + label.length;
    header.fields.set(key, { value: value.trim(), start: valueStart, end: valueStart + value.trimEnd().length });
  }
  return header;
}

/** Changes one value, or adds its line at the header's end. Every other byte stays. */
export function setHeaderField(text: string, key: string, value: string): string {
  const { fields, heading, end } = readHeader(text);
  const field = fields.get(key.toLowerCase());
  if (field) return text.slice(0, field.start) + value + text.slice(field.end);
  const eol = lineEndOf(text);
  const hasHeader = fields.size > 0 || heading !== undefined;
  const line = hasHeader ? `${eol}${key}: ${value}` : `${key}: ${value}${eol}${eol}`;
  return text.slice(0, end) + line + text.slice(end);
}
