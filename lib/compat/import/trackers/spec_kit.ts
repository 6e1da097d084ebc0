// Spec Kit's `tasks.md`: the tasks of one feature, in phases. The feature and each phase become tasks too, which keep
// the prose around the lists.

import { oneLine } from "../../../base/text.ts";
import { type Document, scan } from "../../../markdown/scan.ts";
import { titleOf } from "../../../markdown/sections.ts";
import type { SourceTask } from "./source.ts";
import { addStatedOrder, orderPhases, orderSteps, type Step } from "./spec_kit_order.ts";
import { endOfTask, stepOf, taskLines, type TaskStart } from "./spec_kit_steps.ts";

const INDEPENDENT_TEST = /^\*\*Independent Test(?: Criteria)?:?\*\*:?[ \t]*(\S.*(?:\n(?![-*#\s]).+)*)\n?/im;

/** A level 2 heading and the lines under it, or the lines before the first such heading. */
interface Part {
  title: string;
  /** Its lines that belong to no task. */
  prose: string;
  steps: Step[];
}

export function isInSpecs(path: string): boolean {
  return /\/specs\/[^/]+\/tasks\.md$/.test(path);
}

/** `feature` is the name of its folder, such as `001-login`. Ids start again from T001 in each. Empty if it has no task. */
export function readSpecKit(source: string, path: string, feature: string): SourceTask[] {
  const document = scan(source, path);
  const idOf = (name: string): string => feature ? `${feature}/${name}` : name;
  const parts = partsOf(document, taskLines(document, isInSpecs(path)), idOf);
  const heading = document.lines.find(({ level }) => level === 1);
  const title = heading && titleOf(document, heading).replace(/^(Implementation )?Tasks\b[:\s—–-]*/i, "");
  const whole: SourceTask = { old_id: feature || "tasks.md", text: title || feature || "Tasks", notes: [] };
  const phases = new Map<SourceTask, Step[]>();
  for (const { title, prose, steps } of parts) {
    orderSteps(steps);
    if (steps.length > 0 && title) phases.set(phaseOf(title, prose, whole, idOf), steps);
    else whole.notes.push(title && `## ${title}`, prose);
  }
  const steps = parts.flatMap(({ steps }) => steps);
  for (const { task } of steps) task.parent ??= whole.old_id;
  for (const [phase, own] of phases) {
    for (const { task } of own) if (task.parent === whole.old_id) task.parent = phase.old_id;
    phase.state = stateOfAll(own);
  }
  whole.state = stateOfAll(steps);
  orderPhases([...phases.keys()]);
  addStatedOrder(steps, parts.map(({ prose }) => prose).join("\n"));
  return steps.length > 0 ? [whole, ...phases.keys(), ...steps.map(({ task }) => task)] : [];
}

function stateOfAll(steps: readonly Step[]): SourceTask["state"] {
  return steps.every(({ task }) => task.state === "done") ? "done" : "open";
}

function phaseOf(title: string, prose: string, whole: SourceTask, idOf: (name: string) => string): SourceTask {
  const [paragraph = "", test] = INDEPENDENT_TEST.exec(prose) ?? [];
  const priority = /\bPriority:\sP(\d+)/i.exec(title)?.[1];
  return {
    old_id: idOf(/^Phase\s\w+(\.\d+)*/i.exec(title)?.[0] ?? title),
    text: title,
    parent: whole.old_id,
    priority: priority ? Number(priority) : null,
    criteria: test ? [{ text: oneLine(test) }] : [],
    notes: [prose.replace(paragraph, "")],
  };
}

function partsOf(document: Document, starts: ReadonlyMap<number, TaskStart>, idOf: (name: string) => string): Part[] {
  const { lines, text } = document;
  const parts: Part[] = [{ title: "", prose: "", steps: [] }];
  let group = 0;
  for (let index = 0; index < lines.length;) {
    const line = lines[index]!;
    const part = parts.at(-1)!;
    const start = starts.get(index);
    if (start) {
      const end = endOfTask(document, index, starts);
      const step = { ...stepOf(document, start, end, idOf), group, indent: line.indent };
      step.task.parent = part.steps.findLast(({ indent }) => indent < line.indent)?.task.old_id;
      part.steps.push(step);
      index = end;
      continue;
    }
    if (line.level === 2) parts.push({ title: titleOf(document, line), prose: "", steps: [] });
    else if (line.level !== 1 && line.kind !== "rule") part.prose += text.slice(line.start, lines[index + 1]?.start);
    if (line.kind === "heading") group++;
    index++;
  }
  return parts;
}
