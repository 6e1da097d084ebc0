// What each actor has done, as totals over the whole ledger.

import { FRONT_ENDS } from "../core/front_end.ts";
import { AUTOMATIC_ACTOR } from "../core/record_kind.ts";
import { loginName } from "../platform/user.ts";
import type { EventType, LedgerEvent } from "../store/ledger/event.ts";
import type { Projection } from "../store/ledger/ledger.ts";

type Count = "runs" | "claims" | "tasks_done" | "reports" | "refusals";
export type Counts = Record<Count, number>;

const COUNTED = new Map<EventType, Count>([
  ["run.recorded", "runs"],
  ["claim.recorded", "claims"],
  ["task.done", "tasks_done"],
  ["report.filed", "reports"],
  ["refused", "refusals"],
]);

interface Activity {
  name: string;
  counts: Counts;
  reportedFiles: number;
  /** What was unreported when it last reported or was stopped by its hook. */
  left: string[];
  last: Pick<LedgerEvent, "id" | "clock">;
  /** It has called a tool, which no person does. */
  usedTools?: boolean;
  /** It has used the web board or answered a decision, which people do. */
  actedAsPerson?: boolean;
  /** The branch on which it last took a task. */
  tookOn?: string;
}

export const activityLog: Projection<Record<string, Activity>, "*"> = {
  name: "activity",
  version: 2,
  types: ["*"],
  initial: () => ({}),
  apply(log, { id, clock, actor, via, type, data }) {
    if (actor === AUTOMATIC_ACTOR) return;
    // The prefix keeps a name such as "constructor" from being mistaken for a property of every object.
    const activity = log[`@${actor}`] ??= {
      name: actor,
      counts: { runs: 0, claims: 0, tasks_done: 0, reports: 0, refusals: 0 },
      reportedFiles: 0,
      left: [],
      last: { id, clock },
    };
    const count = COUNTED.get(type);
    if (count) activity.counts[count]++;
    if (clock > activity.last.clock) activity.last = { id, clock };
    const usedBy = FRONT_ENDS[via]?.usedBy;
    // An answer in a client's form comes through that client's server, under the person's name.
    if (type === "decision.answered" || usedBy === "people") activity.actedAsPerson = true;
    else if (usedBy === "agents") activity.usedTools = true;
    if (type === "task.taken") activity.tookOn = data.branch;
    if (type === "report.missed") activity.left = data.paths;
    if (type === "report.filed") {
      activity.reportedFiles += data.files.length;
      activity.left = data.left ?? [];
    }
  },
};

/** Events do not say whether a person made them, so this goes by what the actor has done. */
export function isPersonsActivity({ name, usedTools, actedAsPerson }: Activity): boolean {
  return !usedTools && (actedAsPerson === true || name === loginName());
}
