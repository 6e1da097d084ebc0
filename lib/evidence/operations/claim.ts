import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { CITATIONS_MAX, CLAIM_CHARS_MAX, KEY_CHARS_MAX, PATTERN_CHARS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { showCitation } from "../claims/claim_record.ts";
import { withholdPrivateReason } from "../claims/private_refusal.ts";
import type { ClaimRequest } from "../claims/record_claim.ts";
import { type JudgedClaim, openEvidence } from "../evidence.ts";
import { type Place, showPlace } from "../quotes/quote.ts";
import { showReasons } from "../verdicts/verdict.ts";
import { latestVersion } from "../claims/latest_version.ts";

export const addressFields = {
  path: field.optional(field.line("A file that the run wrote, or stderr; what it printed if left out")),
  key: field.optional(field.text("a.b[0], [-1].loss, [model=x].acc or a JSON Pointer", KEY_CHARS_MAX)),
  match: field.optional(field.text("A pattern whose first group is the value", PATTERN_CHARS_MAX)),
};

// Every byte of a tool's schema costs each agent tokens, so the tool's description explains these fields at once.
const address = field.object({
  run: field.id(""),
  path: field.optional(field.line("")),
  key: field.optional(field.text("", KEY_CHARS_MAX)),
  match: field.optional(field.text("", PATTERN_CHARS_MAX)),
});

type StatedClaim = JudgedClaim & {
  renewed: boolean;
  /** The lines that quoted the claim which it replaces, and so now quote it. */
  quotes?: Place[];
};

/** Records a claim, and gives it with its verdict. */
export async function stateClaim(session: Session, request: ClaimRequest): Promise<StatedClaim> {
  const { recordClaim } = await import("../claims/record_claim.ts");
  const outcome = await recordClaim(session, request).catch(async (error: unknown) => {
    await withholdPrivateReason(error, request.addresses, session);
    throw error;
  });
  const after = openEvidence(session);
  const [recorded] = await after.judgeClaims([after.requireClaim(outcome.id)]);
  const isReplacement = recorded!.replaces !== undefined && !outcome.renewed;
  const stated = { ...recorded!, ...outcome };
  if (!isReplacement) return stated;
  const { placesQuoting } = await import("../quotes/find_quotes.ts");
  const quotes = await placesQuoting(after, [outcome.id]);
  return quotes.length > 0 ? { ...stated, quotes } : stated;
}

export const claim = defineOperation({
  name: "claim",
  summary: "State a result, citing a value that a recorded run wrote",
  effect: "write",
  input: {
    text: field.text("The claim", CLAIM_CHARS_MAX),
    run: field.optional(field.id("The run; alone, the evidence is that it succeeded")),
    ...addressFields,
    evidence: field.optional(
      field.list(address, CITATIONS_MAX, "Several values, each {run, path, key, match}"),
    ),
    rests_on: field.optional(field.list(field.id("A claim that this one rests on"), CITATIONS_MAX)),
    premises: field.optional(field.list(field.id("A premise that it leans on"), CITATIONS_MAX)),
    hypothesis: field.optional(field.id("The hypothesis that it bears on")),
    id: field.optional(field.id("A claim to renew or replace")),
  },
  cli: {
    positional: ["text"],
    flags: { premise: "premises" },
    example: 'cockpit claim "Accuracy is 91%" --run run-7k2m --path results.json --key test.acc',
  },
  mcp: {
    tool: "cockpit_claim",
    set: "evidence",
    description:
      "State a result that a run wrote. key: a.b[0] or [col=x].c; match: regex; no path: stdout; run alone: it succeeded",
    omit: ["run", "path", "key", "match"],
    explain: ["id"],
  },
  async run({ text, run, path, key, match, evidence = [], rests_on = [], premises = [], hypothesis, id }, session) {
    const lacksRun = run === undefined && (path ?? key ?? match) !== undefined;
    const citesNothing = run === undefined && evidence.length + rests_on.length === 0;
    const earlier = citesNothing && id !== undefined ? latestVersion(openEvidence(session), id) : undefined;
    if (lacksRun || (citesNothing && !earlier)) {
      const hint =
        "Cite a run (--run ID, or evidence: [{run, path, key}]). `cockpit runs` lists them, and `cockpit run` records one";
      throw new CockpitError("usage", "A claim needs a run as evidence, or a claim to rest on", hint);
    }
    const addresses = run === undefined ? evidence : [{ run, path, key, match }, ...evidence];
    const request = { text: text.trim(), addresses, restsOn: rests_on, premises, hypothesis, id };
    if (!earlier) return await stateClaim(session, request);
    const { withGroundsOf } = await import("../claims/earlier_grounds.ts");
    return await stateClaim(session, await withGroundsOf(openEvidence(session), earlier, request));
  },
  render: renderClaim,
});

function renderClaim(claim: StatedClaim): string {
  const replacing = claim.replaces ? `, replacing ${claim.replaces}` : "";
  const lines = [
    claim.renewed ? `Renewed ${claim.id}` : `Recorded ${claim.id}${replacing}`,
    ...claim.evidence.map((citation) => `  ${showCitation(citation)}`),
    ...claim.rests_on.map((id) => `  rests on ${id}`),
  ];
  if (claim.status !== "valid") lines.push(`It is ${claim.status}: ${showReasons(claim)}`);
  if (claim.quotes) lines.push(`Quoted at ${shortList(claim.quotes.map(showPlace))}; see \`cockpit quotes --update\``);
  return lines.join("\n");
}
