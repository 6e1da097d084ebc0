import { shortList } from "../base/fit.ts";
import { plural } from "../base/text.ts";
import type { RecordKind } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";

export const NEEDS = ["run", "claim", "report", "decision", "task"] as const;
export type Need = typeof NEEDS[number];

export const STAGE_STATUSES = ["todo", "active", "done"] as const;

export interface PlannedStage {
  id: string;
  /** The planner's own name for it, such as "P1". */
  name?: string;
  title: string;
  /** What it should produce. */
  out?: string;
  tasks: string[];
  needs: Need[];
  /** It closes only with a person's approval. */
  human: boolean;
  /** When it was first planned. */
  planned: string;
}

/** The data of `stage.set`: a change of a stage's status. */
export interface StageMark {
  id: string;
  title: string;
  status: typeof STAGE_STATUSES[number];
  /** The records that met its needs. */
  met_by?: string[];
  approved_by?: string;
}

declare module "../store/ledger/event.ts" {
  interface EventData {
    "plan.set": { stages: PlannedStage[] };
    "stage.set": StageMark;
  }
}

type SignedMark = StageMark & Pick<LedgerEvent, "actor" | "time" | "clock">;

interface PlanLog {
  stages: PlannedStage[];
  marks: Map<string, SignedMark>;
}

export const planLog: RecordKind<PlanLog, "plan.set" | "stage.set"> = {
  name: "plan",
  version: 1,
  idPrefix: "stage",
  scope: "everyone",
  types: ["plan.set", "stage.set"],
  initial: () => ({ stages: [], marks: new Map() }),
  apply(log, { type, data, actor, time, clock }) {
    if (type === "plan.set") log.stages = data.stages;
    else log.marks.set(data.id, { ...data, actor, time, clock });
  },
  describe({ type, data }) {
    if (type === "stage.set") return `${data.title}: ${data.status}`;
    const titles = data.stages.map(({ title }) => title);
    return `${plural(titles.length, "stage")}: ${shortList(titles, 5)}`;
  },
};

export type Stage = PlannedStage & { status: StageMark["status"]; mark?: SignedMark };

/** The stages of the plan that all worktrees share, in order. */
export function loadStages(session: Session): Stage[] {
  const { stages, marks } = session.fold(planLog);
  return stages.map((stage) => {
    const mark = marks.get(stage.id);
    return { ...stage, status: mark?.status ?? "todo", mark };
  });
}

/** The tasks of later stages wait for the current one, which is what makes its approval a gate. */
export function laterTasks(session: Session): Map<string, string> {
  const [current, ...later] = loadStages(session).filter(({ status }) => status !== "done");
  return new Map(later.flatMap(({ tasks }) => tasks.map((id) => [id, `the end of the stage "${current!.title}"`])));
}
