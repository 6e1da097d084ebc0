import type { Session } from "../../../core/session.ts";
import { foldWithSiblings } from "../../../oversight/with_siblings.ts";
import { compareEvents, type EventPosition, type LedgerEvent } from "../../../store/ledger/event.ts";
import type { Projection } from "../../../store/ledger/ledger.ts";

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

/** The data of `stage.set`. */
export interface StageMark {
  id: string;
  title: string;
  status: typeof STAGE_STATUSES[number];
  /** The records that met its needs. */
  met_by?: string[];
  approved_by?: string;
}

type Placed<Data> = Data & Pick<LedgerEvent, "actor" | "time"> & { at: EventPosition };

interface PlanLog {
  plan: Placed<{ stages: PlannedStage[] }> | null;
  marks: Record<string, Placed<StageMark>>;
}

const planLog: Projection<PlanLog> = {
  name: "plan",
  version: 1,
  types: ["plan.set", "stage.set"],
  initial: () => ({ plan: null, marks: {} }),
  apply(log, { type, data, actor, time, id, clock }) {
    const at = { id, clock };
    const isLatest = (rival?: { at: EventPosition } | null) => !rival || compareEvents(at, rival.at) > 0;
    if (type === "plan.set") {
      if (isLatest(log.plan)) log.plan = { ...data as { stages: PlannedStage[] }, actor, time, at };
      return;
    }
    const mark = data as StageMark;
    if (mark.id.startsWith("stage-") && isLatest(log.marks[mark.id])) log.marks[mark.id] = { ...mark, actor, time, at };
  },
};

export type Stage = PlannedStage & { status: StageMark["status"]; mark?: Placed<StageMark> };

/** The stages of the plan that all worktrees share, in order. */
export async function loadStages(session: Session): Promise<Stage[]> {
  const { plan, marks } = await foldWithSiblings(session, planLog);
  return (plan?.stages ?? []).map((stage) => {
    const mark = marks[stage.id];
    return { ...stage, status: mark?.status ?? "todo", mark };
  });
}
