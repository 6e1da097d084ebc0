import { plural } from "../base/text.ts";
import type { Feature } from "../core/feature.ts";
import type { RecordKind } from "../core/record_kind.ts";
import { showFinding, withClaims } from "./affected_claims.ts";
import { impact } from "./impact.ts";
import { currentFindings, findingLog, type StoredFinding } from "./recorded_findings.ts";
import { listFindings, review } from "./review.ts";
import { tour } from "./tour.ts";

const reviews: RecordKind<Record<string, StoredFinding>, "review.recorded"> = {
  ...findingLog,
  scope: "tree",
  describe({ data: { findings: [first, ...others] } }) {
    return first ? showFinding(first) + (others.length > 0 ? `, and ${others.length} more` : "") : "";
  },
};

export const codeReview = {
  operations: [impact, review, listFindings, tour],
  kinds: [reviews],

  async brief(session) {
    // The files as they were at a past event are not kept.
    const grave = session.fact({
      look: () => currentFindings(session, ({ severity }) => severity === "high"),
      recall: () => [],
    });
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
} as const satisfies Feature;
