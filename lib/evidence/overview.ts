import { shortList } from "../base/fit.ts";
import { NOTED_REASONS_MAX } from "../base/limits.ts";
import { clip, oneLine, plural } from "../base/text.ts";
import type { BriefSection } from "../core/brief.ts";
import type { Session } from "../core/session.ts";
import type { ClaimLog } from "./claims/claim_log.ts";
import { isLive, showCaveats } from "./claims/claim_record.ts";
import { isOutdated, statesValue } from "./claims/success_only.ts";
import { type JudgedClaim, openEvidence } from "./evidence.ts";
import { dependentsOf, judgeDependents } from "./explain/dependents.ts";
import { noteVerdicts } from "./verdicts/note_verdicts.ts";
import { isBroken, showReasons } from "./verdicts/verdict.ts";

const IDS_NAMED = 3;

export interface ListedClaim extends Pick<JudgedClaim, "id" | "text" | "reasons" | "caveats"> {
  /** It only says that a command succeeded, and the code has changed since. */
  outdated?: true;
}

/** The keys that evidence adds to `status --json`. */
export interface EvidenceFacts {
  stale: ListedClaim[];
  unverified: ListedClaim[];
  /** The ids of the tasks and ADRs whose proof is stale. */
  stale_proofs: string[];
  claim_counts: Record<"valid" | "stale" | "unverified", number>;
}

function claimSection(claims: JudgedClaim[], urgency: number, title: string): BriefSection[] {
  const [first] = claims;
  if (!first) return [];
  const items = claims.slice(0, 20).map((claim) =>
    `${claim.id} ${clip(oneLine(claim.text), 80)}${showCaveats(claim)}: ${showReasons(claim)}`
  );
  const next = { cli: `cockpit why ${first.id}`, mcp: `cockpit_show {"id":"${first.id}"}` };
  return [{ urgency, title: `${title}:`, items, total: claims.length, next }];
}

function lineOfIds(urgency: number, title: string, ids: readonly string[]): BriefSection[] {
  return ids.length > 0 ? [{ urgency, title: `${title}: ${shortList(ids.toReversed(), IDS_NAMED)}` }] : [];
}

/** The newest claim for each cause. When the tests fail, every past claim that they pass says the same. */
function oneForEachCause(claims: JudgedClaim[]): JudgedClaim[] {
  return [...new Map(claims.map((claim) => [claim.reasons[0]?.origin, claim])).values()];
}

/**
 * Lists each broken claim on a value. Proofs, and claims that a command succeeded, get only one line in all, because
 * every later task changes the code that they ran on.
 */
export async function evidenceBrief(session: Session): Promise<{ facts: EvidenceFacts; sections: BriefSection[] }> {
  await noteVerdicts(session);
  const evidence = openEvidence(session);
  const { log } = evidence;
  const claims = await evidence.judgeClaims(evidence.claims.filter(isLive));
  const { valid = [], stale = [], unverified = [] } = Object.groupBy(claims, ({ status }) => status);
  const { onValues = [], refuted = [], notShown = [] } = Object.groupBy(claims.filter(isBroken), (claim) => {
    if (statesValue(log, claim)) return "onValues";
    return claim.status === "stale" && !isOutdated(log, claim) ? "refuted" : "notShown";
  });
  const results = Object.groupBy(onValues, ({ status }) => status);
  const proven = (await dependentsOf(session)).filter(({ kind }) => kind === "task" || kind === "adr");
  const judged = await judgeDependents(evidence, proven);
  const doubted = judged.filter(({ status }) => status === "stale").map(({ id }) => id);
  const vouched = valid.filter(({ vouched }) => vouched).map(({ id, vouched }) => `${id} by ${vouched!.by}`);
  const byVouch = vouched.length > 0 ? `; vouched for: ${shortList(vouched.toReversed(), IDS_NAMED)}` : "";
  const tally = `${valid.length} of ${plural(claims.length, "claim")} valid${byVouch}`;
  return {
    facts: {
      stale: stale.map((claim) => listedClaim(log, claim, NOTED_REASONS_MAX)),
      unverified: unverified.map((claim) => listedClaim(log, claim, NOTED_REASONS_MAX)),
      stale_proofs: doubted,
      claim_counts: { valid: valid.length, stale: stale.length, unverified: unverified.length },
    },
    sections: [
      ...claimSection([...results.stale ?? [], ...oneForEachCause(refuted)], 20, "Stale claims"),
      ...claimSection(results.unverified ?? [], 85, "Unverified claims"),
      ...lineOfIds(75, "Needing a recheck, as their evidence changed (see `cockpit why ID`)", doubted),
      ...lineOfIds(88, "Claims of success that were not shown on the present code", notShown.map(({ id }) => id)),
      ...claims.length > 0 ? [{ urgency: 90, title: tally }] : [],
    ],
  };
}

/** A claim as `status` and `check` list it. */
export function listedClaim(log: ClaimLog, claim: JudgedClaim, reasonsMax = Infinity): ListedClaim {
  const { id, text, reasons, caveats } = claim;
  const marks = { ...caveats && { caveats }, ...isOutdated(log, claim) && { outdated: true as const } };
  return { id, text, reasons: reasons.slice(0, reasonsMax), ...marks };
}
