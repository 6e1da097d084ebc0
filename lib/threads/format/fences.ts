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

/** The line on which git left a conflict. One that a body quotes in a code fence does not count. */
export function conflictLine(text: string): number | undefined {
  if (!text.includes(">>>>>>>")) return undefined;
  for (const { index } of text.matchAll(/^<{7}(?: .*)?$/gm)) {
    const above = text.slice(0, index);
    // A fence left open by an earlier entry says nothing about this one.
    const quoted = unclosedFence(above.slice(above.lastIndexOf("\nEntry: ") + 1));
    if (!quoted) return above.split("\n").length;
  }
  return undefined;
}
