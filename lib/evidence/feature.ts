import { hashText } from "../base/hash.ts";
import { plural } from "../base/text.ts";
import type { Feature } from "../core/feature.ts";
import type { ClaimEvent } from "./claims/claim_log.ts";
import { showCitation } from "./claims/claim_record.ts";
import { COMPARED, type Comparison } from "./claims/comparison_log.ts";
import { openEvidence } from "./evidence.ts";
import { explain, showExplanation } from "./explain/explanation.ts";
import { claim } from "./operations/claim.ts";
import { archive, retract } from "./operations/close_claim.ts";
import { graph, metric, why } from "./operations/inspect.ts";
import { listClaims } from "./operations/list_claims.ts";
import { rerun } from "./operations/rerun.ts";
import { evidenceBrief } from "./overview.ts";
import { isBroken, showReasons, type Verdict } from "./verdicts/verdict.ts";

function describeSighting(verdicts: Record<string, Verdict>): string {
  const claims = Object.entries(verdicts).filter(([id]) => id.startsWith("claim-")).map(([, verdict]) => verdict);
  const broken = claims.filter(isBroken);
  return [
    ...broken[0] ? [`${plural(broken.length, "claim")} broke: ${showReasons(broken[0])}`] : [],
    ...claims.length > broken.length ? [`${plural(claims.length - broken.length, "claim")} valid again`] : [],
  ].join("; ") || "The runs under the claims changed standing";
}

export const claims = {
  operations: [claim, listClaims, why, rerun, retract, archive, metric, graph],

  brief: evidenceBrief,

  async show(typed, session) {
    const evidence = openEvidence(session);
    const claim = evidence.findClaim(typed);
    if (!claim) return undefined;
    const explanation = await explain(evidence, claim.id);
    const { claim: _, ...standing } = explanation;
    return { kind: "claim", id: claim.id, text: showExplanation(explanation), record: { ...claim, ...standing } };
  },

  async records(session) {
    const judged = await openEvidence(session).judgeClaims();
    const version = hashText(judged.map(({ id, status, evidence }) => `${id}${status}${evidence[0]?.run}`).join());
    const load = () =>
      judged.map(({ id, text, evidence, alias = "", actor, status, time }) => {
        const body = [alias, ...evidence.map(showCitation)].join("\n").trim();
        return { kind: "claim", id, title: text, body, author: actor, status, time };
      });
    return [{ key: "claims", version, load }];
  },

  describe(event) {
    const { type, data } = event as ClaimEvent;
    if (type === "claim.recorded") return `${data.id}: ${data.text}`;
    if (type === "claim.renewed") {
      return `${data.id} by ${[...new Set(data.evidence.map(({ run }) => run))].join(", ")}`;
    }
    if (type === "claim.retracted") return [data.id, data.reason].filter(Boolean).join(": ");
    if (event.type === COMPARED) return `${(event.data as Comparison).run} with the claims on its command`;
    if (type === "claim.archived") return data.id;
    if (type === "claim.seen") return describeSighting(data.verdicts);
  },

  resolveGround: (typed, session) => openEvidence(session).requireProof(typed),

  async groundsHold(ids, session) {
    const proofs = await openEvidence(session).proofs(ids);
    return new Map(Array.from(proofs, ([id, { status }]) => [id, status === "valid"]));
  },
} as const satisfies Feature;
