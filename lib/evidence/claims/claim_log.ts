import { RENEWALS_JUDGED_MAX } from "../../base/limits.ts";
import type { EventData, LedgerEvent } from "../../store/ledger/event.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
import { type Reason, reason, type Verdict, verdictOf } from "../verdicts/verdict.ts";
import type { Citation, Claim, ClaimRecord } from "./claim_record.ts";
import type { Vouch, VouchRecord } from "./vouch_record.ts";

export interface ClaimLog {
  /** By id, oldest first. */
  claims: Record<string, Claim>;
  /** By claim, the evidence that it had before each of its latest renewals, newest first. */
  formerEvidence: Record<string, Citation[][]>;
  /** The runs and claims that were broken when cockpit last noted them. Only replay reads this. */
  seenBroken: Record<string, Verdict>;
  /** By claim, its latest vouches, newest first. */
  vouches: Record<string, Vouch[]>;
  /** By claim, the diff of the vouch that kept it valid when cockpit last noted that. Only replay reads this. */
  seenVouched: Record<string, string>;
}

declare module "../../store/ledger/event.ts" {
  interface EventData {
    "claim.recorded": ClaimRecord;
    /** The same values, or others that fit the text, from newer runs. */
    "claim.renewed": { id: string; evidence: Citation[] };
    "claim.retracted": { id: string; reason?: string };
    "claim.archived": { id: string; commit?: string };
    "claim.unarchived": { id: string };
    /** `doubts` leave the claim unverified even so. */
    "claim.vouched": VouchRecord & { id: string; doubts?: Reason[] };
    "claim.unvouched": { id: string };
    /** The verdicts that differ from those noted before. Of these claims, `vouched` has those that a vouch keeps valid. */
    "claim.seen": { verdicts: Record<string, Verdict>; vouched?: Record<string, string> };
  }
}

function amend<T extends object>(records: Record<string, T>, id: string | undefined, change: Partial<T>): void {
  if (id !== undefined && Object.hasOwn(records, id)) Object.assign(records[id]!, change);
}

function renew(log: ClaimLog, { id, evidence }: EventData["claim.renewed"]): void {
  const { claims, formerEvidence } = log;
  if (!Object.hasOwn(claims, id)) return;
  formerEvidence[id] = [claims[id]!.evidence, ...formerEvidence[id] ?? []].slice(0, RENEWALS_JUDGED_MAX);
  claims[id]!.evidence = evidence;
  note(log, id, verdictOf([]));
}

function note({ seenBroken, seenVouched }: ClaimLog, id: string, verdict: Verdict, vouched?: string): void {
  if (verdict.status === "valid") delete seenBroken[id];
  else seenBroken[id] = verdict;
  if (vouched === undefined) delete seenVouched[id];
  else seenVouched[id] = vouched;
}

function vouch(
  log: ClaimLog,
  { id, doubts = [], ...record }: EventData["claim.vouched"],
  by: string,
  time: string,
): void {
  if (!Object.hasOwn(log.claims, id)) return;
  log.vouches[id] = [{ ...record, by, time }, ...log.vouches[id] ?? []].slice(0, RENEWALS_JUDGED_MAX);
  note(log, id, verdictOf(doubts), record.diff);
}

function unvouch(log: ClaimLog, id: string): void {
  if (Object.hasOwn(log.seenVouched, id)) note(log, id, verdictOf([reason(id, "the vouch for it was taken back")]));
  delete log.vouches[id];
}

function apply(log: ClaimLog, { type, data, actor, time }: LedgerEvent<"claim.">): void {
  const { claims } = log;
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
    case "claim.unarchived":
      return amend(claims, data.id, { archived: undefined });
    case "claim.vouched":
      return vouch(log, data, actor, time);
    case "claim.unvouched":
      return unvouch(log, data.id);
    case "claim.seen":
      for (const [id, verdict] of Object.entries(data.verdicts)) note(log, id, verdict, data.vouched?.[id]);
      return;
  }
}

export const claimLog: Projection<ClaimLog, "claim."> = {
  name: "claims",
  version: 4,
  types: ["claim."],
  initial: () => ({ claims: {}, formerEvidence: {}, seenBroken: {}, vouches: {}, seenVouched: {} }),
  apply,
};
