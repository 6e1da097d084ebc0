import { isAscii } from "../base/text.ts";
import { type Document, type Line, textOf } from "./scan.ts";

/** A recognised heading, and the indexes of the lines under it. */
export interface Section<Kind extends string = string> {
  kind: Kind;
  title: string;
  heading: Line;
  from: number;
  to: number;
}

export function titleOf(document: Document, heading: Line): string {
  return textOf(document, heading).replace(/^#+\s*/, "").replace(/\s#+$/, "").trim();
}

/** The sections whose titles hold a keyword; the first that matches wins. Deeper headings belong to their section. */
export function findSections<Kind extends string>(document: Document, keywords: Record<Kind, RegExp>): Section<Kind>[] {
  const { lines } = document;
  const sections: Section<Kind>[] = [];
  let open: Section<Kind> | undefined;
  for (let index = 0; index < lines.length; index++) {
    const heading = lines[index]!;
    if (heading.kind !== "heading") continue;
    const title = titleOf(document, heading);
    const words = trimToLetters(title);
    const kind = kindOfTitle(words, keywords);
    // A top-level heading is usually the file's title, so there a keyword counts only if it is the whole heading.
    const bare = kind !== undefined && words.replace(keywords[kind], "").length === 0 && !/\d$/.test(title);
    const isSubheading = open && heading.level > open.heading.level && !(bare && open.heading.level === 1);
    if (isSubheading) continue;
    if (open) open.to = index;
    open = undefined;
    if (kind === undefined || (heading.level === 1 && !bare)) continue;
    const underlined = document.text[heading.textStart] !== "#";
    open = { kind, title, heading, from: index + (underlined ? 2 : 1), to: lines.length };
    sections.push(open);
  }
  return sections;
}

function kindOfTitle<Kind extends string>(words: string, keywords: Record<Kind, RegExp>): Kind | undefined {
  return (Object.keys(keywords) as Kind[]).find((kind) => keywords[kind].test(words));
}

/** The index at which a section's own content stops: before a rule or a sub-heading. */
export function contentEnd({ lines }: Document, { from, to }: Section): number {
  for (let index = from; index < to; index++) {
    if (lines[index]!.kind === "rule" || lines[index]!.kind === "heading") return index;
  }
  return to;
}

/** The index after the list item at `index` and everything indented under it. */
export function itemEnd({ lines }: Document, index: number, limit = lines.length): number {
  const { indent } = lines[index]!;
  // An item that is indented by just one column more is still a sibling.
  const isUnder = (line: Line): boolean => line.indent > indent + (line.kind === "item" ? 1 : 0);
  let end = index + 1;
  while (end < limit && isUnder(lines[end]!)) end++;
  return end;
}

/** Drops a heading's numbering, emoji and punctuation from both ends. */
function trimToLetters(title: string): string {
  if (isAscii(title)) return title.replace(/^[^a-z]+|(?<=[a-z])[^a-z]+$/gi, "");
  return title.normalize("NFKC").replace(/^[^\p{L}]+|(?<=\p{L})[^\p{L}]+$/gu, "");
}
