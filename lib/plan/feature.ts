import type { Feature } from "../core/feature.ts";
import { addStage, plan, showPlan, stage } from "./operations.ts";
import { planLog } from "./plan_log.ts";
import { laterTasks, planBrief, showStage } from "./view.ts";

export const planning = {
  operations: [plan, addStage, showPlan, stage],
  kinds: [{ ...planLog, show: showStage }],
  taskObstacles: laterTasks,
  brief: planBrief,
} as const satisfies Feature;
