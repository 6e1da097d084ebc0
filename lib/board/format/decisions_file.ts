import { hashText } from "../../base/hash.ts";
import { escapeInline, splitLines, unescapeInline } from "../../markdown/escape.ts";
import { type Field, fieldOf } from "../../markdown/field.ts";
import { type Document, type Line, scan } from "../../markdown/scan.ts";
import { titleOf } from "../../markdown/sections.ts";
import { insertAfter, type Splice } from "../../markdown/splice.ts";
import { type Label, labelled, type Language, languageOf, WORDS } from "./language.ts";

export interface Adr {
  /** Permanent. */
  id: string;
  /** Such as ADR-002. A merge may change it. */
  label: string;
  title: string;
  date: string;
  proposer: string;
  context: string;
  decision: string;
  consequence: string;
  /** The ADR that this one replaces, by id, or by label where a person wrote it. */
  supersedes: string | null;
  /** The runs and claims that it cites. */
  rests_on: string[];
}

export interface FileAdr extends Adr {
  status: string;
  statusField: Field | undefined;
  inlineId: string | undefined;
  /** The indexes of its heading and of the line after its last. */
  from: number;
  to: number;
}

export interface DecisionsFile extends Document {
  adrs: FileAdr[];
  language: Language;
}

const HEADING = /^\[?ADR[- ]?(\d{1,9})(?:\]|\s*[:：]|\s+[-–—]\s)?\s*(.*)$/is;
export const ID_COMMENT = /(?<!\s)\s*<!--\s*id:\s*([\w-]+)\s*-->/;
const LABELS = Object.entries({
  date: /^(date|日期)$/i,
  proposer: /^(proposer|author|提[议議]\s*(agent|人))$/i,
  status: /^(status|[状狀][态態])$/i,
  supersedes: /^(supersedes|取代)$/i,
  evidence: /^(evidence|依[据據])$/i,
  context: /^(context|背景)$/i,
  decision: /^(decision|[决決]策([内內]容)?)$/i,
  consequence: /^(consequences?|影[响響])$/i,
});

export function labelFor(number: number): string {
  return `ADR-${String(number).padStart(3, "0")}`;
}

export function numberOf(label: string): number {
  return Number(/\d+/.exec(label)?.[0]);
}

/** The number after the highest that these records use. */
export function nextNumber(adrs: readonly Pick<Adr, "label">[]): number {
  return adrs.reduce((highest, { label }) => Math.max(highest, numberOf(label)), 0) + 1;
}

type Heading = { index: number; level: number; title: string };

export function parseDecisions(text: string, path: string): DecisionsFile {
  const document = scan(text, path);
  const { lines } = document;
  const headings = lines.flatMap((line, index): Heading[] =>
    line.kind === "heading" ? [{ index, level: line.level, title: titleOf(document, line) }] : []
  );
  const ids = new Set<string>();
  const adrs: FileAdr[] = [];
  for (const [at, { index, title }] of headings.entries()) {
    const match = HEADING.exec(title);
    if (!match) continue;
    const adr = readAdr(document, index, endOfRecord(document, headings, at), labelFor(Number(match[1])), match[2]!);
    while (ids.has(adr.id)) adr.id = `adr-${hashText(adr.id).slice(0, 8)}`;
    ids.add(adr.id);
    adrs.push(adr);
  }
  // The label of the first record's first field tells the file's language best.
  const firstLine = adrs[0] && lines[adrs[0].from + 1];
  const sample = firstLine && fieldOf(document, firstLine)?.label;
  return { ...document, adrs, language: languageOf(sample ?? headings[0]?.title ?? "") };
}

/** The index after the last line of the record that starts at `headings[at]`. A rule between records is in neither. */
function endOfRecord({ lines }: Document, headings: readonly Heading[], at: number): number {
  // Context Cockpit writes a field's own headings unindented, so one of the same level does not end a record.
  const innerLevel = Math.max(headings[at]!.level, 3);
  const isInside = ({ title, level }: Heading): boolean => level >= innerLevel && !HEADING.test(title);
  let next = at + 1;
  while (next < headings.length && isInside(headings[next]!)) next++;
  let end = headings[next]?.index ?? lines.length;
  while (lines[end - 1]!.kind === "rule") end--;
  return end;
}

/** A field starts at a heading, or at a `Label: value` line that is not nested. */
function fieldStartingAt(document: Document, line: Line): Field | undefined {
  if (line.kind === "heading") return { label: titleOf(document, line), value: "", start: line.end, end: line.end };
  return line.indent < 2 ? fieldOf(document, line) : undefined;
}

/** By their keys in `LABELS`, each with the index of its last line. A field runs on until the next one starts. */
function readFields(document: Document, from: number, to: number): Map<string, Field & { last: number }> {
  const fields = new Map<string, Field & { last: number }>();
  let open: Field & { last: number } | undefined;
  for (let index = from; index < to; index++) {
    const field = fieldStartingAt(document, document.lines[index]!);
    const key = field && LABELS.find(([, pattern]) => pattern.test(field.label))?.[0];
    if (key && !fields.has(key)) {
      open = { ...field, last: index };
      fields.set(key, open);
    } else if (open) open.last = index;
  }
  return fields;
}

function readAdr(document: Document, from: number, to: number, label: string, heading: string): FileAdr {
  const { lines, text } = document;
  const fields = readFields(document, from + 1, to);
  function value(key: string): string {
    const field = fields.get(key);
    const [first, ...rest] = splitLines(field ? text.slice(field.start, lines[field.last]!.end) : "");
    const indented = rest.every((line) => line.startsWith("  ") || line.trim() === "");
    return [first, ...rest.map((line) => indented ? line.slice(2) : line)].join("\n").trim();
  }
  const inlineId = ID_COMMENT.exec(heading)?.[1];
  const title = unescapeInline(heading.replace(ID_COMMENT, "").trim());
  return {
    id: inlineId ?? `adr-${hashText(`${title}\n${value("date")}`).slice(0, 8)}`,
    label,
    title,
    date: value("date"),
    proposer: unescapeInline(value("proposer")),
    context: value("context"),
    decision: value("decision"),
    consequence: value("consequence"),
    supersedes: (/\((adr-\w+)\)/.exec(value("supersedes")) ?? /(ADR-\d+)/i.exec(value("supersedes")))?.[1] ?? null,
    rests_on: value("evidence").match(/\b(run|claim)-\w+/g) ?? [],
    status: value("status"),
    statusField: fields.get("status"),
    inlineId,
    from,
    to,
  };
}

/** How one record names another. The id stays true when a merge changes the label. */
function reference({ label, id }: Pick<Adr, "label" | "id">): string {
  return `${label} (${id})`;
}

/** Adds a record at the end, and marks the one that it supersedes if the file has that. */
export function insertAdr(file: DecisionsFile, adr: Adr, superseded?: Pick<Adr, "label" | "id">): Splice[] {
  const inFile = file.adrs.find(({ id }) => id === superseded?.id);
  return [...inFile ? markSuperseded(file, inFile, adr) : [], appendAdr(file, adr, inFile ?? superseded)];
}

function appendAdr(file: DecisionsFile, adr: Adr, superseded?: Pick<Adr, "label" | "id">): Splice {
  // Text of several lines is indented under its bullet, where no heading, rule or field in it can count as one.
  const field = (label: Label, value: string | undefined): string[] => {
    const lines = splitLines(value?.trim() ?? "");
    if (lines.length === 1) return value ? [`- ${labelled(file.language, label, lines[0]!)}`] : [];
    return [`- ${labelled(file.language, label, "")}`, ...lines.map((line) => line === "" ? line : `  ${line}`)];
  };
  const last = file.lines.at(-1);
  return insertAfter(file, last, [
    ...last && last.kind !== "rule" ? ["", "---", ""] : [""],
    `### [${adr.label}] ${escapeInline(adr.title)} <!-- id:${adr.id} -->`,
    ...file.language === "en" ? [""] : [],
    ...field("date", adr.date),
    ...field("proposer", escapeInline(adr.proposer)),
    ...field("supersedes", superseded && reference(superseded)),
    ...field("evidence", adr.rests_on.join(", ")),
    ...field("context", adr.context),
    ...field("decision", adr.decision),
    ...field("consequence", adr.consequence),
  ]);
}

/** Says on the old record what replaced it, for whoever reads the file itself. */
function markSuperseded(file: DecisionsFile, old: FileAdr, by: Adr): Splice[] {
  const heading = file.lines[old.from]!;
  const status = `${WORDS[file.language].supersededBy} ${reference(by)}`;
  const pin = old.inlineId ? [] : [{ start: heading.end, end: heading.end, text: ` <!-- id:${old.id} -->` }];
  if (old.statusField?.value) return [...pin, { start: old.statusField.start, end: old.statusField.end, text: status }];
  const line = `- ${labelled(file.language, "status", status)}`;
  const first = old.from + 1 < old.to ? file.lines[old.from + 1]! : undefined;
  if (first?.kind === "item") return [...pin, { start: first.start, end: first.start, text: line + file.eol }];
  return [...pin, insertAfter(file, heading, [line])];
}
