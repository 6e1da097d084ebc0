import { NOTED_REASONS_MAX } from "../base/limits.ts";
import { clip, oneLine, plural } from "../base/text.ts";
import type { Brief, BriefSection } from "../core/feature.ts";
import type { Session } from "../core/session.ts";
import { isLive } from "./claims/claim_record.ts";
import { type JudgedClaim, openEvidence } from "./evidence.ts";
import { dependentsOf, judgeDependents } from "./explain/dependents.ts";
import { noteVerdicts } from "./verdicts/note_verdicts.ts";
import { showReasons } from "./verdicts/verdict.ts";

function claimSection(claims: JudgedClaim[], urgency: number, title: string): BriefSection[] {
  const [first] = claims;
  if (!first) return [];
  const items = claims.slice(0, 20).map((claim) =>
    `${claim.id} ${clip(oneLine(claim.text), 80)}: ${showReasons(claim)}`
  );
  const next = { cli: `cockpit why ${first.id}`, mcp: `cockpit_show {"id":"${first.id}"}` };
  return [{ urgency, title: `${title}:`, items, total: claims.length, next }];
}

/** Stale claims by name. Stale proofs get one line, because code moves on under every finished task. */
export async function evidenceBrief(session: Session) {
  await noteVerdicts(session);
  const evidence = openEvidence(session);
  const claims = await evidence.judgeClaims(evidence.claims.filter(isLive));
  const { valid = [], stale = [], unverified = [] } = Object.groupBy(claims, ({ status }) => status);
  const proven = (await dependentsOf(session)).filter(({ kind }) => kind === "task" || kind === "adr");
  const judged = await judgeDependents(evidence, proven);
  const doubted = judged.filter(({ status }) => status === "stale").map(({ id }) => id);
  const recheck = `Needing a recheck, as their evidence changed: ${doubted.slice(-3).join(", ")}` +
    (doubted.length > 3 ? ` and ${doubted.length - 3} more` : "");
  const listed = ({ id, text, reasons }: JudgedClaim) => ({ id, text, reasons: reasons.slice(0, NOTED_REASONS_MAX) });
  return {
    facts: {
      stale: stale.map(listed),
      unverified: unverified.map(listed),
      stale_proofs: doubted,
      claim_counts: { valid: valid.length, stale: stale.length, unverified: unverified.length },
    },
    sections: [
      ...claimSection(stale, 20, "Stale claims"),
      ...claimSection(unverified, 85, "Unverified claims"),
      ...doubted.length > 0 ? [{ urgency: 75, title: recheck }] : [],
      ...claims.length > 0
        ? [{ urgency: 90, title: `${valid.length} of ${plural(claims.length, "claim")} valid` }]
        : [],
    ],
  } satisfies Brief;
}
