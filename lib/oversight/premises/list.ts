import { shortList } from "../../base/fit.ts";
import { plural } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import {
  premiseLog,
  type PremiseRecord,
  type PremiseVerdict,
  type StoredPremise,
} from "../../evidence/claims/premise_log.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import { CloneKeys } from "../../evidence/inputs/clone_key.ts";
import { staysInside } from "../../platform/paths.ts";
import { hashesOnDisk } from "../changes/versions.ts";

type Ground = PremiseRecord["grounds"][number];

export type Premise = Omit<StoredPremise, "verdict" | "grounds" | "branch"> & {
  status: PremiseVerdict["verdict"];
  /** The sibling's branch on which it was recorded. */
  unmerged: string | null;
  rests_on: string[];
  grounds: string[];
  changed_grounds: string[];
  /** The claims that assume it. */
  claims: string[];
};

/** The files among a premise's grounds that are no longer as they were. */
async function changedGrounds(session: Session, premises: readonly StoredPremise[]): Promise<Set<Ground>> {
  // A sibling's premise speaks of the files in that worktree.
  const grounds = premises.flatMap(({ grounds, branch }) => branch === undefined ? grounds : []);
  const paths = grounds.map(({ path }) => path).filter(staysInside);
  const hashes = await hashesOnDisk(session, paths);
  const keys = new CloneKeys(session.workspace);
  return new Set(grounds.filter(({ path, hash }) => !keys.isForeign(hash) && !keys.matches(hash, hashes.get(path))));
}

/** An open premise has a high risk while a ground has changed. A verified one reopens if its claim goes stale. */
export async function listPremises(session: Session): Promise<Premise[]> {
  const stored = [...session.fold(premiseLog).values()];
  if (stored.length === 0) return [];
  const evidence = openEvidence(session);
  const outdated = await session.fact({
    look: () => changedGrounds(session, stored),
    recall: () => Promise.resolve(new Set<Ground>()),
  });
  const premises: Premise[] = [];
  for (const { verdict, rests_on = [], grounds, branch, ...premise } of stored) {
    const changed = grounds.filter((ground) => outdated.has(ground));
    const holds = verdict !== "verified" || (await evidence.proof(rests_on)).status === "valid";
    const status = verdict && holds ? verdict : "open";
    const assuming = evidence.claims.filter((claim) => !claim.retracted && claim.premises.includes(premise.id));
    premises.push({
      ...premise,
      status,
      unmerged: branch ?? null,
      risk: status === "open" && changed.length > 0 ? "high" : premise.risk,
      rests_on,
      grounds: grounds.map(({ path }) => path),
      changed_grounds: changed.map(({ path }) => path),
      claims: assuming.map(({ id }) => id),
    });
  }
  return premises;
}

export function premiseLine({ id, status, risk, text, changed_grounds, claims, unmerged }: Premise): string {
  const notes = [
    unmerged && `unmerged, from ${unmerged}`,
    changed_grounds.length > 0 && `${shortList(changed_grounds, 3)} changed since`,
    claims.length > 0 && `${plural(claims.length, "claim")} on it${status === "rejected" ? " went stale" : ""}`,
  ].filter(Boolean).join("; ");
  return `${id} ${status === "open" ? `open, ${risk} risk` : status}: ${text}${notes && ` (${notes})`}`;
}
