import { SNIPPET_CHARS } from "./limits.ts";
import { fold, type Query } from "./query.ts";

/** One line of `text` around the query's best match, or its start when it has none. */
export function snippet(text: string, query: Query): string {
  const folded = fold(text);
  const patterns = [...query.phrase ? [query.phrase] : [], ...query.terms.map((term) => term.pattern)];
  const found = patterns.map((pattern) => folded.search(pattern)).find((index) => index >= 0) ?? 0;
  const latest = Math.max(0, text.length - SNIPPET_CHARS);
  const start = Math.min(latest, Math.max(0, unfoldedIndex(text, found) - SNIPPET_CHARS / 4));
  const end = start + SNIPPET_CHARS;
  const shown = text.slice(start, end).replace(/\p{Cs}/gu, "").replace(/\s+/g, " ").trim();
  return `${start > 0 ? "…" : ""}${shown}${end < text.length ? "…" : ""}`;
}

/** Folding changes lengths, so a place in the folded text is walked back to the original. */
function unfoldedIndex(text: string, foldedIndex: number): number {
  const step = 8;
  let index = 0;
  for (let passed = 0; index < text.length; index += step) {
    passed += fold(text.slice(index, index + step)).length;
    if (passed > foldedIndex) break;
  }
  return index;
}
