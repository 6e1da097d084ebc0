import { oneLine, printable } from "../base/text.ts";

/** Git hosts turn these into links, mentions and emoji even when they are escaped, but not inside a code span. */
const LINKED_WORD = /@|#\d|\bGH-\d|:\/\/|\bwww\.|:[\w+-]+:/i;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

function codeSpan(text: string): string {
  const longestRun = Math.max(0, ...text.matchAll(/`+/g).map(([run]) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

/** One line with its inline markup escaped, which is enough for a table's cell in a file. */
export function escapeMarkup(text: string): string {
  // An underscore between letters or digits is no emphasis.
  const markup = /[\\`*[\]~|$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
  return text.replace(markup, "\\$&").replace(/[&<>]/g, (character) => ENTITIES[character]!);
}

function literalWord(word: string): string {
  return LINKED_WORD.test(word) ? codeSpan(word) : escapeMarkup(word);
}

/** As `literalText`, for a table's cell, which a bar would end even inside a code span. */
export function literalCell(text: string): string {
  const word = (each: string): string => /[|\\]/.test(each) ? escapeMarkup(each) : literalWord(each);
  return printable(oneLine(text)).split(" ").map(word).join(" ");
}

/** Any text as one line of a paragraph or list item, which a git host shows as it is. Not for a table's cell. */
export function literalText(text: string): string {
  const line = printable(oneLine(text)).split(" ").map(literalWord).join(" ");
  // These would start a heading, a list or a rule.
  return line.replace(/^(\d*)([-+#=]|(?<=\d)[.)])/, "$1\\$2");
}
