import { clip, oneLine } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import { showCaveats } from "../claims/claim_record.ts";
import { type JudgedClaim, openEvidence } from "../evidence.ts";
import { noteVerdicts } from "../verdicts/note_verdicts.ts";
import { isBroken, showReasons } from "../verdicts/verdict.ts";

export const listClaims = defineOperation({
  name: "claims",
  summary: "List the claims, and whether each still holds",
  effect: "read",
  input: {
    status: field.optional(field.choice("Only these", ["valid", "stale", "unverified", "archived", "retracted"])),
    at: field.optional(field.id("As they stood at this event")),
  },
  pages: ["claims"],
  cli: { example: "cockpit claims --status stale" },
  mcp: { tool: "cockpit_claims", set: "all" },
  async run({ status, at }, present) {
    const session = sessionAt(present, at);
    await noteVerdicts(session);
    const claims = await openEvidence(session).judgeClaims();
    return { claims: claims.filter((claim) => !status || claim.status === status) };
  },
  render: ({ claims }) =>
    claims.map(lineOf).join("\n") || "No claims. Record a run with `cockpit run`, then cite it with `cockpit claim`.",
});

function lineOf(claim: JudgedClaim): string {
  const line = `${claim.id}  ${claim.status.padEnd(10)}  ${clip(oneLine(claim.text), 200)}${showCaveats(claim)}`;
  if (claim.retracted?.replacedBy) return `${line}\n    replaced by ${claim.retracted.replacedBy}`;
  return isBroken(claim) ? `${line}\n    ${showReasons(claim)}` : line;
}
