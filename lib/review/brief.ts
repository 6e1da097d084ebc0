import { plural } from "../base/text.ts";
import type { Brief } from "../core/brief.ts";
import type { Session } from "../core/session.ts";
import { withClaims } from "./affected_claims.ts";
import { currentFindings, showFinding, type StoredFinding } from "./recorded_findings.ts";

type SevereFinding = Omit<StoredFinding, "anchor"> & { claims: string[] };

export async function findingsBrief(session: Session): Promise<Brief<{ findings: SevereFinding[] }>> {
  // The files as they were at a past event are not kept.
  const severe = session.fact({
    look: () => currentFindings(session, ({ severity }) => severity === "high"),
    recall: () => [],
  });
  const findings = await withClaims(severe, session);
  const items = findings.map(({ claims, ...finding }) =>
    showFinding(finding) + (claims.length > 0 ? `; bears on ${plural(claims.length, "claim")}` : "")
  );
  const section = {
    urgency: 35,
    title: "Review findings:",
    items,
    next: { cli: "cockpit findings", mcp: "cockpit_review" },
  };
  const facts = {
    findings: findings.map(({ claims, ...rest }) => ({ ...rest, claims: claims.map(({ id }) => id) })),
  };
  return { facts, sections: [section] };
}
