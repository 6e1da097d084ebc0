import { plural } from "../../base/text.ts";
import type { RecordKind } from "../../core/record_kind.ts";
import { isBroken, showReasons, type Verdict } from "../verdicts/verdict.ts";
import { type ClaimLog, claimLog } from "./claim_log.ts";

function describeVerdicts(verdicts: Record<string, Verdict>): string {
  const claims = Object.entries(verdicts).filter(([id]) => id.startsWith("claim-")).map(([, verdict]) => verdict);
  const broken = claims.filter(isBroken);
  const parts = [];
  if (broken[0]) parts.push(`${plural(broken.length, "claim")} broke: ${showReasons(broken[0])}`);
  if (claims.length > broken.length) parts.push(`${plural(claims.length - broken.length, "claim")} valid again`);
  return parts.join("; ") || "The runs under the claims changed their verdicts";
}

export const claimKind: RecordKind<ClaimLog, "claim."> = {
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
};
