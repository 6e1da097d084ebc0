import { CockpitError } from "../../base/errors.ts";
import { CLAIM_CHARS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { openEvidence } from "../evidence.ts";
import { claimsRestingOn } from "../verdicts/reach.ts";

export const retract = defineOperation({
  name: "retract",
  summary: "Withdraw a claim; whatever rests on it goes stale",
  effect: "write",
  input: { id: field.id("The claim"), reason: field.optional(field.line("Why", CLAIM_CHARS_MAX)) },
  cli: { positional: ["id"], example: 'cockpit retract claim-7k2m --reason "The test set leaked"' },
  mcp: { tool: "cockpit_retract", set: "all", destructive: true },
  run: ({ id: typed, reason }, session) =>
    session.write((transaction) => {
      const evidence = openEvidence(session);
      const { id, retracted } = evidence.requireClaim(typed);
      if (!retracted) transaction.record("claim.retracted", { id, reason });
      return { id, stale: claimsRestingOn(evidence, [id]).map((resting) => resting.id) };
    }),
  render: ({ id, stale }) => `Retracted ${id}${stale.length > 0 ? `. Stale as a result: ${stale.join(", ")}` : ""}`,
});

export const archive = defineOperation({
  name: "archive",
  summary: "Keep a claim as true at the commit of its run, and stop checking it",
  effect: "write",
  input: { id: field.id("The claim"), undo: field.flag("Take it out of the archive, and check it again") },
  cli: { positional: ["id"], example: "cockpit archive claim-7k2m" },
  mcp: { tool: "cockpit_archive", set: "all" },
  run: ({ id: typed, undo }, session) =>
    session.write((transaction) => {
      const evidence = openEvidence(session);
      const { id, retracted, archived, evidence: citations } = evidence.requireClaim(typed);
      if (retracted) throw new CockpitError("refused", `${id} was retracted`, "Make a new claim if it holds after all");
      if (undo) {
        if (archived) transaction.record("claim.unarchived", { id });
        return { id, archived: false, commit: null };
      }
      const { commit } = archived ?? evidence.history.withUpstream(citations.map(({ run }) => run)).at(-1) ?? {};
      if (!archived) transaction.record("claim.archived", { id, commit });
      return { id, archived: true, commit: commit ?? null };
    }),
  render({ id, archived, commit }) {
    if (!archived) return `${id} is not archived, and is checked again`;
    return `Archived ${id}${commit ? `, as true at ${commit.slice(0, 12)}` : ""}`;
  },
});
