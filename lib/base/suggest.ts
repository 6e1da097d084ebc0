import { distance } from "fastest-levenshtein";

/** The candidates that a mistyped word most likely meant, best first. */
export function nearest(typed: string, candidates: Iterable<string>, count = 3): string[] {
  const word = typed.toLowerCase();
  return Array.from(candidates, (candidate) => ({ candidate, edits: distance(word, candidate.toLowerCase()) }))
    .filter(({ candidate, edits }) => edits <= Math.max(2, word.length / 3) || candidate.toLowerCase().includes(word))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

/** "Did you mean …? " to put before a hint, or nothing when no candidate is near. */
export function didYouMean(typed: string, candidates: Iterable<string>): string {
  return askIfMeant(likelyMeant(typed, candidates));
}

/** "Did you mean …? " with these words, or nothing if there are none. */
export function askIfMeant(words: string[]): string {
  return words.length === 0 ? "" : `Did you mean ${words.map((word) => `"${word}"`).join(" or ")}? `;
}

/** The nearest candidates, if they are near enough to suggest. */
export function likelyMeant(typed: string, candidates: Iterable<string>): string[] {
  const bare = (word: string): string => word.toLowerCase().replace(/^-+/, "");
  const editsTo = (word: string): number => bare(word).startsWith(bare(typed)) ? 1 : distance(bare(typed), bare(word));
  // Two edits turn any very short word into any other, so at most half of the letters may differ.
  const isNear = (word: string): boolean => editsTo(word) <= bare(typed).length / 2 || word.includes(typed);
  const near = nearest(typed, candidates).filter(isNear);
  return near.filter((word) => editsTo(word) === Math.min(...near.map(editsTo)));
}
