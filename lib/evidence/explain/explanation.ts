import { shortList } from "../../base/fit.ts";
import { CHAIN_LINES_MAX, DIFF_BYTES_MAX, DIFFED_FILES_MAX } from "../../base/limits.ts";
import { clip, oneLine } from "../../base/text.ts";
import { type Claim, isLive } from "../claims/claim_record.ts";
import { packagesOf } from "../claims/vouch_record.ts";
import type { Evidence, Vouched } from "../evidence.ts";
import { type Place, showPlace } from "../quotes/quote.ts";
import { claimsRestingOn } from "../verdicts/reach.ts";
import type { Verdict } from "../verdicts/verdict.ts";
import { chainFrom, type Link, showLink } from "./chain.ts";
import { adviceOnLostProof, dependentNamed } from "./dependents.ts";
import { diffsFor, type FileDiff } from "./diffs.ts";
import { evidenceGraph } from "./graph.ts";
import { type ExplainedReproduction, explainReproductions, showReproduction } from "./reproductions.ts";
import { vouchedDiff } from "./vouched_diffs.ts";

export interface Explanation extends Verdict {
  id: string;
  claim?: Claim;
  caveats?: string[];
  /** The vouch without which the claim would be stale, and the changes that it covers. */
  vouched?: Vouched & { diffs: FileDiff[]; packages: string[] };
  chain: Link[];
  diffs: FileDiff[];
  /** The ids of what rests directly on it. */
  bears: string[];
  /** The lines of documents that quote it, or a claim that rests on it. */
  quotes: Place[];
  /** The latest attempts to reproduce a claim, newest first. */
  reproductions: ExplainedReproduction[];
  /** The way out, where a rerun is none. */
  advice?: string;
}

async function explainVouch(evidence: Evidence, id: string): Promise<Explanation["vouched"]> {
  const vouch = evidence.claimJudge.vouchFor(id);
  if (!vouch || !isLive(evidence.log.claims[id]!)) return undefined;
  const { by, time, reason, diff, changes } = vouch;
  const diffs = [];
  for (const [index, change] of changes.entries()) {
    const whole = await vouchedDiff(evidence, change);
    diffs.push({ path: whole.path, diff: index < DIFFED_FILES_MAX ? clip(whole.diff, DIFF_BYTES_MAX) : "…" });
  }
  return { by, time, reason, diff, diffs, packages: packagesOf(vouch) };
}

async function quotesOf(evidence: Evidence, id: string): Promise<Place[]> {
  const own = Object.hasOwn(evidence.log.claims, id) ? [id] : [];
  const claimIds = [...own, ...claimsRestingOn(evidence, [id]).map((claim) => claim.id)];
  if (claimIds.length === 0) return [];
  const { placesQuoting } = await import("../quotes/find_quotes.ts");
  return await placesQuoting(evidence, claimIds);
}

/** What a claim, a run or a record that cites them rests on, and what broke it. */
export async function explain(evidence: Evidence, typed: string): Promise<Explanation> {
  const dependent = await dependentNamed(evidence, typed);
  const { id } = dependent ?? evidence.require(typed);
  const graph = await evidenceGraph(evidence, id);
  const { status, reasons, caveats } = graph.nodes.find((node) => node.id === id)!;
  return {
    id,
    status,
    reasons,
    caveats,
    vouched: await explainVouch(evidence, id),
    claim: evidence.log.claims[id],
    chain: chainFrom(graph, id),
    // The files as they were at a past event are not kept.
    diffs: await evidence.session.fact({
      look: () => diffsFor(evidence, reasons),
      recall: () => Promise.resolve([]),
    }),
    bears: graph.edges.filter(({ from }) => from === id).map(({ to }) => to),
    quotes: await evidence.session.fact({ look: () => quotesOf(evidence, id), recall: () => Promise.resolve([]) }),
    reproductions: explainReproductions(evidence, id),
    advice: dependent && adviceOnLostProof(evidence, dependent),
  };
}

function showClosure({ retracted, archived }: Claim): string[] {
  if (retracted?.replacedBy) return [`Replaced by ${retracted.replacedBy}.`];
  if (retracted?.reason) return [`Retracted: ${oneLine(retracted.reason)}`];
  return archived?.commit && !retracted ? [`Archived as true at ${archived.commit.slice(0, 12)}.`] : [];
}

function showVouch({ by, time, reason, diff, diffs, packages }: NonNullable<Explanation["vouched"]>): string[] {
  return [
    `${by} vouched at ${time} that diff ${diff} does not affect it: ${oneLine(reason)}`,
    ...packages,
    ...diffs.map(showDiff),
  ];
}

function showDiff({ path, diff }: FileDiff): string {
  return `\n--- ${path}\n${diff}`;
}

export function showExplanation(explanation: Explanation): string {
  const { id, status, reasons, claim, vouched, chain, diffs, bears, quotes, reproductions, advice } = explanation;
  const shown = chain.slice(0, CHAIN_LINES_MAX);
  const unshown = reasons.filter(({ cause }) => !shown.some((link) => link.cause === cause));
  const lines = shown.map(showLink);
  if (chain.length > shown.length) lines.push(`… and ${chain.length - shown.length} more; --json gives all`);
  lines.push(...unshown.map(({ message }) => `Cause: ${message}`));
  if (claim) lines.push(`Claimed by ${claim.actor} at ${claim.time}.`, ...showClosure(claim));
  if (bears.length > 0) lines.push(`Resting on it: ${bears.slice(0, 20).join(", ")}`);
  if (quotes.length > 0) lines.push(`Quoted at ${shortList(quotes.map(showPlace), 20)}`);
  lines.push(...reproductions.flatMap(showReproduction));
  if (vouched) lines.push(...showVouch(vouched));
  lines.push(...diffs.map(showDiff));
  if (status === "stale" && reasons.some(({ path }) => path)) lines.push(`\nUndo the change, or: cockpit rerun ${id}`);
  if (advice) lines.push(`\n${advice}`);
  return lines.join("\n");
}
