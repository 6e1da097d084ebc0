// Puts in the ledger what the later runs of a cited command gave, so that every clone can compare them with the claim.
// Only values at cited addresses, and numbers of the claim's own text, are published.

import { REPEATS_JUDGED_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import { commandKey, type RunRecord, succeeded } from "../runs/run_record.ts";
import type { Scope } from "../verdicts/repeated_values.ts";
import { recordsDiffer } from "../verdicts/same_inputs.ts";
import { claimLog } from "./claim_log.ts";
import { type Citation, type ClaimRecord, hasSelector } from "./claim_record.ts";
import { addressKey, COMPARED, type Comparison } from "./comparison_log.ts";

/** What is to be published, by run. */
class Comparisons {
  readonly #byRun = new Map<string, Comparison>();

  constructor(private readonly evidence: Evidence) {}

  get all(): Comparison[] {
    return [...this.#byRun.values()];
  }

  /** Adds what the latest `count` repeats left at the cited address. */
  async addValues(citation: Citation, count: number, scope: Scope): Promise<void> {
    const run = this.evidence.history.get(citation.run);
    if (!run || !hasSelector(citation)) return;
    for (const [repeat, found] of await this.evidence.repeatedValues.unpublished(run, citation, count, scope)) {
      const comparison = this.#of(repeat);
      comparison.values = { ...comparison.values, [addressKey(citation)]: found };
    }
  }

  /** Adds the numbers of the text that the latest `count` repeats did not print, where no single value is cited. */
  async addLacks(claim: ClaimRecord, citation: Citation, count: number, { anyInputs }: Scope): Promise<void> {
    const run = this.evidence.history.get(citation.run);
    if (!run || hasSelector(citation) || !/\d/.test(claim.text)) return;
    const latest = this.evidence.repeats.passedAfter(run, count);
    const repeats = latest.filter((repeat) => anyInputs || !recordsDiffer(run, repeat));
    if (repeats.length === 0) return;
    const { TextCheck } = await import("./check_text.ts");
    const check = await TextCheck.of(this.evidence, claim);
    for (const repeat of repeats) {
      const lost = await check.lostNumbers(citation, { run: repeat.id, path: citation.path }, { inDoubt: false });
      if (lost.length === 0) continue;
      const comparison = this.#of(repeat);
      comparison.lacks = { ...comparison.lacks, [claim.id]: lost };
    }
  }

  #of({ id }: RunRecord): Comparison {
    return this.#byRun.getOrInsert(id, { run: id });
  }
}

/** What the repeats since its runs gave, for a claim that is about to be recorded or vouched for. */
export async function comparisonsFor(evidence: Evidence, claim: ClaimRecord, scope: Scope = {}): Promise<Comparison[]> {
  const comparisons = new Comparisons(evidence);
  for (const citation of claim.evidence) {
    await comparisons.addValues(citation, Infinity, scope);
    await comparisons.addLacks(claim, citation, REPEATS_JUDGED_MAX, scope);
  }
  return comparisons.all;
}

/** Compares a run that has just been recorded with the claims on earlier runs of its command. */
export async function compareWithClaims(session: Session, repeat: RunRecord): Promise<void> {
  if (!succeeded(repeat) || Object.keys(session.fold(claimLog).claims).length === 0) return;
  const evidence = openEvidence(session);
  const comparisons = new Comparisons(evidence);
  const isRepeated = ({ run }: Citation): boolean => {
    const cited = evidence.history.get(run);
    return cited !== undefined && commandKey(cited) === commandKey(repeat);
  };
  for (const claim of evidence.claims.filter(({ retracted }) => !retracted)) {
    const scope = { anyInputs: evidence.log.vouches[claim.id] !== undefined };
    const former = evidence.log.formerEvidence[claim.id] ?? [];
    for (const citation of [claim.evidence, ...former].flat().filter(isRepeated)) {
      // Earlier repeats too: one may have ended on a branch that had not seen the claim.
      await comparisons.addValues(citation, REPEATS_JUDGED_MAX, scope);
      await comparisons.addLacks(claim, citation, 1, scope);
    }
  }
  if (comparisons.all.length === 0) return;
  await session.write((transaction) => {
    for (const comparison of comparisons.all) transaction.record(COMPARED, comparison);
  }, { admit: false });
}
