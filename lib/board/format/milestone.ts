import { escapeInline, unescapeInline } from "../../markdown/escape.ts";
import { type Field, fieldOf, wordsOf } from "../../markdown/field.ts";
import type { Line } from "../../markdown/scan.ts";
import { contentEnd } from "../../markdown/sections.ts";
import { insertAfter, type Splice } from "../../markdown/splice.ts";
import { labelled } from "./language.ts";
import { fillSection, sectionOf, type StateLayout } from "./state_file.ts";

export interface Milestone {
  title: string;
  active_agent: string;
}

const OWNER = /owner|active agent|[负負][责責]人/i;
const TITLE = /goal|target|milestone|title|目[标標]|里程碑/i;

interface MilestoneFields {
  owner: Field & { line: Line } | undefined;
  title: Field & { line: Line } | undefined;
  /** The title of a section that has no field for it. */
  fallback: string;
}

export function milestoneFields(file: StateLayout): MilestoneFields {
  const section = sectionOf(file, "milestone");
  const lines = section
    ? file.lines.slice(section.from, contentEnd(file, section)).filter(({ kind }) => kind !== "hidden")
    : [];
  const fields = lines.flatMap((line) => {
    const field = fieldOf(file, line);
    return field ? [{ ...field, line }] : [];
  });
  const owner = fields.find(({ label }) => OWNER.test(label));
  const title = fields.find(({ label }) => TITLE.test(label) && !OWNER.test(label) && !/date|日期/i.test(label));
  // Written by hand, the milestone may be a plain line, or follow a colon in the heading.
  const plain = lines.find((line) => !fields.some((field) => field.line === line));
  const fallback = /[:：]\s*(.+)/.exec(section?.title ?? "")?.[1] ?? (plain ? wordsOf(file, plain).value : "");
  return { owner, title, fallback };
}

export function readMilestone(file: StateLayout): Milestone {
  const { title, owner, fallback } = milestoneFields(file);
  return { title: unescapeInline(title?.value ?? fallback), active_agent: unescapeInline(owner?.value ?? "") };
}

export function changeMilestone(file: StateLayout, changes: Partial<Milestone>): Splice[] {
  const { title, owner } = milestoneFields(file);
  const splices: Splice[] = [];
  const missing: string[] = [];
  function set(field: Field | undefined, label: "goal" | "owner", value: string | undefined): void {
    if (value === undefined) return;
    if (!field) {
      missing.push(`- ${labelled(file.language, label, escapeInline(value))}`);
      return;
    }
    // An empty field has no space after its colon, and a full-width colon needs none.
    const space = field.value === "" && value !== "" && file.text[field.start - 1] !== "：" ? " " : "";
    splices.push({ start: field.start, end: field.end, text: space + escapeInline(value) });
  }
  set(title, "goal", changes.title);
  set(owner, "owner", changes.active_agent);
  if (missing.length === 0) return splices;
  const neighbour = (title ?? owner)?.line;
  return [...splices, neighbour ? insertAfter(file, neighbour, missing) : fillSection(file, "milestone", missing)];
}

export function milestoneLine({ title, active_agent }: Milestone): string {
  return `Milestone: ${title || "none set"}${active_agent ? ` (owner: ${active_agent})` : ""}`;
}
