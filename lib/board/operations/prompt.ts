import { basename } from "pathe";
import { fitOutline, type OutlinePart } from "../../base/fit.ts";
import { INSTRUCTION_CHARS_MAX, PROMPT_BYTES_MAX } from "../../base/limits.ts";
import { byteLength, clip, oneLine } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { splitLines } from "../../markdown/escape.ts";
import { loadAdrs } from "../adrs.ts";
import { BoardFiles } from "../files.ts";
import { type Layout, LAYOUTS, PROMPT_TARGETS } from "../prompt_layouts.ts";
import { Tasks } from "../tasks/views.ts";

const ITEM_BYTES_MAX = 500;
/** Less than an item, so that the id after the text is never cut. */
const TASK_BYTES_MAX = 350;
const ITEMS_MAX = 60;
/** What Context Cockpit's starter file has where nothing is set. */
const UNSET = ["", "待配置", "描述业务核心目标"];

async function synthesize(
  session: Session,
  { words, opening, closing, directive }: Layout,
  instruction: string,
): Promise<string> {
  const project = new BoardFiles(session.workspace).project();
  const tasks = await Tasks.load(session);
  const { milestone, blockers, handover, tasks: all } = tasks.board;
  const part = <Item>(title: string, items: readonly Item[], line: (item: Item) => string): OutlinePart => ({
    title: `\n## ${title}`,
    items: items.slice(0, ITEMS_MAX).map((item) => clip(oneLine(line(item)), ITEM_BYTES_MAX)),
    total: items.length,
  });
  const facts = [
    [words.goal, project.project_goal, ""],
    [words.stack, project.tech_stack.join(", "), ""],
    [words.run, project.run_command, "`"],
    [words.test, project.test_command, "`"],
    [
      words.milestone,
      milestone.title && milestone.title + (milestone.active_agent && ` (${milestone.active_agent})`),
      "",
    ],
  ].filter(([, value]) => !UNSET.includes(value!));
  const unready = all.filter((task) => !task.completed && tasks.stateOf(task) !== "ready");
  const adrs = (await loadAdrs(session)).filter(({ status }) => status !== "superseded").reverse();
  const parts = [
    part(words.project, facts, ([label, value, mark]) => `- ${label}${mark}${value}${mark}`),
    part(words.rules, project.critical_rules, (rule) => `- ${rule}`),
    part(words.adrs, adrs, ({ label, title, decision }) => `- ${label} ${title}: ${decision}`),
    part(words.blockers, blockers, (blocker) => `- ${blocker}`),
    part(
      `${words.handover} (${handover?.author})`,
      splitLines(handover?.body ?? "").filter((line) => line.trim()),
      (line) => `> ${line}`,
    ),
    part(words.ready, tasks.ready(), ({ id, text }) => `- [ ] ${clip(text, TASK_BYTES_MAX)} (${id})`),
    part(
      words.unready,
      unready,
      (task) =>
        `- [ ] ${clip(task.text, TASK_BYTES_MAX)} (${task.id}; ${
          tasks.leases.get(task.id)?.holder ?? tasks.waiting(task)[0]
        })`,
    ),
  ].filter(({ total }) => total);
  const start = opening(clip(project.project_name || basename(session.workspace.root), 200));
  const end = [
    ...instruction.trim() ? ["", directive + clip(instruction.trim(), 3 * INSTRUCTION_CHARS_MAX)] : [],
    "",
    closing,
  ];
  return [start, ...fitOutline(parts, PROMPT_BYTES_MAX - byteLength([start, ...end].join("\n")), words.more), ...end]
    .join("\n");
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
    prompt: await synthesize(session, LAYOUTS[target], instruction),
  }),
  render: ({ prompt }) => prompt,
});
