// Acceptance criteria, which every tracker keeps as Markdown.

import { LINE_CHARS_MAX } from "../../../base/limits.ts";
import { oneLine } from "../../../base/text.ts";
import { type Document, scan, textOf } from "../../../markdown/scan.ts";
import { itemEnd, titleOf } from "../../../markdown/sections.ts";
import type { SourceTask } from "./source.ts";

export interface Split {
  criteria: NonNullable<SourceTask["criteria"]>;
  /** The text without them. */
  rest: string;
}

/** A bullet, and perhaps a box. */
const ITEM_START = /^(?:[-*+]|\d+[.)])\s*(?:\[([ xX])\]\s+)?/;
const TITLE = /^[^\p{L}]*(acceptance criteria|acceptance|definition of done)([^\p{L}]*|[^\p{L}(]*\(.*\))$/iu;

/** A description may quote a merge conflict, which `scan` refuses. So the markers are disguised, at the same length. */
function scanDescription(text: string): Document {
  return { ...scan(text.replace(/^<(?=<{6})/gm, "."), ""), text };
}

/** Takes the first list of a text that holds criteria. With no list, each line is one. */
export function splitCriteria(text: string): Split {
  const document = scanDescription(text);
  const { lines } = document;
  const first = lines.findIndex(({ kind }) => kind === "item");
  if (first === -1) {
    const isProse = lines.every(({ kind, start, end }) => kind === "text" && end - start <= LINE_CHARS_MAX);
    return isProse
      ? { criteria: lines.map((line) => ({ text: textOf(document, line) })), rest: "" }
      : { criteria: [], rest: text };
  }
  const criteria = [];
  let index = first;
  while (lines[index]?.kind === "item") {
    const end = itemEnd(document, index);
    const item = oneLine(text.slice(lines[index]!.textStart, lines[end - 1]!.end));
    const [start = "", box] = ITEM_START.exec(item) ?? [];
    criteria.push({ text: item.slice(start.length), ...box && { done: box !== " " } });
    index = end;
  }
  return { criteria, rest: `${text.slice(0, lines[first]!.start)}${text.slice(lines[index - 1]!.end)}`.trim() };
}

/** Takes the criteria out of a description that has them under "Acceptance criteria" or "Definition of done". */
export function extractCriteria(text: string): Split {
  if (!/acceptance|definition of done/i.test(text)) return { criteria: [], rest: text };
  const document = scanDescription(text);
  const { lines } = document;
  const split: Split = { criteria: [], rest: "" };
  let keptFrom = 0;
  for (const [index, line] of lines.entries()) {
    const isTitle = (line.kind === "heading" || line.kind === "text") && TITLE.test(titleOf(document, line));
    if (!isTitle || line.start < keptFrom) continue;
    const next = lines.find(({ kind }, at) => at > index && kind === "heading");
    const end = next?.start ?? text.length;
    // Without a heading nothing says where the criteria end, unless they are a list.
    if (line.kind === "text" && lines[index + 1]?.kind !== "item") continue;
    const { criteria, rest } = splitCriteria(text.slice(line.end, end));
    split.criteria = [...split.criteria, ...criteria];
    split.rest += text.slice(keptFrom, line.start);
    // The title stays only if something other than criteria was under it.
    if (rest.trim()) split.rest += `${textOf(document, line)}\n\n${rest.trim()}\n\n`;
    keptFrom = end;
  }
  split.rest += text.slice(keptFrom);
  return split;
}
