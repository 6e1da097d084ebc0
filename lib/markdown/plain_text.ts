// Loading the parser takes time, so import this file only where it is needed.

import MarkdownIt from "markdown-it";
import { oneLine } from "../base/text.ts";

const parser = new MarkdownIt();

/** The lines of a Markdown text as they read when rendered, without their marks. Those without words are left out. */
export function plainLines(markdown: string): string[] {
  return parser.parse(markdown, {}).flatMap((block) => textOf(block).split("\n")).map(oneLine).filter(Boolean);
}

function textOf({ content, children }: ReturnType<typeof parser.parse>[number]): string {
  // A block of code has its text as content. So has inline text, but with its marks, which its children lack.
  if (!children) return content;
  return children.map((token) => token.type.endsWith("break") ? "\n" : token.content).join("");
}
