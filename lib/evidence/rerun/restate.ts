// A claim that cockpit worded says only what its values are. When an edit moves them, there is nothing to reconsider.

import type { Session } from "../../core/session.ts";
import type { Citation, Claim } from "../claims/claim_record.ts";
import { recordClaim } from "../claims/record_claim.ts";
import { summaryText } from "../claims/summary.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import { meanAndDeviation } from "../values/cited_numbers.ts";
import { showSpread } from "../values/spread.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import type { Obstacle } from "./renew.ts";
import type { RerunReport } from "./report.ts";

function freshCitation(old: Citation, obstacles: Obstacle[]): Citation | undefined {
  return obstacles.find(({ differing }) => JSON.stringify(differing?.old) === JSON.stringify(old))?.differing?.fresh;
}

/** Of a claim that cites one number in several runs, what its author needs to word it anew. `obstacles` are its own. */
export function presentMean({ evidence: cited }: Claim, obstacles: Obstacle[]): string | undefined {
  const isGroup = cited.length > 1 && new Set(cited.map(({ key, match }) => JSON.stringify([key, match]))).size === 1;
  const values = cited.map((citation) => (freshCitation(citation, obstacles) ?? citation).value);
  if (!isGroup || obstacles.some(({ moved }) => !moved) || !values.every((it) => typeof it === "number")) return;
  const { mean, deviation } = meanAndDeviation(values);
  return showSpread(mean, deviation);
}

/** The claim's citations, with the new run's in the place of each that moved. Undefined if that settles nothing. */
async function movedCitations(
  evidence: Evidence,
  claim: Claim,
  obstacles: Obstacle[],
): Promise<Citation[] | undefined> {
  const own = obstacles.filter((obstacle) => obstacle.claim === claim.id);
  if (own.some(({ moved }) => !moved)) return undefined;
  const citations = [];
  for (const citation of claim.evidence) {
    const fresh = freshCitation(citation, own);
    // A value that moved though nothing under it changed is not repeatable, and its author must hear of that.
    if (fresh && (await evidence.claimJudge.runReasons(citation)).length === 0) return undefined;
    citations.push(fresh ?? citation);
  }
  return citations.every(({ value }) => typeof value === "number") ? citations : undefined;
}

/** Replaces each such claim by one that states the new values. The new claim takes over its alias, and so its quotes. */
export async function restateSummaries(
  session: Session,
  claims: Claim[],
  obstacles: Obstacle[],
): Promise<RerunReport["restated"]> {
  const restated = [];
  for (const { id } of claims.filter(({ summary }) => summary)) {
    const evidence = openEvidence(session);
    const claim = evidence.log.claims[id]!;
    const citations = claim.retracted || claim.archived ? undefined : await movedCitations(evidence, claim, obstacles);
    if (!citations) continue;
    const text = summaryText(claim.summary!, citations.map(({ value }) => value as number));
    // A renewal allows any value within the stated deviation, which may still change the mean.
    if (text === claim.text && citations.every((it, index) => it === claim.evidence[index])) continue;
    const addresses = citations.map(({ run, path, key, match }) => ({ run, path, key, match }));
    const request = { text, addresses, restsOn: [], premises: [], summary: claim.summary, id };
    // Where the gate refuses, the claim stays stale and is reported as any other.
    const recorded = await ifReadable(() => recordClaim(session, request));
    if (recorded) restated.push({ id: recorded.id, replaces: id, text });
  }
  return restated;
}
