import { hashText } from "../base/hash.ts";
import { plural } from "../base/text.ts";
import type { Proofs } from "../core/app.ts";
import type { Feature } from "../core/feature.ts";
import type { RecordKind } from "../core/record_kind.ts";
import { type ClaimLog, claimLog } from "./claims/claim_log.ts";
import { showCaveats, showCitation } from "./claims/claim_record.ts";
import { openEvidence } from "./evidence.ts";
import { explain, showExplanation } from "./explain/explanation.ts";
import { claim } from "./operations/claim.ts";
import { archive, retract } from "./operations/close_claim.ts";
import { graph, metric, why } from "./operations/inspect.ts";
import { listClaims } from "./operations/list_claims.ts";
import { rerun } from "./operations/rerun.ts";
import { evidenceBrief } from "./overview.ts";
import { quotes, updateQuotes } from "./quotes/operations.ts";
import { claimGroup, compare } from "./results/operations.ts";
import { isBroken, showReasons, type Verdict } from "./verdicts/verdict.ts";

function describeVerdicts(verdicts: Record<string, Verdict>): string {
  const claims = Object.entries(verdicts).filter(([id]) => id.startsWith("claim-")).map(([, verdict]) => verdict);
  const broken = claims.filter(isBroken);
  const parts = [];
  if (broken[0]) parts.push(`${plural(broken.length, "claim")} broke: ${showReasons(broken[0])}`);
  if (claims.length > broken.length) parts.push(`${plural(claims.length - broken.length, "claim")} valid again`);
  return parts.join("; ") || "The runs under the claims changed their verdicts";
}

const claimKind: RecordKind<ClaimLog, "claim."> = {
  ...claimLog,
  idPrefix: "claim",
  scope: "tree",

  describe({ type, data }) {
    switch (type) {
      case "claim.recorded": {
        const isInterrupted = data.evidence.some(({ interrupted }) => interrupted);
        return `${data.id}: ${data.text}${isInterrupted ? " [interrupted run]" : ""}`;
      }
      case "claim.renewed":
        return `${data.id} by ${[...new Set(data.evidence.map(({ run }) => run))].join(", ")}`;
      case "claim.retracted":
        return [data.id, data.reason].filter(Boolean).join(": ");
      case "claim.vouched":
        return `${data.id}, for diff ${data.diff}: ${data.reason}`;
      case "claim.compared":
        return `${data.run} with the claims on its command`;
      case "claim.reproduced":
        return `${data.id}: ${data.outcome}, by ${data.runs.join(", ")}`;
      case "claim.unvouched":
      case "claim.archived":
      case "claim.unarchived":
        return data.id;
      case "claim.seen":
        return describeVerdicts(data.verdicts);
    }
  },

  async show(typed, session) {
    const evidence = openEvidence(session);
    const claim = evidence.findClaim(typed);
    if (!claim) return undefined;
    const explanation = await explain(evidence, claim.id);
    const { claim: _, ...verdict } = explanation;
    return { kind: "claim", id: claim.id, text: showExplanation(explanation), record: { ...claim, ...verdict } };
  },

  async search(session) {
    const judged = await openEvidence(session).judgeClaims();
    const version = hashText(
      judged.map(({ id, status, evidence, caveats }) => [id, status, evidence[0]?.run, caveats]).join(),
    );
    const load = () =>
      judged.map(({ id, text, evidence, alias = "", actor, status, time, caveats }) => {
        const body = [alias, ...evidence.map(showCitation)].join("\n").trim();
        return { kind: "claim", id, title: text + showCaveats({ caveats }), body, author: actor, status, time };
      });
    return [{ key: "claims", version, load }];
  },
};

export const claims = {
  operations: [
    claim,
    listClaims,
    why,
    rerun,
    retract,
    archive,
    metric,
    graph,
    compare,
    claimGroup,
    quotes,
    updateQuotes,
  ],
  kinds: [claimKind],
  brief: evidenceBrief,
} as const satisfies Feature;

export const proofs: Proofs = {
  resolve: (typed, session) => openEvidence(session).requireProof(typed),
  async valid(ids, session) {
    const verdicts = await openEvidence(session).proofs(ids);
    return new Set(ids.filter((id) => verdicts.get(id)?.status === "valid"));
  },
};
