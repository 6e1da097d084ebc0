import { CockpitError } from "../base/errors.ts";
import { matchId, resolveId } from "../base/ids.ts";
import type { Session } from "../core/session.ts";
import { requireCitable, requireNotStale } from "./claims/citable_run.ts";
import { claimsUnder } from "./claims/cited_values.ts";
import { type ClaimLog, claimLog } from "./claims/claim_log.ts";
import { type Claim, isLive } from "./claims/claim_record.ts";
import { type ComparisonLog, comparisonLog } from "./claims/comparison_log.ts";
import { premiseLog, type StoredPremise } from "./claims/premise_log.ts";
import type { Vouch } from "./claims/vouch_record.ts";
import { type Present, presentOf } from "./inputs/present.ts";
import { type RecordedRun, runHistory } from "./runs/run_history.ts";
import type { RunRecord } from "./runs/run_record.ts";
import { coverageInUse } from "./verdicts/cited_coverage.ts";
import { ClaimJudge } from "./verdicts/claim_judge.ts";
import { judgeLaterRuns } from "./verdicts/later_success.ts";
import { RepeatedValues } from "./verdicts/repeated_values.ts";
import { Repeats } from "./verdicts/repeats.ts";
import { ResultFiles } from "./verdicts/result_files.ts";
import { RunIndex } from "./verdicts/run_index.ts";
import { RunJudge } from "./verdicts/run_judge.ts";
import { type Verdict, verdictOf } from "./verdicts/verdict.ts";

export type Vouched = Pick<Vouch, "by" | "time" | "reason" | "diff">;

export type JudgedClaim = Claim & Verdict & {
  /** What a reader must know beside the verdict, such as that the claim's run was interrupted. */
  caveats?: string[];
  /** The vouch without which it would be stale. */
  vouched?: Vouched;
};

export function isClaim(record: Claim | RunRecord): record is Claim {
  return "evidence" in record;
}

/** The runs and claims of a session, with their verdicts. It looks at each file once, until `session.refresh()`. */
export function openEvidence(session: Session): Evidence {
  return session.once(newEvidence);
}

function newEvidence(session: Session): Evidence {
  return new Evidence(session);
}

export class Evidence {
  readonly log: ClaimLog;
  readonly premises: ReadonlyMap<string, StoredPremise>;
  /** Oldest first, as are `runs`. */
  readonly claims: readonly Claim[];
  readonly runs: readonly RecordedRun[];
  readonly history: RunIndex;
  readonly files: ResultFiles;
  readonly runJudge: RunJudge;
  readonly repeats: Repeats;
  readonly repeatedValues: RepeatedValues;
  readonly claimJudge: ClaimJudge;
  #comparisons: ComparisonLog | undefined;
  #present: Promise<Present> | undefined;

  /** `files` is used in place of the disk, to judge other content such as what is staged. */
  constructor(readonly session: Session, files?: Present) {
    this.#present = files && Promise.resolve(files);
    const present = (): Promise<Present> => this.present();
    this.log = session.fold(claimLog);
    this.premises = session.fold(premiseLog);
    this.claims = Object.values(this.log.claims);
    this.runs = [...session.fold(runHistory)];
    this.history = new RunIndex(this.runs);
    this.files = new ResultFiles(session.workspace.root, present);
    this.runJudge = new RunJudge(
      this.history,
      present,
      coverageInUse(this.claims, this.history, session.workspace.root),
    );
    this.repeats = new Repeats(this.history, this.runJudge);
    this.repeatedValues = new RepeatedValues(this.repeats, this.files, () => this.comparisons());
    this.claimJudge = new ClaimJudge(this);
  }

  present(): Promise<Present> {
    return this.#present ??= presentOf(this.session.workspace, this.session.progress);
  }

  /** Folded only when a cited command was run again. */
  comparisons(): ComparisonLog {
    return this.#comparisons ??= this.session.fold(comparisonLog);
  }

  /** The claim with this alias, id or unique id prefix. */
  findClaim(typed: string): Claim | undefined {
    return this.claims.findLast(({ alias }) => alias === typed) ?? matchId(this.claims, typed);
  }

  find(typed: string): Claim | RunRecord | undefined {
    return this.claims.findLast(({ alias }) => alias === typed) ?? matchId([...this.claims, ...this.runs], typed);
  }

  requireClaim(typed: string): Claim {
    return this.findClaim(typed) ?? resolveId<Claim>([], typed, { kind: "Claim", listedBy: "claims" });
  }

  require(typed: string): Claim | RunRecord {
    const record = this.find(typed);
    if (record) return record;
    const hint = "See `cockpit claims` and `cockpit runs` for the ids";
    throw new CockpitError("not_found", `Run or claim not found with ID: ${typed}`, hint);
  }

  /** Of a run or a claim, by its full id. A run's verdict says whether its inputs are unchanged, not whether it succeeded. */
  async verdict(id: string): Promise<Verdict> {
    return (await this.verdicts([id])).get(id)!;
  }

  verdicts(ids: readonly string[]): Promise<Map<string, Verdict>> {
    return this.#judgeEach(ids, (id) => this.#verdict(id));
  }

  async judgeClaims(claims = this.claims): Promise<JudgedClaim[]> {
    const verdicts = await this.verdicts(claims.map(({ id }) => id));
    return claims.map((claim) => {
      const caveats = this.#caveatsOf(claim);
      const evidence = this.claimJudge.supportingEvidence(claim);
      const vouch = isLive(claim) && this.claimJudge.vouchFor(claim.id);
      const vouched = vouch && { vouched: { by: vouch.by, time: vouch.time, reason: vouch.reason, diff: vouch.diff } };
      return { ...claim, evidence, ...verdicts.get(claim.id)!, ...caveats.length > 0 && { caveats }, ...vouched };
    });
  }

  /** The verdict on each as proof for a task, an ADR or a decision. A later passing run of the same command counts too. */
  proofs(ids: readonly string[]): Promise<Map<string, Verdict>> {
    return this.#judgeEach(ids, async (id) => {
      return verdictOf(await this.laterPass(id) ? [] : await this.claimJudge.groundReasons(id));
    });
  }

  /** The later run that shows on the present code what the run with this id showed: that its command succeeds. */
  async laterPass(id: string): Promise<RunRecord | undefined> {
    const run = this.history.get(id);
    return run && await this.session.fact({
      look: async () => (await judgeLaterRuns(run, this)).passed,
      recall: () => Promise.resolve(this.repeats.passedAfter(run).findLast((later) => !this.log.seenBroken[later.id])),
    });
  }

  /** As `proofs`, for all the grounds of one record. */
  async proof(restsOn: readonly string[]): Promise<Verdict> {
    return verdictOf([...(await this.proofs(restsOn)).values()].flatMap(({ reasons }) => reasons));
  }

  /** The full id of the run or claim that `typed` names; refused unless something may rest on it now. */
  async requireProof(typed: string): Promise<string> {
    const record = this.require(typed);
    if (!isClaim(record)) requireCitable(record);
    else if (record.retracted) {
      const hint = record.retracted.replacedBy
        ? `Use ${record.retracted.replacedBy}, which replaced it`
        : "Use another";
      throw new CockpitError("refused", `${record.id} was retracted`, hint);
    }
    requireNotStale(record.id, verdictOf(await this.claimJudge.groundReasons(record.id)));
    return record.id;
  }

  /** Judges in turn, since runs share their inputs, and then saves the hashes that were computed. */
  async #judgeEach(ids: readonly string[], judge: (id: string) => Promise<Verdict>): Promise<Map<string, Verdict>> {
    const verdicts = new Map<string, Verdict>();
    for (const id of ids) verdicts.set(id, await judge(id));
    (await this.#present)?.cache.save();
    return verdicts;
  }

  /** Of a claim that has been judged. Those of the claims under it count too. */
  #caveatsOf(claim: Claim): string[] {
    const caveats = [claim, ...claimsUnder(this.log, claim)].flatMap((each) => {
      const interrupted = this.claimJudge.supportingEvidence(each).filter(({ interrupted }) => interrupted);
      const vouch = isLive(claim) && this.claimJudge.vouchFor(each.id);
      const subject = each.id === claim.id ? "" : `${each.id} `;
      return [
        ...vouch ? [`${subject}vouched for by ${vouch.by}, diff ${vouch.diff}`] : [],
        ...interrupted.map(({ run }) => `${run} was interrupted`),
      ];
    });
    return [...new Set(caveats)];
  }

  async #verdict(id: string): Promise<Verdict> {
    const claim = this.log.claims[id];
    if (claim?.retracted) return { status: "retracted", reasons: [] };
    if (claim?.archived) return { status: "archived", reasons: [] };
    return await this.claimJudge.verdict(id);
  }
}
