import { REPEATS_JUDGED_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import type { Present } from "../inputs/present.ts";
import { isDoubtful, type RunRecord, succeeded, type Upstream } from "../runs/run_record.ts";
import { type Change, changedInputs } from "./changed_inputs.ts";
import { withoutCoverageReport } from "./cited_coverage.ts";
import { gathersResults } from "./rewritten_inputs.ts";
import type { RunIndex } from "./run_index.ts";
import { passedOn, type Reason, reason, uncheckable, type Verdict, verdictOf } from "./verdict.ts";

/** The outputs of `producer` that `run` may have read. A link names only the first few. */
function outputsRead(run: RunRecord, link: Upstream, producer: RunRecord): string[] {
  const inTree = (path: string): boolean => !!run.trees?.some(({ folder }) => isWithin(folder, path));
  const isRead = (path: string): boolean => !!(run.files?.[path] ?? run.code?.[path] ?? inTree(path));
  return [...new Set([...link.paths, ...Object.keys(producer.outputs ?? {}).filter(isRead)])];
}

type ChangeFinder = (run: RunRecord, changesOf: (run: RunRecord) => Promise<Change[]>) => Promise<Change[]>;

/** Whether runs are still valid. It checks their own inputs, and those of every run whose output they read. */
export class RunJudge {
  readonly #verdicts = new Map<string, Verdict>();
  readonly #own = new Map<string, Promise<Reason[]>>();
  #findChanges: ChangeFinder = (run, changesOf) => changesOf(run);

  /** `isCoverageUsed` tells the runs on whose coverage figures something rests. */
  constructor(
    private readonly history: RunIndex,
    private readonly present: () => Promise<Present>,
    readonly isCoverageUsed: (run: RunRecord) => boolean,
  ) {}

  /** `trail` holds the runs whose verdicts wait on this one. */
  async verdict(id: string, trail = new Set<string>()): Promise<Verdict> {
    const known = this.#verdicts.get(id);
    if (known) return known;
    const run = this.history.get(id);
    if (!run) {
      return verdictOf([
        reason(id, `${id} has not ended, or is not in this branch's ledger`, { status: "unverified" }),
      ]);
    }
    // A repeat that itself used the outputs in question cannot confirm them.
    if (trail.has(id)) return verdictOf([reason(id, `${id} read what came from its own outputs`)]);
    trail.add(id);
    const reasons = [...await this.#ownReasons(run)];
    for (const link of run.upstream ?? []) reasons.push(...await this.upstreamReasons(run, link, trail));
    trail.delete(id);
    const verdict = verdictOf(reasons);
    this.#verdicts.set(id, verdict);
    return verdict;
  }

  /** A judge like this one, that leaves it to `find` what has changed under each run. */
  findingChangesBy(find: ChangeFinder): RunJudge {
    const judge = new RunJudge(this.history, this.present, this.isCoverageUsed);
    judge.#findChanges = find;
    return judge;
  }

  /** What changed among the run's own inputs. */
  #ownReasons(run: RunRecord): Promise<Reason[]> {
    return this.#own.getOrInsertComputed(
      run.id,
      () => this.#findOwnReasons(run).catch((error) => [reason(run.id, uncheckable(error))]),
    );
  }

  /** What reaches the run through one link. */
  async upstreamReasons(run: RunRecord, link: Upstream, trail?: Set<string>): Promise<Reason[]> {
    const producer = this.history.get(link.run);
    // If it is unknown whether the producer or a person wrote a file, that casts doubt only on its other outputs.
    const isInDoubt = (path: string | null): boolean => !!producer && path !== null && isDoubtful(producer, path);
    const isMoot = (found: Reason): boolean =>
      found.origin === link.run && isInDoubt(found.path) && outputsRead(run, link, producer!).every(isInDoubt);
    const { status, reasons } = verdictOf((await this.verdict(link.run, trail)).reasons.filter((it) => !isMoot(it)));
    if (status === "valid" || await this.#wasReproduced(run, link, trail)) return [];
    const read = link.assumed ? "may have read" : "read";
    return passedOn(reasons, `${run.id} ${read} ${link.paths.join(", ")} from ${status} ${link.run}`);
  }

  /** The newest later run of the same command that passed, is `wanted` and is still valid. */
  async validRepeat(
    run: RunRecord,
    wanted: (repeat: RunRecord) => boolean = () => true,
    trail?: Set<string>,
  ): Promise<RunRecord | undefined> {
    const passed = this.history.newestAfter(run, this.history.repeats(run)).filter((it) =>
      succeeded(it) && !it.foreignCode
    );
    for (const repeat of passed.filter(wanted).take(REPEATS_JUDGED_MAX)) {
      if ((await this.verdict(repeat.id, trail)).status === "valid") return repeat;
    }
  }

  async #changesOf(run: RunRecord): Promise<Change[]> {
    const judged = this.isCoverageUsed(run) ? run : withoutCoverageReport(run);
    return await changedInputs(judged, await this.present(), this.history);
  }

  async #findOwnReasons(run: RunRecord): Promise<Reason[]> {
    const changes = await this.#findChanges(run, (it) => this.#changesOf(it));
    return changes.map((change): Reason => ({
      ...reason(run.id, change.message, change),
      ...(gathersResults(run, change.path) && { sharedResults: true }),
    })).concat(this.#reinstalled(run));
  }

  /** For a run of version 0.1.0, which recorded neither programs nor the packages that it loaded. */
  #reinstalled({ id, toolchain }: RunRecord): Reason[] {
    if (toolchain?.programs) return [];
    return Object.entries(toolchain?.installations ?? {}).flatMap(([installation, hash]) => {
      const last = this.history.lastUser(installation)!;
      if (last.toolchain!.installations![installation] === hash) return [];
      const name = installation.split(" ")[0]!;
      const was = toolchain!.versions[name];
      const now = last.toolchain!.versions[name];
      const change = was === now
        ? `the packages installed with ${name} ${was} changed`
        : `${name} ${was} became ${now}`;
      return reason(id, `${change}, as ${last.id} found`);
    });
  }

  /** A stale step that was run again and wrote the same bytes from scratch no longer breaks the steps after it. */
  async #wasReproduced(run: RunRecord, link: Upstream, trail?: Set<string>): Promise<boolean> {
    const producer = this.history.get(link.run);
    if (!producer || producer.disputed || (producer.outputFolders && !link.built)) return false;
    const paths = outputsRead(run, link, producer);
    const wroteAfresh = (repeat: RunRecord, path: string): boolean => {
      const { hash, how = "" } = repeat.outputs?.[path] ?? {};
      return hash === producer.outputs?.[path]?.hash && ["created", "replaced"].includes(how);
    };
    // A build tool that left a product alone found it up to date. One that it changed shows among the run's own inputs.
    const reproduces = (repeat: RunRecord): boolean =>
      Boolean(link.built && repeat.usedBuildTool) || paths.every((path) => wroteAfresh(repeat, path));
    return await this.validRepeat(producer, reproduces, trail) !== undefined;
  }
}
