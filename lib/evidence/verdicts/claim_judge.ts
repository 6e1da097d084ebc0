import type { Citation, Claim } from "../claims/claim_record.ts";
import { succeeded } from "../runs/run_record.ts";
import { allowForRunsInProgress } from "./being_written.ts";
import { laterFailure, laterValue } from "./contradiction.ts";
import { editedCitation } from "./edited_citation.ts";
import { staleFile } from "./input_change.ts";
import type { Records } from "./records.ts";
import { passedOn, type Reason, reason, uncheckable, type Verdict, verdictOf } from "./verdict.ts";

function hasStale(reasons: Reason[]): boolean {
  return reasons.some(({ status }) => status === "stale");
}

/** Whether claims are true of the present code: their runs, their cited values, and the claims and premises under them. */
export class ClaimJudge {
  readonly #standings = new Map<string, Promise<Verdict>>();
  readonly #restored = new Map<string, Citation[]>();

  /** With `isPast`, it answers as cockpit last noted, since the files of the past are not kept. */
  constructor(private readonly records: Records, private readonly isPast: boolean) {}

  /** Of a claim or a run. It takes no account of archiving, which makes nothing true for what rests on the claim. */
  standing(id: string): Promise<Verdict> {
    const { log } = this.records;
    if (this.isPast) return Promise.resolve(log.seenBroken[id] ?? verdictOf([]));
    const claim = log.claims[id];
    return this.#standings.getOrInsertComputed(id, () => claim ? this.#judge(claim) : this.#judgeRun(id));
  }

  /** Why a claim or a run no longer bears what rests on it. */
  async groundReasons(id: string): Promise<Reason[]> {
    const retracted = this.records.log.claims[id]?.retracted;
    if (!retracted) return (await this.standing(id)).reasons;
    const fate = retracted.replacedBy ? `replaced by ${retracted.replacedBy}` : "retracted";
    return [reason(id, `${id}, on which it rests, was ${fate}`)];
  }

  /** Why the run behind a citation no longer bears it. */
  async runReasons(citation: Citation): Promise<Reason[]> {
    // In a results file that runs share, only the cited value matters, and that has a check of its own.
    const isExcused = (found: Reason) => found.sharedResults && found.path === citation.path;
    return (await this.records.runJudge.verdict(citation.run)).reasons.filter((found) => !isExcused(found));
  }

  /** The later run that gave another value than a citation, though its own run stands. No further run undoes that. */
  async otherValue(citation: Citation, claim: Claim): Promise<Reason | undefined> {
    const stands = this.records.history.get(citation.run) && !hasStale(await this.runReasons(citation));
    return stands ? await laterValue(claim, citation, this.records) : undefined;
  }

  /** The later run that failed on the inputs of a run that stands. */
  async failure(citation: Citation): Promise<Reason | undefined> {
    const run = this.records.history.get(citation.run);
    if (!run || !succeeded(run) || hasStale(await this.runReasons(citation))) return undefined;
    return await laterFailure(run, this.records);
  }

  /** The citations that bear a claim that has been judged, which after a revert may not be its latest. */
  bearingEvidence(claim: Claim): Citation[] {
    return this.#restored.get(claim.id) ?? claim.evidence;
  }

  async #judgeRun(id: string): Promise<Verdict> {
    const verdict = await this.records.runJudge.verdict(id);
    const failure = await this.failure({ run: id });
    return failure ? verdictOf([failure, ...verdict.reasons]) : verdict;
  }

  async #judge(claim: Claim): Promise<Verdict> {
    const { claims } = this.records.log;
    const reasons = [];
    for (const [index, citation] of claim.evidence.entries()) {
      const found = await this.#citationReasons(citation, claim);
      if (found.length > 0 && !await this.#restoreFormer(claim, index)) reasons.push(...found);
    }
    for (const id of claim.rests_on) {
      const found = await this.groundReasons(id);
      reasons.push(...claims[id]?.retracted ? found : passedOn(found, `by way of ${id}`));
    }
    for (const id of claim.premises) {
      const premise = this.records.premises.get(id);
      if (premise?.verdict === "rejected") reasons.push(reason(id, `its premise ${id} was rejected: ${premise.text}`));
    }
    return verdictOf(reasons);
  }

  async #citationReasons(citation: Citation, claim: Claim): Promise<Reason[]> {
    const otherValue = await this.otherValue(citation, claim).catch((error) => reason(claim.id, uncheckable(error)));
    return [
      await this.#edit(citation, claim),
      otherValue,
      await this.failure(citation),
      ...await this.runReasons(citation),
    ].filter((found) => found !== undefined);
  }

  async #edit(citation: Citation, claim: Claim): Promise<Reason | undefined> {
    const edit = await editedCitation(citation, this.records).catch(uncheckable);
    if (!edit) return undefined;
    const present = await this.records.present();
    const [change] = await allowForRunsInProgress([staleFile(citation.path!, edit)], present, this.records.history);
    return reason(claim.id, change!.message, change);
  }

  /** When the edit behind a renewal is reverted, the run that gave the value before it bears the claim again. */
  async #restoreFormer(claim: Claim, index: number): Promise<boolean> {
    for (const former of this.records.log.formerEvidence[claim.id] ?? []) {
      const citation = former[index];
      if (!citation || (await this.#citationReasons(citation, claim)).length > 0) continue;
      this.#restored.set(claim.id, this.bearingEvidence(claim).with(index, citation));
      return true;
    }
    return false;
  }
}
