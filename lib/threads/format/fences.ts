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

/** The code fence that `text` opens and never closes. */
export function unclosedFence(text: string): FenceLine | undefined {
  let open: FenceLine | undefined;
  for (const line of fenceLines(text)) {
    if (!open) open = line;
    else if (line.bare && line.marker.startsWith(open.marker)) open = undefined;
  }
  return open;
}
