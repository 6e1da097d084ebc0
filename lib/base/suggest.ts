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
  const bare = (word: string) => word.toLowerCase().replace(/^-+/, "");
  // Two edits turn any very short word into any other.
  const editsTo = (word: string) => bare(word).startsWith(bare(typed)) ? 1 : distance(bare(typed), bare(word));
  const near = nearest(typed, candidates).filter((word) =>
    editsTo(word) <= bare(typed).length / 2 || word.includes(typed)
  );
  const best = near.filter((word) => editsTo(word) === Math.min(...near.map(editsTo)));
  return best.length === 0 ? "" : `Did you mean ${best.map((word) => `"${word}"`).join(" or ")}? `;
}
