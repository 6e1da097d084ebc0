import { lineEndOf } from "../../base/text.ts";
import { appendParagraph, cutParagraph, leaveAlone, splice, type Wiring } from "./wiring.ts";

/** The two lines around what `init` owns in a file that is otherwise the user's. */
export interface Markers {
  begin: string;
  end: string;
}

export const MARKDOWN_MARKERS: Markers = { begin: "<!-- cockpit:begin -->", end: "<!-- cockpit:end -->" };
export const HASH_MARKERS: Markers = { begin: "# cockpit:begin", end: "# cockpit:end" };

/** The block's span, markers included. Markers that do not pair up are refused: a guess could cut the user's text. */
export function findBlock(text: string, markers: Markers): { start: number; end: number } | undefined {
  const linesOf = (marker: string): RegExpExecArray[] => [...text.matchAll(new RegExp(`^${marker}[ \t]*$`, "gm"))];
  const [begin, ...moreBegins] = linesOf(markers.begin);
  const [end, ...moreEnds] = linesOf(markers.end);
  if (!begin && !end) return undefined;
  if (!begin || !end || end.index < begin.index || moreBegins.length + moreEnds.length > 0) {
    throw leaveAlone(`It needs exactly one "${markers.begin}" line, followed by one "${markers.end}" line`);
  }
  return { start: begin.index, end: end.index + end[0].length };
}

/** Rewrites the block in place, or else adds it at the end. */
export function putBlock(text: string, markers: Markers, body: string): string {
  const lines = [markers.begin, ...body.split(/\r?\n/), markers.end];
  const block = findBlock(text, markers);
  return block ? splice(text, block.start, block.end, lines.join(lineEndOf(text))) : appendParagraph(text, lines);
}

export function cutBlock(text: string, markers: Markers): string {
  const block = findBlock(text, markers);
  return block ? cutParagraph(text, block.start, block.end) : text;
}

/** A block of lines in a file whose comments start with `#`. */
export function hashBlock(path: string, purpose: string, lines: string[]): Wiring {
  return {
    path,
    purpose,
    add: (text) => putBlock(text, HASH_MARKERS, lines.join("\n")),
    remove: (text) => cutBlock(text, HASH_MARKERS),
  };
}
