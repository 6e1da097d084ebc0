// The tasks in a `tasks.md`. Models write these files, and not all of them keep to the template's `- [ ] T001 …`.

import { hashText } from "../../../base/hash.ts";
import { dedent } from "../../../markdown/escape.ts";
import { type Document, type Line, textOf } from "../../../markdown/scan.ts";
import { itemEnd, titleOf } from "../../../markdown/sections.ts";
import type { SourceTask } from "./source.ts";
import { type Step, TASK_ID } from "./spec_kit_order.ts";

const TASK_LINE = new RegExp(
  String.raw`^(?:(?:[-*+]|\d+\.|#{3,6})\s*)?(?:\[(.)\]\s*)?[*_[]*(${TASK_ID})\b[*_\]:.]*\s*(?:[-–—]\s+)?(.*)`,
);
/** `[P]` is no box, and a line such as `[x] = Complete` explains the boxes. */
const UNNAMED_LINE = /^([-*+]|\d+[.)])\s+(?:\[([^P])\]\s+(?![=\s])|(?!\[[^P]\]))(\S.*)/;
const TAGS = /^(?:[*_]*\[[^\]]{1,24}\](?!\()[*_:]*\s*)*(?:[-–—]\s+)?/;
/** Sections that speak of the tasks by their ids. */
const ABOUT_TASKS = /dependenc|parallel|execution|strategy|summary/i;

/** The first line of a task, in its parts. */
export interface TaskStart {
  index: number;
  /** The character between its brackets. */
  box: string | undefined;
  name: string;
  words: string;
}

/**
 * The lines that each start a task, by their index. Only a file that is known to be Spec Kit's may have tasks with no
 * id such as T001, or any Markdown list would pass for one.
 */
export function taskLines(document: Document, isSpecKit: boolean): Map<number, TaskStart> {
  const named = namedTasks(document);
  const usual = named.filter(({ name }) => name.startsWith("T"));
  let starts = usual;
  if (isSpecKit && usual.length === 0) starts = named.length > 0 ? named : unnamedTasks(document);
  return new Map(starts.map((start) => [start.index, start]));
}

/** The lines that are not hidden, each with whether its section only speaks of the tasks. */
function* linesOf(document: Document): Generator<{ index: number; line: Line; isAboutTasks: boolean }> {
  let isAboutTasks = false;
  for (const [index, line] of document.lines.entries()) {
    const section = line.level === 2 && titleOf(document, line);
    if (section) isAboutTasks = ABOUT_TASKS.test(section) && !/^(phase|tasks)\b/i.test(section);
    if (line.kind !== "hidden") yield { index, line, isAboutTasks };
  }
}

function namedTasks(document: Document): TaskStart[] {
  const marked: TaskStart[] = [];
  const plain: TaskStart[] = [];
  const seen = new Set<string>();
  for (const { index, line, isAboutTasks } of linesOf(document)) {
    const [, box, name, words = ""] = TASK_LINE.exec(textOf(document, line)) ?? [];
    if (name === undefined) continue;
    // Without a box, another letter is more often the number of a requirement or a risk.
    if (box === undefined && (isAboutTasks || seen.has(name) || !name.startsWith("T"))) continue;
    const list = box !== undefined || line.kind === "heading" ? marked : plain;
    list.push({ index, box, name, words });
    seen.add(name);
  }
  // Where some tasks are marked as such, any other line that starts with an id only mentions one.
  return marked.length > 0 ? marked : plain;
}

/** Each is named after its words, since a task that is added later changes the numbers. */
function unnamedTasks(document: Document): TaskStart[] {
  const starts: TaskStart[] = [];
  const counts = new Map<string, number>();
  for (const { index, line, isAboutTasks } of linesOf(document)) {
    const [, bullet, box, words] = UNNAMED_LINE.exec(textOf(document, line)) ?? [];
    if (words === undefined) continue;
    // Without a box, only a numbered item at the top level is a task.
    const isNumberedStep = !isAboutTasks && line.indent === 0 && /^\d/.test(bullet!);
    if (box === undefined && !isNumberedStep) continue;
    const repeats = counts.get(words) ?? 0;
    counts.set(words, repeats + 1);
    starts.push({ index, box, name: hashText(`${repeats} ${words}`).slice(0, 6), words });
  }
  return starts;
}

/** The index after the lines that describe the task at `index`. */
export function endOfTask(document: Document, index: number, starts: ReadonlyMap<number, TaskStart>): number {
  const { lines } = document;
  const { kind, level } = lines[index]!;
  const limit = kind === "item" ? itemEnd(document, index) : lines.length;
  const isOuterHeading = (at: number): boolean => lines[at]!.level > 0 && (level === 0 || lines[at]!.level <= level);
  let end = index + 1;
  while (end < limit && !starts.has(end) && !isOuterHeading(end) && lines[end]!.kind !== "rule") end++;
  return end;
}

export function stepOf(
  document: Document,
  { index, box, name, words: start }: TaskStart,
  end: number,
  idOf: (name: string) => string,
): Omit<Step, "group" | "indent"> {
  const { lines, text } = document;
  // Lines that follow an item at once are the rest of its sentence.
  const words = [start];
  let at = index + 1;
  const isWrapped = (): boolean => lines[at]!.kind === "text" && lines[at]!.number === lines[at - 1]!.number + 1;
  while (lines[index]!.kind !== "heading" && at < end && isWrapped()) words.push(textOf(document, lines[at++]!));
  const details = at < end ? dedent(text.slice(lines[at]!.start, lines[end - 1]!.end).split("\n")).join("\n") : "";
  const tagged = TAGS.exec(start)![0];
  const tags = Array.from(tagged.matchAll(/\[(.*?)\]/g), ([, tag]) => tag!);
  const hasUsualBox = /[ x]/i.test(box ?? " ");
  const isDone = box === undefined ? /\[x\]/i.test(tagged) || start.includes("✅") : /x/i.test(box);
  const task: SourceTask = {
    old_id: idOf(name),
    text: words.join(" ").slice(tagged.length),
    state: isDone ? "done" : "open",
    labels: tags.filter((tag) => !/^[Px ]$/i.test(tag)),
    notes: [details, hasUsualBox ? "" : `Its box was marked [${box}].`],
  };
  return { name, task, isParallel: tags.includes("P") };
}
