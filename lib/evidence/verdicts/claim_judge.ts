import type { ClaimLog } from "../claims/claim_log.ts";
import type { Citation, Claim } from "../claims/claim_record.ts";
import { editedCitation } from "./edited_citation.ts";
import type { ResultFiles } from "./result_files.ts";
import type { RunIndex } from "./run_index.ts";
import type { RunJudge } from "./run_judge.ts";
import { passedOn, type Reason, reason, uncheckable, type Verdict, verdictOf } from "./verdict.ts";

type Records = { log: ClaimLog; history: RunIndex; files: ResultFiles; runJudge: RunJudge };

/** Whether claims are true of the present code: their runs, their cited values, and the claims and premises under them. */
export class ClaimJudge {
  readonly #standings = new Map<string, Promise<Verdict>>();
  readonly #restored = new Map<string, Citation[]>();

  /** With `isPast`, it answers as cockpit last noted, since the files of the past are not kept. */
  constructor(private readonly records: Records, private readonly isPast: boolean) {}

  /** Of a claim or a run. It takes no account of archiving, which makes nothing true for what rests on the claim. */
  standing(id: string): Promise<Verdict> {
    const { log, runJudge } = this.records;
    if (this.isPast) return Promise.resolve(log.seenBroken[id] ?? verdictOf([]));
    const claim = log.claims[id];
    if (!claim) return runJudge.verdict(id);
    return this.#standings.getOrInsertComputed(id, () => this.#judge(claim));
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

  /** The citations that bear a claim that has been judged, which after a revert may not be its latest. */
  bearingEvidence(claim: Claim): Citation[] {
    return this.#restored.get(claim.id) ?? claim.evidence;
  }

  async #judge(claim: Claim): Promise<Verdict> {
    const { claims, premises } = this.records.log;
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
      if (premises[id]?.rejected) reasons.push(reason(id, `its premise ${id} was rejected: ${premises[id].text}`));
    }
    return verdictOf(reasons);
  }

  async #citationReasons(citation: Citation, { id }: Claim): Promise<Reason[]> {
    const edit = await editedCitation(citation, this.records).catch(uncheckable);
    return [...edit ? [reason(id, edit, { path: citation.path })] : [], ...await this.runReasons(citation)];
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
