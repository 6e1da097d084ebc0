import { oneLine } from "../../base/text.ts";
import { escapeInline, quote, splitLines, unescapeInline, unquote } from "../../markdown/escape.ts";
import { fieldOf } from "../../markdown/field.ts";
import { type Line, textOf } from "../../markdown/scan.ts";
import { contentEnd } from "../../markdown/sections.ts";
import { replaceLines, type Splice } from "../../markdown/splice.ts";
import { labelled } from "./language.ts";
import { fillSection, sectionOf, type StateLayout } from "./state_file.ts";

export interface Handover {
  author: string;
  /** Free text; cockpit writes local time. */
  timestamp: string;
  body: string;
}

const AUTHOR = /^(author|(交接)?[记記][录錄]人)$/i;
const TIME = /^(time(stamp)?|date|(交接)?[时時][间間])$/i;
const BODY = /^(note|本次产出(与交接说明)?|留给下一个 Agent 的指引)$/i;
/** The time that people read is local and to the minute, so a merge goes by this one. */
const INSTANT = /<!-- at:(\S+) -->/;

/** The three fields as cockpit writes them, once a formatter has wrapped them into one paragraph with the note. */
const FIELD = String.raw`\*\*[^*]+\*\*[:：]`;
const SHORT_VALUE = "(.{0,1000}?)";
const REFLOWED = new RegExp(
  String.raw`^${FIELD}${SHORT_VALUE}${FIELD}${SHORT_VALUE}${FIELD}\s*<!--\s+at:\S+\s+-->\s*(.*)`,
  "s",
);

/** When a note was left, from its source, in a form that sorts. */
export function instantOf(source: string): string {
  return INSTANT.exec(source)?.[1] ?? /\d{4}-\d\d-\d\d[ T]\d\d:\d\d/.exec(source)?.[0].replace(" ", "T") ?? "";
}

/**
 * The note is the block quote that names an author, or else the section's first quote or text. Anything else in the
 * section is not part of it.
 */
export function noteLines(file: StateLayout): Line[] {
  const section = sectionOf(file, "handover");
  const lines = section ? file.lines.slice(section.from, contentEnd(file, section)) : [];
  const signed = lines.findIndex((line) => line.kind === "quote" && AUTHOR.test(fieldOf(file, line)?.label ?? ""));
  const start = signed === -1 ? lines.findIndex(({ kind }) => kind !== "hidden") : signed;
  if (start === -1) return [];
  const rest = lines.slice(start);
  const isQuote = rest[0]!.kind === "quote";
  const end = rest.findIndex((line) => isQuote ? line.kind !== "quote" : file.text.startsWith("<!--", line.textStart));
  return end === -1 ? rest : rest.slice(0, end);
}

export function readHandover(file: StateLayout): Handover | null {
  const lines = noteLines(file);
  if (lines.length === 0) return null;
  let author: string | undefined;
  let timestamp: string | undefined;
  let first = 0;
  let labelledBody = false;
  // Only the lines at the top are fields, so a line of the note can never pass for one.
  for (; first < lines.length && !labelledBody; first++) {
    const field = fieldOf(file, lines[first]!);
    if (field && author === undefined && AUTHOR.test(field.label)) {
      author = unescapeInline(unquote([`> ${field.value}`]));
    } else if (field && timestamp === undefined && TIME.test(field.label)) timestamp = field.value;
    else if (field?.value.replace(INSTANT, "") === "" && BODY.test(field.label)) labelledBody = true;
    else break;
  }
  const reflowed = !labelledBody && REFLOWED.exec(unquote(lines.map((line) => textOf(file, line))));
  if (reflowed) {
    return { author: unescapeInline(oneLine(reflowed[1]!)), timestamp: oneLine(reflowed[2]!), body: reflowed[3]! };
  }
  const source = first < lines.length ? splitLines(file.text.slice(lines[first]!.start, lines.at(-1)!.end)) : [];
  const body = lines[0]!.kind === "quote" ? unquote(source) : source.join("\n");
  return { author: author || "Agent", timestamp: timestamp ?? "", body: labelledBody ? body : body.trim() };
}

export function changeHandover(file: StateLayout, { author, timestamp, body }: Handover, instant: string): Splice {
  const { language } = file;
  const fields = [
    labelled(language, "author", escapeInline(author)),
    labelled(language, "time", timestamp),
    labelled(language, "note", `<!-- at:${instant} -->`),
  ];
  const note = quote([...fields, body].join("\n"));
  const old = noteLines(file);
  if (old.length > 0) return replaceLines(file, old[0]!, old.at(-1)!, note);
  const section = sectionOf(file, "handover");
  return fillSection(file, "handover", note, section && contentEnd(file, section));
}

/** Who left a note, when and where. */
type Origin = { author: string | null; timestamp: string | null; unmerged?: string; branch?: string };

export function handoverHeading({ author, timestamp, unmerged, branch }: Origin): string {
  const heading = `Handover from ${author}${timestamp ? `, ${timestamp}` : ""}`;
  if (unmerged) return `${heading} (unmerged, from ${unmerged}):`;
  return branch ? `${heading} (on ${branch}):` : `${heading}:`;
}
