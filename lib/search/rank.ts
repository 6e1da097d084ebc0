import { MATCHES_COUNTED_MAX } from "../base/limits.ts";
import type { Searchable } from "./gather.ts";
import { isNamedBy } from "./names.ts";
import type { Query, Term } from "./query.ts";

// BM25's usual constants: how soon repeats stop counting, and how much a long record is marked down.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
const TITLE_WEIGHT = 3;
const PART_OF_WORD_WEIGHT = 0.3;
const PHRASE_WEIGHT = 2;
const OWN_ID_WEIGHT = 100;
/** The score of a record that lacks a term. No other term can raise it. */
const NO_MATCH = -Infinity;

/**
 * The records that match every term, best first, and how many match each term alone. It scans the texts: at the size
 * of a project's memory that is faster than loading an inverted index, and it finds parts of words in any script.
 */
export function rank(records: readonly Searchable[], query: Query): { ranked: Searchable[]; counts: number[] } {
  const meanLength = records.reduce((sum, { text }) => sum + text.length, 0) / records.length;
  const scores = new Float64Array(records.length);
  const counts: number[] = [];
  for (const term of query.terms) {
    const { frequencies, count } = findTerm(records, term);
    counts.push(count);
    const rarity = Math.log(1 + (records.length - count + 0.5) / (count + 0.5));
    for (let at = 0; at < records.length; at++) {
      const frequency = frequencies[at]!;
      const relativeLength = records[at]!.text.length / meanLength;
      const damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength);
      scores[at]! += frequency === 0 ? NO_MATCH : rarity * frequency / (frequency + damping);
    }
  }
  const matches: number[] = [];
  for (let at = 0; at < records.length; at++) {
    if (scores[at] === NO_MATCH) continue;
    if (query.phrase?.test(records[at]!.text)) scores[at]! *= PHRASE_WEIGHT;
    matches.push(at);
  }
  // Of two records with the same score, the later comes first.
  matches.sort((a, b) => scores[b]! - scores[a]! || b - a);
  return { ranked: matches.map((at) => records[at]!), counts };
}

/** The term's weighted frequency in each record, and the number of records that have it. */
function findTerm(records: readonly Searchable[], term: Term): { frequencies: Float64Array; count: number } {
  const isNamed = isNamedBy(term.typed);
  const frequencies = new Float64Array(records.length);
  let count = 0;
  for (let at = 0; at < records.length; at++) {
    const record = records[at]!;
    frequencies[at] = isNamed(record) ? OWN_ID_WEIGHT : weightedFrequency(record.text, term.pattern);
    if (frequencies[at]! > 0) count++;
  }
  return { frequencies, count };
}

/** How often the pattern occurs, counting the first line for more and a part of a word for less. */
function weightedFrequency(text: string, pattern: RegExp): number {
  let total = 0;
  pattern.lastIndex = 0;
  for (let seen = 0; seen < MATCHES_COUNTED_MAX; seen++) {
    const match = pattern.exec(text);
    if (!match) break;
    const isWholeWord = !isLetterOrDigit(text[match.index - 1]) && !isLetterOrDigit(text[pattern.lastIndex]);
    const isInTitle = match.index < text.indexOf("\n");
    total += (isWholeWord ? 1 : PART_OF_WORD_WEIGHT) * (isInTitle ? TITLE_WEIGHT : 1);
  }
  return total;
}

/** The text is folded, so it has no capitals. */
function isLetterOrDigit(character = ""): boolean {
  return (character >= "a" && character <= "z") || (character >= "0" && character <= "9");
}
