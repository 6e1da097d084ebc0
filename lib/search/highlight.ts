import { fold, isAscii, type Query } from "./query.ts";

/** A part of a text, in UTF-16 code units. The end is excluded. */
export type Span = [start: number, end: number];

/** The parts of a short text that match the query, in order and without overlaps. */
export function highlightsIn(text: string, query: Query): Span[] {
  const { folded, sourceOf } = foldWithSources(text);
  const spans: Span[] = [];
  for (const { pattern } of query.terms) {
    pattern.lastIndex = 0;
    for (const match of folded.matchAll(pattern)) {
      const first = sourceOf(match.index);
      const last = sourceOf(match.index + match[0].length - 1);
      spans.push([first[0], last[1]]);
    }
  }
  return joinOverlaps(spans);
}

/** A character with the accents that follow it. */
const CHARACTER = /\P{M}\p{M}*|\p{M}+/gu;

/** Folding changes lengths, so this also gives, for each place in the folded text, the character that it came from. */
function foldWithSources(text: string): { folded: string; sourceOf(index: number): Span } {
  if (isAscii(text)) return { folded: fold(text), sourceOf: (index) => [index, index + 1] };
  let folded = "";
  const sources: Span[] = [];
  for (const { 0: character, index } of text.matchAll(CHARACTER)) {
    folded += fold(character);
    while (sources.length < folded.length) sources.push([index, index + character.length]);
  }
  return { folded, sourceOf: (index) => sources[index]! };
}

function joinOverlaps(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const previous = joined.at(-1);
    if (previous && start <= previous[1]) previous[1] = Math.max(previous[1], end);
    else joined.push([start, end]);
  }
  return joined;
}
