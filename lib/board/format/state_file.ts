import { type Document, scan } from "../../markdown/scan.ts";
import { findSections, type Section } from "../../markdown/sections.ts";
import { insertAfter, type Splice } from "../../markdown/splice.ts";
import { type Language, languageOf, WORDS } from "./language.ts";
import { readTasks, type TaskIndex } from "./task_list.ts";

const KEYWORDS = {
  tasks: /\b(tasks?( ?(check)?list)?|to-? ?dos?( list)?)\b|任[务務](清[单單]|列表)?|待[办辦](事[项項])?/i,
  blockers: /\bblockers?\b|(当前|當前)?阻塞(与风险)?/i,
  handover: /\bhand-? ?(over|off)s?( notes?)?\b|交接(便[签簽])?/i,
  milestone: /\b(current )?milestones?\b|(当前|當前)?里程碑/i,
};

export type SectionKind = keyof typeof KEYWORDS;

export interface StateLayout extends Document {
  path: string;
  sections: Section<SectionKind>[];
  language: Language;
}

/** state.md: its text, and where each section and task is in it. */
export type StateFile = StateLayout & TaskIndex;

/** With `previous`, task lines that have not changed are not read again. */
export function parseState(text: string, path: string, previous?: StateFile): StateFile {
  const document = scan(text, path);
  let sections = findSections(document, KEYWORDS);
  // Context Cockpit also knows the task list by its number alone.
  if (!sections.some(({ kind }) => kind === "tasks")) {
    const numbered = findSections(document, { tasks: /^/ }).filter(({ title }) => /^2\.\s/.test(title));
    sections = [...sections, ...numbered.filter(({ heading }) => !sections.some((known) => known.heading === heading))];
  }
  const layout = { ...document, path, sections, language: languageOf(sections.map(({ title }) => title).join()) };
  return { ...layout, ...readTasks(layout, previous) };
}

export function sectionOf(file: StateLayout, kind: SectionKind): Section | undefined {
  return file.sections.find((section) => section.kind === kind);
}

/** Whether this file leaves a blank line under its headings. */
function spacedUnderHeadings({ sections, lines }: StateLayout): boolean {
  const filled = sections.find(({ from, to }) => from < to);
  return !filled || lines[filled.from]!.number > lines[filled.from - 1]!.number + 1;
}

/** Puts the first content of its kind into a section, before line index `at`. A missing section is added at the end. */
export function fillSection(file: StateLayout, kind: SectionKind, content: string[], at?: number): Splice {
  const section = sectionOf(file, kind);
  const gap = spacedUnderHeadings(file) ? [""] : [];
  if (section) {
    const index = at ?? section.from;
    // A paragraph right below would be read as part of the new content.
    const touches = index < section.to && file.lines[index]!.number === file.lines[index - 1]!.number + 1;
    const above = index > section.from ? [""] : gap;
    const below = touches ? [""] : [];
    return insertAfter(file, file.lines[index - 1], [...above, ...content, ...below]);
  }
  const marks = "#".repeat(Math.min(...file.sections.map(({ heading }) => heading.level), 2));
  const full = WORDS[file.language].headings[kind];
  // A first-level heading counts as a section only if it is the bare keyword.
  const bare = marks === "#" ? full.replace(/^上一个 Agent 的| \(.*/g, "") : full;
  return insertAfter(file, file.lines.at(-1), ["", `${marks} ${bare}`, ...gap, ...content]);
}
