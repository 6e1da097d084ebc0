import type { Evidence } from "../evidence.ts";
import type { Claim } from "./claim_record.ts";

/** The claim with this id or alias or, if it was replaced, the last of its replacements. */
export function latestVersion(evidence: Evidence, typed: string): Claim | undefined {
  // A short name such as "c1" must not be taken for the start of some claim's id.
  let claim = typed.startsWith("claim-")
    ? evidence.findClaim(typed)
    : evidence.claims.findLast(({ alias, id }) => alias === typed || id === `claim-${typed}`);
  while (claim?.retracted?.replacedBy) claim = evidence.log.claims[claim.retracted.replacedBy];
  return claim;
}
