import MarkdownIt from "markdown-it";
import { oneLine } from "../base/text.ts";

const TITLE_CHARS = 80;
/** The title comes from the start of a body, so a long one is not parsed whole. */
const CHARS_PARSED = 4_000;
const LINE_BREAKS = ["softbreak", "hardbreak"];

const parser = new MarkdownIt();

/** The first line of a Markdown body as it reads when rendered, without its marks. Empty if the body has no words. */
export function titleFromBody(body: string): string {
  const lines = parser.parse(body.trim().slice(0, CHARS_PARSED), {}).map(firstLineOf).map(oneLine);
  const characters = [...lines.find(Boolean) ?? ""];
  return characters.length > TITLE_CHARS ? `${characters.slice(0, TITLE_CHARS).join("")}…` : characters.join("");
}

function firstLineOf({ content, children }: ReturnType<typeof parser.parse>[number]): string {
  // A block of code has its text as content. So has inline text, but with its marks, which its children lack.
  if (!children) return content.trim().split("\n")[0]!;
  const lineEnd = children.findIndex(({ type }) => LINE_BREAKS.includes(type));
  const line = lineEnd === -1 ? children : children.slice(0, lineEnd);
  return line.map((token) => token.content).join("");
}
