import { plural } from "../../base/text.ts";
import type { Feature } from "../../core/feature.ts";
import { nameSome } from "../../oversight/short_lists.ts";
import { agents } from "./agents.ts";
import { answerToAdr } from "./answer_to_adr.ts";
import { admitPastDecisions } from "./blocking.ts";
import { check } from "./check.ts";
import { type Missed, REPORT_MISSED } from "./hooks/missed.ts";
import { addStage, plan, showPlan, stage } from "./plan/operations.ts";
import type { PlannedStage, StageMark } from "./plan/plan_log.ts";
import { laterTasks, planBrief, showStage } from "./plan/view.ts";
import { wait } from "./wait.ts";

export const supervision = {
  operations: [answerToAdr, wait, check, plan, addStage, showPlan, stage, agents],
  admit: admitPastDecisions,
  taskObstacles: laterTasks,
  brief: planBrief,
  show: showStage,
  describe({ type, data }) {
    if (type === REPORT_MISSED) return `Stopped by its hook for ${nameSome((data as Missed).paths, 3)}`;
    if (type === "stage.set") return `${(data as StageMark).title}: ${(data as StageMark).status}`;
    if (type !== "plan.set") return undefined;
    const titles = (data as { stages: PlannedStage[] }).stages.map(({ title }) => title);
    return `${plural(titles.length, "stage")}: ${nameSome(titles, 5)}`;
  },
} as const satisfies Feature;
