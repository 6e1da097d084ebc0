import { basename } from "pathe";
import { fitOutline, type OutlinePart } from "../../base/fit.ts";
import { INSTRUCTION_CHARS_MAX, PROMPT_BYTES_MAX } from "../../base/limits.ts";
import { byteLength, clip, oneLine } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { splitLines } from "../../markdown/escape.ts";
import { loadAdrs } from "../adrs.ts";
import type { BoardTask } from "../board_state.ts";
import { BoardFiles } from "../files.ts";
import type { Milestone } from "../format/milestone.ts";
import type { Project } from "../format/system_file.ts";
import { parallelHandovers } from "../latest_handovers.ts";
import { type Layout, LAYOUTS, PROMPT_TARGETS } from "../prompt_layouts.ts";
import { assigneeOf } from "../tasks/audience.ts";
import { Tasks } from "../tasks/views.ts";

/** Where not everything fits, no one rule or decision may crowd out the others. */
const ITEM_BYTES_MAX = 500;
/** Less than an item, so that the id after the text is never cut. */
const TASK_BYTES_MAX = 350;
const ITEMS_MAX = 60;
/** Kept free for the lines that say how many items of each part were left out. */
const MORE_LINES_BYTES = 300;
/** What Context Cockpit's starter file has where nothing is set. */
const UNSET = ["", "待配置", "描述业务核心目标"];

function partOf(title: string, lines: readonly string[], total = lines.length): OutlinePart {
  return { title: `\n## ${title}`, items: lines.slice(0, ITEMS_MAX).map((line) => oneLine(line)), total };
}

function projectLines(words: Layout["words"], project: Project, { title, active_agent }: Milestone): string[] {
  const text = (label: string, value: string): string[] => UNSET.includes(value) ? [] : [`- ${label}${value}`];
  const code = (label: string, value: string): string[] => UNSET.includes(value) ? [] : [`- ${label}\`${value}\``];
  return [
    ...text(words.goal, project.project_goal),
    ...text(words.stack, project.tech_stack.join(", ")),
    ...code(words.run, project.run_command),
    ...code(words.test, project.test_command),
    ...text(words.milestone, title && active_agent ? `${title} (${active_agent})` : title),
  ];
}

async function factPartsOf(
  session: Session,
  words: Layout["words"],
  project: Project,
  { board }: Tasks,
): Promise<OutlinePart[]> {
  const adrs = (await loadAdrs(session)).filter(({ status }) => status !== "superseded").reverse();
  return [
    partOf(words.project, projectLines(words, project, board.milestone)),
    partOf(words.rules, project.critical_rules.map((rule) => `- ${rule}`)),
    partOf(words.adrs, adrs.map(({ label, title, decision }) => `- ${label} ${title}: ${decision}`)),
    partOf(words.blockers, board.blockers.map((blocker) => `- ${blocker}`)),
  ].filter(({ total }) => total);
}

function taskPartsOf(words: Layout["words"], tasks: Tasks): OutlinePart[] {
  function taskPart(title: string, list: BoardTask[], remarkOn: (task: BoardTask) => string | undefined): OutlinePart {
    const lines = list.slice(0, ITEMS_MAX).map((task) => {
      const remark = remarkOn(task);
      return `- [ ] ${clip(task.text, TASK_BYTES_MAX)} (${task.id}${remark ? `; ${remark}` : ""})`;
    });
    return partOf(title, lines, list.length);
  }
  function assignment(task: BoardTask): string | undefined {
    const assignee = assigneeOf(tasks.order, task);
    return assignee ? words.assignedTo(assignee) : undefined;
  }
  const unready = tasks.board.tasks.filter((task) => !task.completed && tasks.stateOf(task) !== "ready");
  return [
    taskPart(words.ready, tasks.ready(), assignment),
    taskPart(words.unready, unready, (task) => tasks.leases.get(task.id)?.holder ?? tasks.waiting(task)[0]),
  ].filter(({ total }) => total);
}

function handoverPartsOf(session: Session, words: Layout["words"], { board }: Tasks): OutlinePart[] {
  const notes = board.handover ? [board.handover, ...parallelHandovers(session, board)] : [];
  return notes.map(({ author, body }) => ({
    title: `\n## ${words.handover} (${author})`,
    items: splitLines(body).filter((line) => line.trim()).map((line) => `> ${line.trim()}`),
  }));
}

async function writePrompt(
  session: Session,
  { words, opening, closing, directive }: Layout,
  instruction: string,
): Promise<string> {
  const project = new BoardFiles(session.workspace).project();
  const tasks = await Tasks.load(session);
  const factParts = await factPartsOf(session, words, project, tasks);
  const notes = handoverPartsOf(session, words, tasks);
  const taskParts = taskPartsOf(words, tasks);
  const start = opening(clip(project.project_name || basename(session.workspace.root), 200));
  const end = [
    ...instruction.trim() ? ["", directive + clip(instruction.trim(), 3 * INSTRUCTION_CHARS_MAX)] : [],
    "",
    closing,
  ];
  const room = PROMPT_BYTES_MAX - byteLength([start, ...end].join("\n"));
  const whole = fitOutline([...factParts, ...notes, ...taskParts], Infinity, words.more);
  if (byteLength(whole.join("\n")) < room) return [start, ...whole, ...end].join("\n");
  // Not everything fits. The handovers get what the other parts leave, and at least half of the room.
  const before = factParts.map(withShortItems);
  const after = taskParts.map(withShortItems);
  const othersNeed = byteLength(fitOutline([...before, ...after], Infinity, words.more).join("\n")) + 1;
  const quoted = fitNotes(notes, Math.max(room - othersNeed - MORE_LINES_BYTES, room / 2));
  return [start, ...fitOutline([...before, ...quoted, ...after], room, words.more), ...end].join("\n");
}

function withShortItems(part: OutlinePart): OutlinePart {
  return { ...part, items: part.items.map((item) => clip(item, ITEM_BYTES_MAX)) };
}

/**
 * Shares `bytesMax` among the handovers, and cuts only those that are longer than their share. Each comes back as a
 * title alone, because titles are given their room before any item.
 */
function fitNotes(notes: readonly OutlinePart[], bytesMax: number): OutlinePart[] {
  const texts = notes.map(({ title, items }) => ({ title: [title, ...items].join("\n"), items: [] }));
  const shortestFirst = texts.toSorted((a, b) => byteLength(a.title) - byteLength(b.title));
  let room = bytesMax;
  for (const [done, text] of shortestFirst.entries()) {
    text.title = clip(text.title, Math.floor(room / (texts.length - done)) - 1);
    room -= byteLength(text.title) + 1;
  }
  return texts;
}

export const prompt = defineOperation({
  name: "prompt",
  summary: "Write a prompt that brings another agent up to date",
  effect: "read",
  input: {
    target: field.choice("The agent that will read it", PROMPT_TARGETS),
    instruction: field.optional(field.anyText("What it should do now", INSTRUCTION_CHARS_MAX)),
  },
  cli: {
    positional: ["target", "instruction"],
    flags: { instruction: "instruction" },
    example: 'cockpit prompt cursor "Start with the parser"',
  },
  run: async ({ target, instruction = "" }, session) => ({
    target,
    prompt: await writePrompt(session, LAYOUTS[target], instruction),
  }),
  render: ({ prompt }) => prompt,
});
