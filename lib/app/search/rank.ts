import type { Searchable } from "./gather.ts";
import { MATCHES_COUNTED_MAX } from "./limits.ts";
import type { Query } from "./query.ts";

// BM25's usual constants: how soon repeats stop counting, and how much a long record is marked down.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
const TITLE_WEIGHT = 3;
const PART_OF_WORD_WEIGHT = 0.3;
const PHRASE_WEIGHT = 2;

/**
 * The records that match every term, best first, and how many match each term alone. It scans the texts: at the size
 * of a project's memory that is faster than loading an inverted index, and it finds parts of words in any script.
 */
export function rank(records: readonly Searchable[], query: Query): { ranked: Searchable[]; counts: number[] } {
  const texts = records.map(({ text }) => text);
  const meanLength = texts.reduce((sum, text) => sum + text.length, 0) / texts.length;
  const scores = new Float64Array(records.length);
  const counts = query.terms.map(({ typed, pattern }) => {
    const found = texts.map((text, at) => records[at]!.id === typed ? 100 : frequency(text, pattern));
    const count = found.reduce((sum, each) => sum + Math.sign(each), 0);
    const rarity = Math.log(1 + (records.length - count + 0.5) / (count + 0.5));
    found.forEach((each, at) => {
      const damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * texts[at]!.length / meanLength);
      scores[at]! += each === 0 ? -Infinity : rarity * each / (each + damping);
    });
    return count;
  });
  const matches: { record: Searchable; score: number }[] = [];
  scores.forEach((score, at) => {
    if (score < 0) return;
    matches.push({ record: records[at]!, score: query.phrase?.test(texts[at]!) ? score * PHRASE_WEIGHT : score });
  });
  matches.sort((a, b) => b.score - a.score || ((b.record.time ?? "") > (a.record.time ?? "") ? 1 : -1));
  return { ranked: matches.map(({ record }) => record), counts };
}

/** How often the pattern occurs, counting the first line for more and a part of a word for less. */
function frequency(text: string, pattern: RegExp): number {
  let total = 0;
  pattern.lastIndex = 0;
  for (let match, seen = 0; seen < MATCHES_COUNTED_MAX && (match = pattern.exec(text)); seen++) {
    const whole = !isLetter(text.charCodeAt(match.index - 1)) && !isLetter(text.charCodeAt(pattern.lastIndex));
    total += (whole ? 1 : PART_OF_WORD_WEIGHT) * (match.index < text.indexOf("\n") ? TITLE_WEIGHT : 1);
  }
  return total;
}

function isLetter(code: number): boolean {
  return code >= 97 && code <= 122 || code >= 48 && code <= 57;
}
