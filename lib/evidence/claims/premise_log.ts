import type { RecordKind } from "../../core/record_kind.ts";
import type { LedgerEvent } from "../../store/ledger/event.ts";

export interface PremiseRecord {
  id: string;
  text: string;
  risk: "high" | "medium" | "low";
  used_by?: string;
  /** The files that make it plausible, as they were then. */
  grounds: { path: string; hash: string }[];
}

/** A person can give a verdict without citing a claim. `open` takes an earlier verdict back. */
export interface PremiseVerdict {
  id: string;
  verdict: "verified" | "rejected" | "open";
  rests_on?: string[];
}

declare module "../../store/ledger/event.ts" {
  interface EventData {
    "premise.recorded": PremiseRecord;
    "premise.resolved": PremiseVerdict;
  }
}

export type StoredPremise = PremiseRecord & Partial<PremiseVerdict> & Pick<LedgerEvent, "actor" | "time" | "branch">;

/** The assumptions that claims may depend on, by id, oldest first. */
export const premiseLog: RecordKind<Map<string, StoredPremise>, "premise."> = {
  name: "premises",
  version: 1,
  idPrefix: "premise",
  scope: "everyone",
  types: ["premise."],
  replies: ["premise.resolved"],
  initial: () => new Map(),
  apply(premises, { type, data, actor, time, branch }) {
    const known = premises.get(data.id);
    if (type === "premise.recorded") premises.set(data.id, known ?? { ...data, actor, time, branch });
    else if (known) premises.set(data.id, { ...known, verdict: data.verdict, rests_on: data.rests_on });
  },
  describe: ({ type, data }) => `${data.id}: ${type === "premise.recorded" ? data.text : data.verdict}`,
};
