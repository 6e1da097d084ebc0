import type { Feature } from "../../core/feature.ts";
import { agents } from "../../agents/list_agents.ts";
import { answerToAdr } from "../../promote/answer_to_adr.ts";
import { check } from "../check.ts";
import { addStage, plan, showPlan, stage } from "./plan/operations.ts";
import { planLog } from "./plan/plan_log.ts";
import { laterTasks, planBrief, showStage } from "./plan/view.ts";
import { wait } from "../wait.ts";

export const supervision = {
  operations: [answerToAdr, wait, check, plan, addStage, showPlan, stage, agents],
  kinds: [{ ...planLog, show: showStage }],
  taskObstacles: laterTasks,
  brief: planBrief,
} as const satisfies Feature;
