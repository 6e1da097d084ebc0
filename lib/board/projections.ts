import type { EventPosition } from "../store/ledger/event.ts";
import type { Projection } from "../store/ledger/ledger.ts";
import type { BoardEvent } from "./events.ts";

/** The runs and claims that each finished task rests on. */
export const TASK_PROOFS: Projection<Record<string, string[]>> = {
  name: "task-proofs",
  version: 1,
  types: ["task.done", "task.reopened"],
  initial: () => ({}),
  apply(proofs, event) {
    const { type, data } = event as BoardEvent;
    if (type === "task.done" && data.rests_on?.length > 0) proofs[data.id] = data.rests_on;
    else if (type === "task.done" || type === "task.reopened") delete proofs[data.id];
  },
};

export const LAST_HANDOVER: Projection<{ last: (EventPosition & { body: string }) | null }> = {
  name: "last-handover",
  version: 1,
  types: ["handover.left"],
  initial: () => ({ last: null }),
  apply(state, { clock, id, data }) {
    state.last = { clock, id, body: (data as { body: string }).body };
  },
};
