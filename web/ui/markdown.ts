import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MARKDOWN_CHARS_MAX } from "../limits.ts";
import { idHref, RECORD_ID } from "../shell/records.ts";
import { htm, type View } from "./html.ts";

// HTML in the source is shown as text. The sanitiser is a second, independent guard.
const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });
const { escapeHtml } = parser.utils;
// File names such as train.py and README.md are not addresses.
parser.linkify.set({ fuzzyLink: false });

// Loading an image would tell its host who is reading, so it becomes a link.
parser.renderer.rules.image = (tokens, index) => {
  const address = String(tokens[index]!.attrGet("src"));
  return `<a href="${escapeHtml(address)}">${escapeHtml(tokens[index]!.content || address)}</a>`;
};
parser.renderer.rules.text = (tokens, index) => {
  const { content, level } = tokens[index]!;
  const text = escapeHtml(content);
  return level > 0 ? text : text.replace(RECORD_ID, (id) => `<a href="${idHref(id)}">${id}</a>`);
};
// The parser aligns cells with inline styles, which the page's policy forbids.
parser.renderer.rules.th_open = parser.renderer.rules.td_open = (tokens, index) =>
  `<${tokens[index]!.tag} align="${String(tokens[index]!.attrGet("style") ?? ":left").split(":")[1]}">`;

DOMPurify.setConfig({
  ALLOWED_TAGS: "a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s strong table tbody td th thead tr ul".split(
    " ",
  ),
  ALLOWED_ATTR: ["href", "title", "start", "align"],
  ADD_URI_SAFE_ATTR: ["start", "align"],
  ALLOWED_URI_REGEXP: /^(https?:|mailto:|#\/)/i,
  RETURN_DOM_FRAGMENT: true,
});
DOMPurify.addHook("afterSanitizeAttributes", (element) => {
  if (element.matches("pre, table")) element.setAttribute("tabindex", "0");
  if (!element.matches("a[href]:not([href^='#'])")) return;
  element.setAttribute("target", "_blank");
  element.setAttribute("rel", "noopener noreferrer");
});

/** Markdown from the repository, which anyone may have written. */
export function Markdown({ text }: { text: string }): View {
  const host = useRef<HTMLDivElement>(null);
  const plain = text.length > MARKDOWN_CHARS_MAX;
  useLayoutEffect(() => host.current!.replaceChildren(plain ? text : DOMPurify.sanitize(parser.render(text))), [text]);
  return htm`<div class=${plain ? "markdown plain" : "markdown"} ref=${host} />`;
}
