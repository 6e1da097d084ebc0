import type { RecordKind } from "../../core/record_kind.ts";
import type { LedgerEvent } from "../../store/ledger/event.ts";
import type { Level } from "../level.ts";

export const STATUSES = ["open", "verified", "optimized", "refuted", "pending", "info"] as const;
export type Status = typeof STATUSES[number];

/** The statuses that only a valid claim can give, and the side that each takes. */
export const SIDES: Partial<Record<Status, "for" | "against">> = {
  verified: "for",
  optimized: "for",
  refuted: "against",
};

/** What a change leaves out stays as it was. */
export interface HypothesisChange {
  id: string;
  label?: string;
  status?: Status;
  rests_on?: string[];
  group?: string;
  value?: Level;
  one?: string;
}

declare module "../../store/ledger/event.ts" {
  interface EventData {
    "hypothesis.set": HypothesisChange;
  }
}

export interface StoredHypothesis extends HypothesisChange, Pick<LedgerEvent, "actor" | "time"> {
  /** The side that each claim has been used for. */
  sides: Record<string, string>;
  /** The sibling's branch on which it was stated, or given its status. */
  unmerged: string | null;
}

export const hypothesisLog: RecordKind<StoredHypothesis[], "hypothesis.set"> = {
  name: "hypotheses",
  version: 1,
  idPrefix: "hyp",
  scope: "everyone",
  types: ["hypothesis.set"],
  initial: () => [],
  apply(hypotheses, { data: change, actor, time, branch: unmerged = null }) {
    let stored = hypotheses.find(({ id }) => id === change.id);
    if (!stored) {
      stored = { id: change.id, actor, time, sides: {}, unmerged };
      hypotheses.push(stored);
    }
    Object.assign(stored, change, { actor, time });
    if (change.status) stored.unmerged = unmerged;
    for (const claim of change.rests_on ?? []) stored.sides[claim] = SIDES[change.status!]!;
  },
  describe: ({ data: { id, status, label } }) => `${id}${status ? ` ${status}` : ""}${label ? `: ${label}` : ""}`,
};
