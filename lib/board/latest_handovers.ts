// The file holds one handover, the last. Agents that work side by side each leave one, and the ledger has those.

import { PARALLEL_HANDOVER_MS, PARALLEL_HANDOVERS_MAX } from "../base/limits.ts";
import type { Session } from "../core/session.ts";
import { applyEvents, type Projection } from "../store/ledger/ledger.ts";
import type { Board } from "./board.ts";
import type { Handover } from "./format/handover.ts";

export type AgentHandover = Handover & { time: string; branch?: string; unmerged?: string; tasks: string[] };

/** Not `localeCompare`, whose first use takes as long as the rest of a short call. */
function latestFirst(a: AgentHandover, b: AgentHandover): number {
  if (a.time === b.time) return 0;
  return a.time > b.time ? -1 : 1;
}

/** The latest of each author on each branch, since several agents may go by one name. Newest first. */
const LATEST: Projection<{ notes: AgentHandover[] }, "handover.left"> = {
  name: "latest-handovers",
  version: 1,
  types: ["handover.left"],
  initial: () => ({ notes: [] }),
  apply(state, { time, branch: unmerged, data: { author, timestamp, body, branch, tasks = [] } }) {
    const earlier = state.notes.find((note) => note.author === author && note.branch === branch);
    if (earlier && earlier.time > time) return;
    const notes = [
      { author, timestamp, body, time, branch, unmerged, tasks },
      ...state.notes.filter((note) => note !== earlier),
    ];
    state.notes = notes.sort(latestFirst).slice(0, 4 * PARALLEL_HANDOVERS_MAX);
  },
};

/** Other agents' latest handovers, newest first: those of about the same time as the last, or on a task that is open. */
export function parallelHandovers(session: Session, { handover, byId }: Board): AgentHandover[] {
  if (!handover) return [];
  const [last, ...others] = applyEvents(LATEST, { ...session.fold(LATEST) }, session.unmerged(LATEST.types)).notes;
  const stillMatters = ({ time, tasks }: AgentHandover): boolean =>
    Date.parse(last!.time) - Date.parse(time) <= PARALLEL_HANDOVER_MS ||
    tasks.some((id) => byId.get(id)?.completed === false);
  return others.filter((note) => note.body !== handover.body && stillMatters(note)).slice(0, PARALLEL_HANDOVERS_MAX);
}
