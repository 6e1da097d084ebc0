import { plural } from "../../base/text.ts";
import type { Feature } from "../../core/feature.ts";
import { showFinding, withClaims } from "./doubts.ts";
import { impact } from "./impact.ts";
import { REVIEW_RECORDED, standingFindings, type StoredFinding } from "./recorded_findings.ts";
import { listFindings, review } from "./review.ts";
import { tour } from "./tour.ts";

export const insight = {
  operations: [impact, review, listFindings, tour],

  async brief(session) {
    // The files as they were at a past event are not kept.
    const grave = session.past ? [] : standingFindings(session, ({ severity }) => severity === "high");
    const findings = await withClaims(grave, session);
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
    return { facts, sections: items.length > 0 ? [section] : [] };
  },

  describe({ type, data }) {
    if (type !== REVIEW_RECORDED) return undefined;
    const [first, ...others] = (data as { findings: StoredFinding[] }).findings;
    return first && showFinding(first) + (others.length > 0 ? `, and ${others.length} more` : "");
  },
} as const satisfies Feature;
