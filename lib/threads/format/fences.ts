export interface FenceLine {
  marker: string;
  /** Only a line without an info string can close a fence. */
  bare: boolean;
  index: number;
}

const FENCE_LINE = /^ {0,3}(?:(`{3,})([^`\n]*)|(~{3,})(.*))$/gm;

export function fenceLines(text: string): FenceLine[] {
  if (!text.includes("```") && !text.includes("~~~")) return [];
  return Array.from(text.matchAll(FENCE_LINE), (match) => ({
    marker: match[1] ?? match[3]!,
    bare: (match[2] ?? match[4]!).trim() === "",
    index: match.index,
  }));
}

/** The line that opens a code fence. `end` is where the line that closes it starts. */
export interface Fence extends FenceLine {
  end?: number;
}

export function fencesOf(text: string): Fence[] {
  const fences: Fence[] = [];
  for (const line of fenceLines(text)) {
    const last = fences.at(-1);
    if (!last || last.end !== undefined) fences.push(line);
    else if (line.bare && line.marker.startsWith(last.marker)) last.end = line.index;
  }
  return fences;
}

/** The code fence that `text` opens and never closes. */
export function unclosedFence(text: string): FenceLine | undefined {
  return fencesOf(text).findLast(({ end }) => end === undefined);
}
