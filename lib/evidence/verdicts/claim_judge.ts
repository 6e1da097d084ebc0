import type { Citation, Claim } from "../claims/claim_record.ts";
import { claimsUnder } from "../claims/cited_values.ts";
import { citesSuccess } from "../claims/success_only.ts";
import type { Excused, Vouch } from "../claims/vouch_record.ts";
import { allowedPath, isOutside } from "../outside/allowed.ts";
import { succeeded } from "../runs/run_record.ts";
import { allowForRunsInProgress } from "./being_written.ts";
import { laterFailure, laterValue } from "./contradiction.ts";
import { editedCitation } from "./edited_citation.ts";
import { staleFile } from "./input_change.ts";
import { judgeLaterRuns, lostNumber, runsNotedInstead } from "./later_success.ts";
import { lostWithdrawals } from "./lost_withdrawals.ts";
import type { Records } from "./records.ts";
import { passedOn, type Reason, reason, uncheckable, type Verdict, verdictOf } from "./verdict.ts";
import { judgeExcusing, lapses, refutations } from "./vouched.ts";

function hasStale(reasons: Reason[]): boolean {
  return reasons.some(({ status }) => status === "stale");
}

/** Whether claims are true of the present code: their runs, their cited values, and the claims and premises under them. */
export class ClaimJudge {
  readonly #verdicts = new Map<string, Promise<Verdict>>();
  readonly #supporting = new Map<string, Citation[]>();
  readonly #vouches = new Map<string, Vouch>();

  constructor(private readonly records: Records) {}

  /** Of a claim or a run. Archiving is ignored here: an archived claim can still break those that rest on it. */
  verdict(id: string): Promise<Verdict> {
    return this.#verdicts.getOrInsertComputed(id, async () => {
      const claim = this.records.log.claims[id];
      const fromFiles = await this.records.session.fact({
        look: () => claim ? this.#claimReasons(claim) : this.#reasonsOfRun(id),
        recall: () => Promise.resolve(this.#notedReasons(id)),
      });
      return verdictOf([...fromFiles, ...claim ? await this.#reasonsFromRecords(claim) : []]);
    });
  }

  /** Why a claim or a run no longer supports what rests on it. */
  async groundReasons(id: string): Promise<Reason[]> {
    const retracted = this.records.log.claims[id]?.retracted;
    if (!retracted) return (await this.verdict(id)).reasons;
    const fate = retracted.replacedBy ? `replaced by ${retracted.replacedBy}` : "retracted";
    return [reason(id, `${id}, on which it rests, was ${fate}`)];
  }

  /** Why the run behind a citation no longer supports it. */
  async runReasons(citation: Citation, judge = this.records.runJudge): Promise<Reason[]> {
    // In a results file that runs share, only the cited value matters, and that has a check of its own.
    const isExcused = (found: Reason): boolean => !!found.sharedResults && found.path === citation.path;
    return (await judge.verdict(citation.run)).reasons.filter((found) => !isExcused(found));
  }

  /** A later run that gave another value, although the cited run is not stale. No further run undoes that. */
  async otherValue(citation: Citation, claim: Claim): Promise<Reason | undefined> {
    if (!this.records.history.get(citation.run) || hasStale(await this.runReasons(citation))) return undefined;
    return await laterValue(claim, citation, this.records);
  }

  /** A later run that failed on the same inputs, although the cited run is not stale. */
  async failure(citation: Citation): Promise<Reason | undefined> {
    const run = this.records.history.get(citation.run);
    if (!run || !(succeeded(run) || citation.interrupted)) return undefined;
    if (hasStale(await this.runReasons(citation))) return undefined;
    return await laterFailure(run, this.records);
  }

  /** The citations that support a claim now. After a revert or a later pass they are not its own. Judge it first. */
  supportingEvidence(claim: Claim): Citation[] {
    return this.#supporting.get(claim.id) ?? claim.evidence;
  }

  /** The vouch without which a claim that has been judged would be stale. */
  vouchFor(id: string): Vouch | undefined {
    return this.#vouches.get(id);
  }

  /** All that would still break a claim if a person vouched for these changes. */
  async reasonsDespite(claim: Claim, excused: Record<string, Excused>): Promise<Reason[]> {
    const broken = [...(await this.#brokenCitations(claim)).keys()];
    return [
      ...await this.#reasonsExcusing(claim, broken, excused),
      ...await this.#lostWithdrawals(claim),
      ...await this.#reasonsFromRecords(claim),
    ];
  }

  async #reasonsOfRun(id: string): Promise<Reason[]> {
    const { reasons } = await this.records.runJudge.verdict(id);
    const failure = await this.failure({ run: id });
    return failure ? [failure, ...reasons] : reasons;
  }

  async #claimReasons(claim: Claim): Promise<Reason[]> {
    return [
      ...await this.#afterVouches(claim, await this.#brokenCitations(claim)),
      ...await this.#lostWithdrawals(claim),
    ];
  }

  async #brokenCitations(claim: Claim): Promise<Map<Citation, Reason[]>> {
    const broken = new Map<Citation, Reason[]>();
    for (const [index, citation] of claim.evidence.entries()) {
      const found = await this.#citationReasons(citation, claim);
      if (found.length === 0 || await this.#restoreFormer(claim, index)) continue;
      const left = citesSuccess(citation) ? await this.#afterLaterRuns(claim, index, found) : found;
      if (left.length > 0) broken.set(citation, left);
    }
    return broken;
  }

  async #lostWithdrawals(claim: Claim): Promise<Reason[]> {
    const withdrawn = await this.records.session.once(lostWithdrawals);
    return [claim.id, ...claim.premises].filter((id) => withdrawn.has(id)).map((id) =>
      reason(claim.id, withdrawn.get(id)!)
    );
  }

  /** The reasons against the broken citations, less those that a vouch which still holds excuses. */
  async #afterVouches(claim: Claim, broken: Map<Citation, Reason[]>): Promise<Reason[]> {
    const found = [...broken.values()].flat();
    const vouches = hasStale(found) ? this.records.log.vouches[claim.id] ?? [] : [];
    const runs = vouches.length > 0 ? this.records.history.withUpstream([...broken.keys()].map(({ run }) => run)) : [];
    let leftByNewest: Reason[] | undefined;
    for (const vouch of vouches.filter(({ excused }) => runs.some(({ id }) => excused[id]))) {
      const lapsed = await lapses(vouch, this.records).catch((error) => [reason(claim.id, uncheckable(error))]);
      const left = hasStale(lapsed) ? found : await this.#reasonsExcusing(claim, [...broken.keys()], vouch.excused);
      leftByNewest ??= [...left, ...lapsed];
      if (hasStale(left)) continue;
      this.#vouches.set(claim.id, vouch);
      return [...left, ...lapsed];
    }
    return leftByNewest ?? found;
  }

  async #reasonsExcusing(claim: Claim, citations: Citation[], excused: Record<string, Excused>): Promise<Reason[]> {
    const judge = judgeExcusing(excused, this.records);
    const reasons = [];
    for (const citation of citations) {
      reasons.push(
        await this.#editOfCitedFile(citation, claim),
        ...await refutations(claim, citation, this.records).catch((error) => [reason(claim.id, uncheckable(error))]),
        ...await this.runReasons(citation, judge),
      );
    }
    return reasons.filter((found) => found !== undefined);
  }

  /** What is left of the reasons against a citation of a run's success, once later runs of its command are counted. */
  async #afterLaterRuns(claim: Claim, index: number, found: Reason[]): Promise<Reason[]> {
    const citation = claim.evidence[index]!;
    const run = this.records.history.get(citation.run);
    // Running a command until it prints the stated number again does not make it repeatable.
    if (!run || await this.otherValue(citation, claim)) return found;
    const { passed, failure } = await judgeLaterRuns(run, this.records);
    if (failure && !found.some(({ contradicts }) => contradicts)) return [failure, ...found];
    if (!passed) return found;
    const lost = await lostNumber(claim, citation, passed, this.records);
    if (lost) return [...found, lost];
    this.#useInstead(claim, index, { run: passed.id });
    return [];
  }

  #useInstead(claim: Claim, index: number, citation: Citation): void {
    this.#supporting.set(claim.id, this.supportingEvidence(claim).with(index, citation));
  }

  /** The files of the past are not kept, so this is what cockpit had last noted of them. */
  #notedReasons(id: string): Reason[] {
    const { log, premises } = this.records;
    const isFromRecord = ({ origin }: Reason): boolean =>
      origin !== id && (premises.has(origin) || Object.hasOwn(log.claims, origin));
    const newestPasses = Object.hasOwn(log.claims, id) ? runsNotedInstead(log.claims[id]!, this.records) : undefined;
    const notedIds = newestPasses?.map((run) => run.id) ?? [id];
    const vouch = log.vouches[id]?.find(({ diff }) => diff === log.seenVouched[id]);
    if (vouch) this.#vouches.set(id, vouch);
    // A vouch for a claim under this one counts from its own event.
    const vouchedBases = log.claims[id]
      ? claimsUnder(log, log.claims[id]).filter((base) => log.seenVouched[base.id])
      : [];
    const isFromBase = ({ base }: Reason): boolean => vouchedBases.length > 0 && !!base?.startsWith("claim-");
    return notedIds.flatMap((noted) => log.seenBroken[noted]?.reasons ?? [])
      .filter((noted) => !isFromRecord(noted) && !isFromBase(noted));
  }

  /** The ledger alone shows these, so they are exact for the past too. */
  async #reasonsFromRecords(claim: Claim): Promise<Reason[]> {
    const { claims } = this.records.log;
    const reasons = [];
    for (const id of claim.rests_on) {
      const found = await this.groundReasons(id);
      const passed = claims[id]?.retracted ? found : passedOn(found, `by way of ${id}`);
      reasons.push(...passed.map((each) => ({ ...each, base: id })));
    }
    reasons.push(...await this.#outgrownByBases(claim));
    for (const id of claim.premises) {
      const premise = this.records.premises.get(id);
      if (premise?.verdict === "rejected") reasons.push(reason(id, `its premise ${id} was rejected: ${premise.text}`));
    }
    return reasons;
  }

  /** A claim under this one may have been renewed with a value that fits its own text, and not this one's. */
  async #outgrownByBases(claim: Claim): Promise<Reason[]> {
    const bases = claimsUnder(this.records.log, claim);
    const moved = bases.find((base) => this.supportingEvidence(base).some(({ first }) => first));
    if (!moved || !/\d/.test(claim.text)) return [];
    const citations = [claim, ...bases].flatMap((each) => this.supportingEvidence(each));
    const { outgrownNumbers } = await import("../claims/tolerance.ts");
    const numbers = outgrownNumbers(claim.text, citations, this.records);
    if (numbers.length === 0) return [];
    return [reason(moved.id, `it says ${numbers.join(" and ")}, but ${moved.id} was renewed with another value`)];
  }

  async #citationReasons(citation: Citation, claim: Claim): Promise<Reason[]> {
    const otherValue = await this.otherValue(citation, claim).catch((error) => reason(claim.id, uncheckable(error)));
    return [
      await this.#editOfCitedFile(citation, claim),
      otherValue,
      await this.failure(citation),
      ...await this.runReasons(citation),
    ].filter((found) => found !== undefined);
  }

  async #editOfCitedFile(citation: Citation, claim: Claim): Promise<Reason | undefined> {
    const { path } = citation;
    if (path === undefined) return undefined;
    const present = await this.records.present();
    if (isOutside(path) && !allowedPath(path, present)) {
      const message = `${path} is outside the repository, and \`cockpit allow\` has not named its folder here`;
      return reason(claim.id, message, { status: "unverified", path });
    }
    const edit = await editedCitation(citation, this.records).catch(uncheckable);
    if (!edit) return undefined;
    const [change] = await allowForRunsInProgress([staleFile(path, edit)], present, this.records.history);
    return reason(claim.id, change!.message, change);
  }

  /** When the edit behind a renewal is reverted, the run that gave the earlier value supports the claim again. */
  async #restoreFormer(claim: Claim, index: number): Promise<boolean> {
    for (const former of this.records.log.formerEvidence[claim.id] ?? []) {
      const citation = former[index];
      if (!citation || (await this.#citationReasons(citation, claim)).length > 0) continue;
      this.#useInstead(claim, index, citation);
      return true;
    }
    return false;
  }
}
