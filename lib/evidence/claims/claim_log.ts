import { RENEWALS_JUDGED_MAX } from "../../base/limits.ts";
import type { EventData, LedgerEvent } from "../../store/ledger/event.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
import type { Verdict } from "../verdicts/verdict.ts";
import type { Citation, Claim, ClaimRecord } from "./claim_record.ts";

export interface ClaimLog {
  /** By id, oldest first. */
  claims: Record<string, Claim>;
  /** By claim, the evidence that it had before each of its latest renewals, newest first. */
  formerEvidence: Record<string, Citation[][]>;
  /** The runs and claims that were broken when cockpit last noted them. Only replay reads this. */
  seenBroken: Record<string, Verdict>;
}

declare module "../../store/ledger/event.ts" {
  interface EventData {
    "claim.recorded": ClaimRecord;
    /** The same values, from newer runs. */
    "claim.renewed": { id: string; evidence: Citation[] };
    "claim.retracted": { id: string; reason?: string };
    "claim.archived": { id: string; commit?: string };
    /** The verdicts that differ from those noted before. */
    "claim.seen": { verdicts: Record<string, Verdict> };
  }
}

function amend<T extends object>(records: Record<string, T>, id: string | undefined, change: Partial<T>): void {
  if (id !== undefined && Object.hasOwn(records, id)) Object.assign(records[id]!, change);
}

function renew({ claims, formerEvidence, seenBroken }: ClaimLog, { id, evidence }: EventData["claim.renewed"]): void {
  if (!Object.hasOwn(claims, id)) return;
  formerEvidence[id] = [claims[id]!.evidence, ...formerEvidence[id] ?? []].slice(0, RENEWALS_JUDGED_MAX);
  claims[id]!.evidence = evidence;
  delete seenBroken[id];
}

function apply(log: ClaimLog, { type, data, actor, time }: LedgerEvent<"claim.">): void {
  const { claims, seenBroken } = log;
  switch (type) {
    case "claim.recorded":
      claims[data.id] ??= { rests_on: [], premises: [], ...data, actor, time };
      return amend(claims, data.replaces, { retracted: { replacedBy: data.id } });
    case "claim.renewed":
      return renew(log, data);
    case "claim.retracted":
      return amend(claims, data.id, { retracted: { reason: data.reason } });
    case "claim.archived":
      return amend(claims, data.id, { archived: { commit: data.commit } });
    case "claim.seen":
      for (const [id, verdict] of Object.entries(data.verdicts)) {
        if (verdict.status === "valid") delete seenBroken[id];
        else seenBroken[id] = verdict;
      }
      return;
  }
}

export const claimLog: Projection<ClaimLog, "claim."> = {
  name: "claims",
  version: 2,
  types: ["claim."],
  initial: () => ({ claims: {}, formerEvidence: {}, seenBroken: {} }),
  apply,
};
