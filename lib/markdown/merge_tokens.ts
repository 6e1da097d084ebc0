// A three-way merge of the lines under one parent. Each line is a token: a record's key, or else the line's own text,
// which is called prose here.

import { diff3Merge, diffComm } from "node-diff3";
import { mapThree, pick, type Three } from "./three_way.ts";

/** Lines of prose that both sides rewrote differently. */
export interface Conflict {
  ours: string[];
  theirs: string[];
}

/** Starts a token of prose. No key can start so. */
const PROSE = "\n";

export function proseToken(text: string): string {
  return PROSE + text;
}

export function isProse(token: string): boolean {
  return token.startsWith(PROSE);
}

export function mergeTokens(sides: Three<string[]>): (string | Conflict)[] {
  // The diff is quadratic, and most of a long file is untouched at both ends.
  const shortest = Math.min(...sides.map(({ length }) => length));
  const agreeAt = (index: number): boolean => sides.every((side) => side.at(index) === sides[0].at(index));
  let head = 0;
  while (head < shortest && agreeAt(head)) head++;
  let tail = 0;
  while (head + tail < shortest && agreeAt(-1 - tail)) tail++;

  const [base, ours, theirs] = mapThree(sides, (side) => side.slice(head, side.length - tail));
  const middle = diff3Merge(ours, base, theirs).flatMap(({ ok, conflict }) =>
    conflict ? mergeOverlap([conflict.o, conflict.a, conflict.b]) : ok ?? []
  );
  const whole = sides[1];
  return [...whole.slice(0, head), ...middle, ...whole.slice(whole.length - tail)];
}

/** Both sides changed the same stretch. That is a conflict only where they rewrote the same line of prose. */
function mergeOverlap([base, ours, theirs]: Three<string[]>): (string | Conflict)[] {
  if (base.length === ours.length && base.length === theirs.length && [...base, ...ours, ...theirs].every(isProse)) {
    const lines = base.map((line, index) => pick([line, ours[index]!, theirs[index]!]));
    if (lines.every((line) => line !== undefined)) return lines;
  }
  const [inBase, inOurs, inTheirs] = mapThree([base, ours, theirs], (side) => new Set(side));
  const union = diffComm(ours, theirs).flatMap(({ common, buffer1 = [], buffer2 = [] }) =>
    common ?? joinAdditions(buffer1, buffer2)
  );

  const addedProse = (side: string[]): string => side.filter((token) => isProse(token) && !inBase.has(token)).join("");
  const bothRemoved = base.some((token) => isProse(token) && !inOurs.has(token) && !inTheirs.has(token));
  const bothAdded = addedProse(ours) !== "" && addedProse(theirs) !== "";
  if (bothRemoved && bothAdded && addedProse(ours) !== addedProse(theirs)) {
    const records = union.filter((token) => !isProse(token));
    return [{ ours: ours.filter(isProse), theirs: theirs.filter(isProse) }, ...records];
  }
  const wasRemoved = (token: string): boolean => inBase.has(token) && !(inOurs.has(token) && inTheirs.has(token));
  return union.filter((token) => !(isProse(token) && wasRemoved(token)));
}

/** What two sides added at one place. A section that one of them started must not take in the other's lines. */
function joinAdditions(ours: string[], theirs: string[]): string[] {
  const [ourLines, ourSections] = splitAtHeading(ours);
  const [theirLines, theirSections] = splitAtHeading(theirs);
  return [...ourLines, ...theirLines, ...ourSections, ...theirSections];
}

function splitAtHeading(tokens: string[]): [before: string[], fromHeading: string[]] {
  const heading = tokens.findIndex((token) => isProse(token) && /^#+\s/.test(token.slice(PROSE.length)));
  return heading === -1 ? [tokens, []] : [tokens.slice(0, heading), tokens.slice(heading)];
}
