import { fencesOf } from "./fences.ts";
import { STAMP } from "./split.ts";

const MARKER = /^<{7}(?: .*)?$/gm;

/** The line on which git left a conflict. One that another writer's body quotes in a code fence does not count. */
export function conflictLine(text: string): number | undefined {
  if (!text.includes(">>>>>>>")) return undefined;
  let offset = 0;
  // Entry by entry, because a fence that one leaves open says nothing about the next.
  for (const part of text.split(/^(?=Entry: )/m)) {
    // We escape the markers in what we write, so in an entry of ours they are always git's.
    const fences = part.includes(STAMP) ? [] : fencesOf(part).filter(({ end }) => end !== undefined).reverse();
    for (const { index } of part.matchAll(MARKER)) {
      while (fences.length > 0 && fences.at(-1)!.end! < index) fences.pop();
      if (index < (fences.at(-1)?.index ?? Infinity)) return text.slice(0, offset + index).split("\n").length;
    }
    offset += part.length;
  }
  return undefined;
}
