import { RENEWALS_JUDGED_MAX } from "../../base/limits.ts";
import type { LedgerEvent } from "../../store/ledger/event.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
import type { Verdict } from "../verdicts/verdict.ts";
import type { Citation, Claim, ClaimRecord } from "./claim_record.ts";

export interface Premise {
  id: string;
  text: string;
  rejected?: boolean;
}

export interface ClaimLog {
  /** By id, oldest first. */
  claims: Record<string, Claim>;
  /** By claim, the evidence that it had before each of its latest renewals, newest first. */
  formerEvidence: Record<string, Citation[][]>;
  premises: Record<string, Premise>;
  /** The runs and claims that were broken when cockpit last noted them. Only replay reads this. */
  seenBroken: Record<string, Verdict>;
}

interface EventData {
  "claim.recorded": ClaimRecord;
  /** The same values, from newer runs. */
  "claim.renewed": { id: string; evidence: Citation[] };
  "claim.retracted": { id: string; reason?: string };
  "claim.archived": { id: string; commit?: string };
  /** The verdicts that differ from those noted before. */
  "claim.seen": { verdicts: Record<string, Verdict> };
  "premise.recorded": { id: string; text: string };
  "premise.resolved": { id: string; verdict: string };
}

export type ClaimEvent = { [Type in keyof EventData]: LedgerEvent<EventData[Type]> & { type: Type } }[keyof EventData];

function amend<T extends object>(records: Record<string, T>, id: string | undefined, change: Partial<T>): void {
  if (id !== undefined && Object.hasOwn(records, id)) Object.assign(records[id]!, change);
}

function renew({ claims, formerEvidence, seenBroken }: ClaimLog, { id, evidence }: EventData["claim.renewed"]): void {
  if (!Object.hasOwn(claims, id)) return;
  formerEvidence[id] = [claims[id]!.evidence, ...formerEvidence[id] ?? []].slice(0, RENEWALS_JUDGED_MAX);
  claims[id]!.evidence = evidence;
  delete seenBroken[id];
}

function apply(log: ClaimLog, { type, data, actor, time }: ClaimEvent): void {
  const { claims, premises, seenBroken } = log;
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
    case "premise.recorded":
      premises[data.id] ??= { id: data.id, text: data.text };
      return;
    case "premise.resolved":
      return amend(premises, data.id, { rejected: data.verdict === "rejected" });
  }
}

export const claimLog: Projection<ClaimLog> = {
  name: "claims",
  version: 2,
  types: ["claim.", "premise.recorded", "premise.resolved"],
  initial: () => ({ claims: {}, formerEvidence: {}, premises: {}, seenBroken: {} }),
  apply: (log, event) => apply(log, event as ClaimEvent),
};
