// Finds the lines of a Markdown or LaTeX document that name a claim.

import { CODE_SPAN } from "../../markdown/code_span.ts";

export type Syntax = "markdown" | "latex";

export const EXTENSIONS: Record<Syntax, string[]> = {
  markdown: ["md", "markdown", "mdx", "qmd", "rmd"],
  latex: ["tex", "ltx", "rnw", "tikz"],
};

export interface Marker {
  /** The claim's id or alias, as it was typed. */
  name: string;
  /** It may be prose, as in "% claim: this is new", and so counts only if there is such a claim. */
  isLoose: boolean;
  /** Where its comment starts in the line. */
  at: number;
}

export interface DocumentLine {
  /** From 1. */
  number: number;
  /** Where it starts in the document. */
  start: number;
  /** With comments blanked out, so that every character keeps its place. Empty in a block of code. */
  text: string;
  markers: Marker[];
  /** The heading above it, or "abstract". */
  section?: string;
}

const NAME = String.raw`(?!claim:)[^\s,;()[\]%]*[^\s,;()[\]%.-]`;
/** One marker may list several names, as in "claim:a,b". */
const MARKER = new RegExp(String.raw`(?<![^\s%,;([])-*claim:([ \t]*)(${NAME}(?:,${NAME})*)`, "gi");
/** A span of code, or a comment: that of HTML, that of MDX, or that of YAML or LaTeX if it starts with a marker. */
const MARKDOWN_COMMENT = new RegExp(
  String.raw`${CODE_SPAN}|<!--(.*?)(?:-->|$)|\{/\*(.*?)\*/\}|(?<=\s)[#%](\s*claim:\S.*)`,
  "g",
);
const FENCE = /^[\s>]*(`{3,}(?![^`]*`)|~{3,})/;
const BARE_FENCE = /^[\s>]*[`~]+\s*$/;
const MARKDOWN_HEADING = /^ {0,3}#{1,6}\s+(.*[^\s#]|)/;
const LATEX_HEADING =
  /\\(?:chapter|(?:sub)*section)\*?(?:\[[^\]]*\])?\{([^{}]*)\}|\\(?:begin\{(abstract)\}|(abstract)\{)/;
const VERBATIM = /\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment)\}/;

export function syntaxOf(path: string): Syntax | undefined {
  const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  return (["markdown", "latex"] as const).find((syntax) => EXTENSIONS[syntax].includes(extension));
}

export function blank(text: string): string {
  return " ".repeat(text.length);
}

function markersIn(comment: string, at: number): Marker[] {
  return [...comment.matchAll(MARKER)].flatMap(([, space, names]) =>
    names!.split(",").map((name) => ({ name, isLoose: space !== "", at }))
  );
}

function* splitLines(text: string): Generator<DocumentLine> {
  let number = 1;
  for (const match of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    yield { number: number++, start: match.index, text: match[1]!.replace(/^\ufeff/, " "), markers: [] };
  }
}

/** The index of the line that ends a block. One that never ends is no block, or it would hide every later marker. */
type BlockEnd = (from: number, closer: string, ends?: (text: string) => boolean) => number | undefined;

function blockEndIn(lines: DocumentLine[]): BlockEnd {
  // Remembered, or a file full of openers would be searched once for each.
  const absent = new Set<string>();
  return (from, closer, ends = () => true) => {
    if (absent.has(closer)) return undefined;
    for (let index = from + 1; index < lines.length; index++) {
      const { text } = lines[index]!;
      if (text.includes(closer) && ends(text)) return index;
    }
    absent.add(closer);
  };
}

function hide(lines: DocumentLine[], first: number, last: number): void {
  for (let index = first; index <= last; index++) lines[index]!.text = "";
}

/** Of a comment that runs over several lines, a marker goes to the line where it opens, and any other text is hidden. */
function joinLongComment(lines: DocumentLine[], index: number, blockEnd: BlockEnd): void {
  const line = lines[index]!;
  const opening = /<!--(?!.*?-->)(.*)$/.exec(line.text);
  const end = opening && blockEnd(index, "-->");
  if (!end) return;
  const last = lines[end]!;
  const closed = last.text.indexOf("-->") + "-->".length;
  const rest = [...lines.slice(index + 1, end).map(({ text }) => text), last.text.slice(0, closed)].join(" ");
  const isMarker = /^\s*claim:/i.test(`${opening[1]} ${rest}`);
  const isBlock = line.text.slice(0, opening.index).trim() === "";
  // If its end is that of a marker, the reader may well see what follows, so that is still checked.
  if (rest.includes("<!--") || (!isMarker && !isBlock)) return;
  line.text = isMarker ? `${line.text} ${rest}` : "";
  hide(lines, index + 1, end - 1);
  last.text = blank(last.text.slice(0, closed)) + last.text.slice(closed);
}

function readMarkdown(lines: DocumentLine[]): void {
  const blockEnd = blockEndIn(lines);
  let section: string | undefined;
  for (const [index, line] of lines.entries()) {
    const fence = FENCE.exec(line.text)?.[1];
    const fenceEnd = fence ? blockEnd(index, fence, (text) => BARE_FENCE.test(text)) : undefined;
    if (fenceEnd !== undefined) hide(lines, index, fenceEnd);
    joinLongComment(lines, index, blockEnd);
    line.text = line.text.replace(MARKDOWN_COMMENT, (whole, _ticks, _code, html, mdx, foreign, at) => {
      const comment: string | undefined = html ?? mdx ?? foreign;
      if (comment === undefined) return whole;
      const markers = markersIn(comment, at);
      // In prose, "#" and "%" start no comment.
      line.markers.push(...foreign ? markers.map((marker) => ({ ...marker, isLoose: true })) : markers);
      return blank(whole);
    });
    section = MARKDOWN_HEADING.exec(line.text)?.[1] ?? section;
    line.section = section;
  }
}

/** Where the comment of a line of LaTeX starts. `\%` is a percent sign, and `\\%` a line break and a comment. */
function commentStart(text: string): number {
  for (const match of text.matchAll(/\\verb\*?(\W).*?\1|\\(?:url|href)\{[^}]*\}|\\.|%/g)) {
    if (match[0] === "%") return match.index;
  }
  return text.length;
}

function readLatex(lines: DocumentLine[]): void {
  const blockEnd = blockEndIn(lines);
  let section: string | undefined;
  for (const [index, line] of lines.entries()) {
    const at = commentStart(line.text);
    const comment = line.text.slice(at);
    line.text = line.text.slice(0, at);
    // A sentence that was commented out is not in the paper.
    const isCommentedOut = line.text.trim() === "" && !/^[%\s]*claim:/i.test(comment);
    if (!isCommentedOut) line.markers = markersIn(comment, at);
    const heading = LATEX_HEADING.exec(line.text);
    if (heading) section = heading[1] ?? heading[2] ?? heading[3];
    line.section = section;
    if (line.text.includes("\\end{abstract}")) section = undefined;
    const end = `\\end{${VERBATIM.exec(line.text)?.[1]}}`;
    const isOpen = VERBATIM.test(line.text) && !line.text.includes(end);
    if (isOpen) hide(lines, index, blockEnd(index, end) ?? -1);
  }
}

export function readLines(text: string, syntax: Syntax): DocumentLine[] {
  const lines = [...splitLines(text)];
  if (syntax === "markdown") readMarkdown(lines);
  else readLatex(lines);
  return lines;
}
