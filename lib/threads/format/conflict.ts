import { fencesOf } from "./fences.ts";
import { STAMP } from "./split.ts";

const MARKER = /^<{7}(?: .*)?$/gm;

/** The line on which git left a conflict. One that another writer's body quotes in a code fence does not count. */
export function conflictLine(text: string): number | undefined {
  if (!text.includes(">>>>>>>")) return undefined;
  let offset = 0;
  // Entry by entry, because a fence that one leaves open says nothing about the next.
  for (const part of text.split(/^(?=Entry: )/m)) {
    const index = firstUnquotedMarker(part);
    if (index !== undefined) return text.slice(0, offset + index).split("\n").length;
    offset += part.length;
  }
  return undefined;
}

function firstUnquotedMarker(entry: string): number | undefined {
  // We escape the markers in what we write, so in an entry of ours they are always git's.
  const fences = entry.includes(STAMP) ? [] : fencesOf(entry).filter(({ end }) => end !== undefined);
  let next = 0;
  for (const { index } of entry.matchAll(MARKER)) {
    while (next < fences.length && fences[next]!.end! < index) next++;
    const isInFence = next < fences.length && fences[next]!.index <= index;
    if (!isInFence) return index;
  }
  return undefined;
}
