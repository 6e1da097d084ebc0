import MarkdownIt from "markdown-it";

const parser = new MarkdownIt();

/** The words of a short piece of Markdown as they read when rendered, on one line and without its marks. */
export function withoutMarks(markdown: string): string {
  const blocks = parser.parse(markdown, {}).map(({ content, children }) => {
    if (!children) return content;
    return children.map((token) => token.type.endsWith("break") ? " " : token.content).join("");
  });
  return blocks.join(" ").replace(/\s+/g, " ").trim();
}
