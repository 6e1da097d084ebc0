import { STAGES_MAX, TITLE_CHARS_MAX } from "../base/limits.ts";
import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import { sessionAt } from "../core/replay.ts";
import { NEEDS, STAGE_STATUSES } from "./plan_log.ts";
import { replan } from "./replan.ts";
import { setStage } from "./set_stage.ts";
import { stageText, type StageView, viewStages } from "./view.ts";

const STAGE = {
  title: field.line("What the stage is for", TITLE_CHARS_MAX),
  id: field.optional(field.id("Your own name for it, such as P1")),
  out: field.optional(field.line("What it should produce")),
  tasks: field.optional(field.list(field.id("A task that belongs to it"))),
  needs: field.optional(field.list(field.id(`Required before it closes: ${NEEDS.join(", ")}`))),
  human: field.flag("It closes only with a person's approval"),
};

function renderPlan({ stages }: { stages: StageView[] }): string {
  if (stages.length === 0) return "There is no plan. Start one with `cockpit plan add TITLE`.";
  return stages.map((stage, index) => `${index + 1}. ${stageText(stage)}`).join("\n");
}

export const plan = defineOperation({
  name: "plan",
  summary: "Replace the plan's ordered stages; with none given, show them",
  effect: "write",
  input: {
    stages: field.optional(field.list(field.object(STAGE, "A stage, as JSON"), STAGES_MAX)),
  },
  cli: { flags: { stage: "stages" }, example: `cockpit plan --stage '{"title":"Baseline","needs":["claim"]}'` },
  mcp: { tool: "cockpit_plan", set: "all", destructive: true },
  async run({ stages }, session) {
    if (stages) await replan(session, () => stages);
    return { stages: await viewStages(session) };
  },
  render: renderPlan,
});

export const addStage = defineOperation({
  name: "plan add",
  summary: "Add a stage at the end of the plan",
  effect: "write",
  input: STAGE,
  cli: {
    positional: ["title"],
    flags: { task: "tasks", need: "needs" },
    example: 'cockpit plan add "Reproduce the baseline" --task task-7k2m --need claim --human',
  },
  async run(draft, session) {
    await replan(session, (stages) => [...stages, draft]);
    const stages = await viewStages(session);
    return { id: stages.find(({ title }) => title === draft.title)?.id, stages };
  },
  render: renderPlan,
});

export const showPlan = defineOperation({
  name: "plan show",
  summary: "Show the plan, and what its current stage still needs",
  effect: "read",
  input: { at: field.optional(field.id("An event: show it as it was just after it")) },
  cli: { example: "cockpit plan show" },
  run: async ({ at }, session) => ({ stages: await viewStages(sessionAt(session, at)) }),
  render: renderPlan,
});

export const stage = defineOperation({
  name: "stage",
  summary: "Start, close or reopen a stage of the plan",
  effect: "write",
  input: {
    id: field.id("Its number, name or id"),
    status: field.choice("Its new status", STAGE_STATUSES),
    evidence: field.optional(field.list(field.id("A run, claim, report or decision that meets one of its needs"))),
  },
  cli: { positional: ["id", "status"], example: "cockpit stage 1 done --evidence claim-9xq4" },
  mcp: { tool: "cockpit_stage", set: "all" },
  async run({ id: typed, status, evidence = [] }, session) {
    const id = await setStage(session, typed, status, evidence);
    return { id, status, stages: await viewStages(session) };
  },
  render: renderPlan,
});
