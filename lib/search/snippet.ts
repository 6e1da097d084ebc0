import { SNIPPET_CHARS } from "../base/limits.ts";
import { fold, type Query } from "./query.ts";

/** One line around the query's best match, from the first of `texts` that has one. */
export function snippet(texts: string[], query: Query): string {
  const patterns = query.terms.map((term) => term.pattern);
  if (query.phrase) patterns.unshift(query.phrase);
  for (const text of texts) {
    const folded = fold(text);
    const found = patterns.map((pattern) => folded.search(pattern)).find((index) => index >= 0);
    if (found === undefined) continue;
    return around(text, folded.length === text.length ? found : unfoldedIndex(text, found));
  }
  return around(texts.find(Boolean) ?? "", 0);
}

function around(text: string, found: number): string {
  const latest = Math.max(0, text.length - SNIPPET_CHARS);
  const start = Math.min(latest, Math.max(0, found - SNIPPET_CHARS / 4));
  const end = start + SNIPPET_CHARS;
  // A cut may have left half of a surrogate pair at either end.
  const shown = text.slice(start, end).replace(/\p{Cs}/gu, "").replace(/\s+/g, " ").trim();
  return `${start > 0 ? "…" : ""}${shown}${end < text.length ? "…" : ""}`;
}

/** Roughly where a place in the folded text lies in the original. Folding changes the length of some characters. */
function unfoldedIndex(text: string, foldedIndex: number): number {
  const step = 8;
  let index = 0;
  for (let passed = 0; index < text.length; index += step) {
    passed += fold(text.slice(index, index + step)).length;
    if (passed > foldedIndex) break;
  }
  return index;
}
