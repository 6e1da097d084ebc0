import type { RecordKind } from "../core/record_kind.ts";
import type { Lease } from "../sharing/leases.ts";
import { eventList, type Projection } from "../store/ledger/ledger.ts";
import type { Handover } from "./format/handover.ts";

export type LeftNote = Handover & { id: string; time: string; over?: string };

/** The latest note, and the latest that was written into the file. By time, since each branch has its own ledger clock. */
export const LAST_HANDOVER: Projection<{ last: LeftNote | null; lastInFile: LeftNote | null }, "handover.left"> = {
  name: "last-handover",
  version: 2,
  types: ["handover.left"],
  initial: () => ({ last: null, lastInFile: null }),
  apply(state, { id, time, data: { author, timestamp, body, over } }) {
    const note = { id, time, author, timestamp, body, over };
    if (time >= (state.last?.time ?? "")) state.last = note;
    if (over === undefined && time >= (state.lastInFile?.time ?? "")) state.lastInFile = note;
  },
};

/** For each task that was reopened here while it was done only on another branch, the clock of that event. */
export const REOPENED_ELSEWHERE: Projection<Map<string, number>, "task.reopened"> = {
  name: "reopened-elsewhere",
  version: 1,
  types: ["task.reopened"],
  initial: () => new Map(),
  apply(clocks, { clock, data }) {
    if (data.elsewhere) clocks.set(data.id, clock);
  },
};

export const OWN_UPDATES = eventList("task-updates", ["task.updated"]);

/** The blockers that were cleared in a worktree whose file did not have them. They stay cleared when their line arrives. */
export const CLEARED_BLOCKERS: Projection<Set<string>, "blocker."> & Pick<RecordKind, "scope"> = {
  name: "cleared-blockers",
  version: 1,
  scope: "everyone",
  types: ["blocker."],
  initial: () => new Set(),
  apply(cleared, { type, data, branch }) {
    if (type === "blocker.removed" && data.elsewhere) cleared.add(data.text);
    // A sibling that removed its line has not removed the one here.
    else if (type === "blocker.added" || branch === undefined) cleared.delete(data.text);
  },
};

const LEASE_EVENTS = ["task.taken", "task.released", "task.done", "task.dropped", "task.reopened"] as const;

/** Who took which task. Only replay reads this, since events cannot show that a holder died or went idle. */
export const leaseLog: RecordKind<Map<string, Lease>, typeof LEASE_EVENTS[number]> = {
  name: "leases",
  version: 1,
  scope: "everyone",
  types: LEASE_EVENTS,
  fleeting: ["task.taken", "task.released"],
  initial: () => new Map(),
  apply(leases, { type, data, actor, time }) {
    const holder = type === "task.taken" ? actor : type === "task.reopened" && data.holder;
    if (holder) leases.set(data.id, { key: holder, holder, branch: null, since: time });
    else leases.delete(data.id);
  },
  describe: ({ data }) => `${data.id} ${data.text}`,
};
