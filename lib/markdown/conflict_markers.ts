import type { Three } from "./three_way.ts";

type Side = "base" | "ours" | "theirs";

const MARKER = /^\ufeff?(<{7,}|\|{7,}|={7,}|>{7,})(?:\s|$)/;

/**
 * The two sides of a file that git left with conflict markers, and their base if git wrote it. Where it did not, the
 * base has only what both sides share. Undefined if there are no markers.
 */
export function splitConflicts(text: string): Three<string> | undefined {
  const sides = { base: "", ours: "", theirs: "" };
  // Undefined between conflicts.
  let side: Side | undefined;
  let markerLength = 0;
  let hasConflict = false;
  for (const line of text.split(/(?<=\n)/)) {
    const marker = MARKER.exec(line)?.[1] ?? "";
    // A marker of another length belongs to a conflict that is nested in this one.
    const sign = marker.length === markerLength ? marker[0] : undefined;
    if (side === undefined && marker[0] === "<") {
      side = "ours";
      markerLength = marker.length;
    } else if (side === undefined) {
      sides.base += line;
      sides.ours += line;
      sides.theirs += line;
    } else if (side === "ours" && sign === "|") {
      side = "base";
    } else if (side !== "theirs" && sign === "=") {
      side = "theirs";
    } else if (side === "theirs" && sign === ">") {
      side = undefined;
      hasConflict = true;
    } else {
      sides[side] += line;
    }
  }
  return hasConflict && side === undefined ? [sides.base, sides.ours, sides.theirs] : undefined;
}
