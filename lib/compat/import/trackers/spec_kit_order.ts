// Spec Kit gives order by position, and spells out only the exceptions.

import type { SourceTask } from "./source.ts";

/** `T012`, or `T012a` and `T012.1` for one that was added later. Some files have `T-012`, or another letter. */
export const TASK_ID = String.raw`[A-Z]-?\d{2,}(?:[a-zA-Z]|\.\d+)?`;

const IDS = String.raw`${TASK_ID}(?:(?:\s*[-–,&+]\s*|,? and )${TASK_ID})*`;
const ID_OR_RANGE = new RegExp(String.raw`(${TASK_ID})(?:\s*[-–]\s*(${TASK_ID}))?`, "g");
const WAITS = "(?:depends on|depends|dependencies|deps|requires|blocked by)";
const IN_TASK = new RegExp(String.raw`\b${WAITS}[*_:\s]+(${IDS})`, "gi");
const IN_PROSE = new RegExp(String.raw`^[-* \t\u00a0]*(${IDS})[*_]*(?: \([^)]*\))? (blocks|${WAITS}) (${IDS})`, "gim");

export interface Step {
  /** Such as `T012`. */
  name: string;
  task: SourceTask;
  /** Marked `[P]`. */
  isParallel: boolean;
  /** The same for the steps under one heading. */
  group: number;
  indent: number;
}

function wait({ task }: Step, earlier: readonly Step[]): void {
  task.after = [...task.after ?? [], ...earlier.map(({ task }) => task.old_id)];
}

/** Each step waits for the one before it. Consecutive parallel steps under one heading count as one. */
export function orderSteps(steps: readonly Step[]): void {
  for (const siblings of Map.groupBy(steps, ({ task }) => task.parent).values()) {
    let previousBatch: Step[] = [];
    let batch: Step[] = [];
    for (const step of siblings) {
      const joinsBatch = step.isParallel && batch[0]?.isParallel && batch[0].group === step.group;
      if (!joinsBatch) {
        previousBatch = batch;
        batch = [];
      }
      batch.push(step);
      wait(step, previousBatch);
    }
  }
}

/** Each phase waits for the one before it. User stories are independent, so consecutive ones count as one. */
export function orderPhases(phases: readonly SourceTask[]): void {
  const isStory = (text: string): boolean => /\b(User\sStory|US\s?\d)/i.test(text);
  orderSteps(phases.map((task) => ({ name: task.old_id, task, isParallel: isStory(task.text), group: 0, indent: 0 })));
}

/** Adds what is said in words: `(depends on T012, T013)` in a task, and lines such as `T008 blocks T009` elsewhere. */
export function addStatedOrder(steps: readonly Step[], prose: string): void {
  const places = new Map(steps.map(({ name }, index) => [name, index]));
  function named(list: string): Step[] {
    return Array.from(list.matchAll(ID_OR_RANGE)).flatMap(([, first, last = first]) => {
      const from = places.get(first!);
      const to = places.get(last!);
      return from === undefined || to === undefined ? [] : steps.slice(from, to + 1);
    });
  }
  for (const step of steps) {
    for (const [, list] of [step.task.text, ...step.task.notes].join("\n").matchAll(IN_TASK)) wait(step, named(list!));
  }
  for (const [, left, verb, right] of prose.matchAll(IN_PROSE)) {
    const [later, earlier] = verb!.toLowerCase() === "blocks" ? [right!, left!] : [left!, right!];
    for (const step of named(later)) wait(step, named(earlier));
  }
}
