import { FLAKY_PASSES_MIN } from "../base/limits.ts";
import { isSource } from "../code/language.ts";
import type { Session } from "../core/session.ts";
import { touchedRepository } from "../evidence/claims/citable_run.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { EXIT } from "../evidence/execute/exit_codes.ts";
import { otherMachineVariable } from "../evidence/execute/tool_variables.ts";
import { changedGitState } from "../evidence/inputs/git_state.ts";
import type { Present } from "../evidence/inputs/present.ts";
import { endedByItself } from "../evidence/runs/endings.ts";
import { type RunRecord, statusOf, succeeded } from "../evidence/runs/run_record.ts";
import { installationChanged } from "../evidence/verdicts/changed_environment.ts";
import { UNSEEN_PATH } from "../evidence/verdicts/input_change.ts";
import { isComparable } from "../evidence/verdicts/repeats.ts";
import { inputChanges, usedOtherInterpreter } from "../evidence/verdicts/same_inputs.ts";
import { showReasons } from "../evidence/verdicts/verdict.ts";
import { type Check, listedChecks } from "./listed.ts";
import { sourceMadeExecutable } from "./made_executable.ts";
import { mayBeMaskedRunOf } from "./masked_runs.ts";
import { otherProgramOnPath } from "./other_program.ts";
import { type CheckRun, extraSetting, runsOfCheck } from "./runs_of_check.ts";
import { shortlist, treesMatch } from "./shortlist.ts";

export type CheckState = "passing" | "failing" | "outdated" | "never";

export type JudgedCheck = Check & {
  state: CheckState;
  /** The run that passed or failed on the present code; for an outdated check, its last pass or else its last run. */
  run: string | null;
  /** Why it is not passing, such as the function that changed. */
  reason?: string;
  /** It both passed and failed on the present code. Its state is then `failing`. */
  flaky?: true;
  /** It passed, but may have read data that nothing watches, so `verify` always runs it. `reason` says why. */
  unverified?: true;
};

type Judgement = Omit<JudgedCheck, keyof Check>;

/** The shell's codes for a program that is missing or cannot be started. The check itself never began. */
const NOT_STARTED = [EXIT.cannotExecute, EXIT.notFound];

/** The state of each listed check on the present code. It runs nothing, and is cached until `session.refresh()`. */
export function judgeChecks(session: Session): Promise<JudgedCheck[]> {
  return session.once(judgeListed);
}

function judgeListed(session: Session): Promise<JudgedCheck[]> {
  return judgeEach(listedChecks(session), session);
}

export async function judgeEach(checks: Check[], session: Session): Promise<JudgedCheck[]> {
  if (checks.length === 0) return [];
  const evidence = openEvidence(session);
  const present = await evidence.present();
  const judged: JudgedCheck[] = [];
  for (const check of checks) {
    const runs = runsOfCheck(session, check, present.keys);
    const judgement = runs.length > 0 ? await judgeCheck(check, runs, present) : withNoRun(check, evidence.runs);
    judged.push({ ...check, ...judgement });
  }
  present.cache.save();
  return judged;
}

async function judgeCheck(check: Check, all: CheckRun[], present: Present): Promise<Judgement> {
  const runs = runsThatCount(check, all, present);
  if (runs.length === 0) return neverRun(check, all.at(-1)!, present);
  const passes = runs.filter(hasPassed);
  const pass = await firstCurrent(passes, present);
  if (pass) return await judgePass(pass, runs, present);
  const failure = await firstCurrent(runs.filter((run) => !hasPassed(run)), present);
  return failure ? failing(failure) : await outdated(passes.at(-1) ?? runs.at(-1)!, present);
}

/** The runs that ran to their end, as the check would be run now. */
function runsThatCount(check: Check, all: CheckRun[], { keys }: Present): CheckRun[] {
  const ended = all.filter(({ record }) =>
    endedByItself(record) && !record.failedUnderTrace && !extraSetting(record, check, keys)
  );
  // A failure that read nothing has no inputs that could outdate it, so it counts only until the next run.
  const isLatestFailure = (run: CheckRun): boolean => run === ended.at(-1) && !hasPassed(run);
  return ended.filter((run) => isComparable(run.record) || isLatestFailure(run));
}

/** A pass on the present code decides the state, unless a run also failed on that code. */
async function judgePass(pass: CheckRun, runs: CheckRun[], present: Present): Promise<Judgement> {
  const passing: Judgement = { state: "passing", run: pass.record.id };
  const { unseenPathIn } = pass.record;
  if (unseenPathIn) Object.assign(passing, { unverified: true, reason: `${unseenPathIn} ${UNSEEN_PATH}` });
  const passedAt = runs.indexOf(pass);
  const failures = runs.filter((run, at) => !hasPassed(run) && (at > passedAt || couldHavePassed(run, pass)));
  const failure = await firstCurrent(failures, present);
  if (!failure) return passing;
  if (!couldHavePassed(failure, pass)) return failing(failure);
  const passesSince = await countCurrent(runs.slice(runs.indexOf(failure)).filter(hasPassed), present);
  return passesSince < FLAKY_PASSES_MIN ? flaky(pass, failure, passesSince) : passing;
}

function hasPassed({ record }: CheckRun): boolean {
  return succeeded(record);
}

/** False for a failure whose program or packages were missing. One pass after it settles the matter. */
function couldHavePassed({ record }: CheckRun, pass: CheckRun): boolean {
  const environmentsOf = (run: RunRecord): string[] => (run.toolchain?.environments ?? []).map(({ id }) => id);
  const hadPackages = environmentsOf(pass.record).every((id) => environmentsOf(record).includes(id));
  return isComparable(record) && !NOT_STARTED.includes(record.exit!) && hadPackages &&
    !usedOtherInterpreter(pass.record, record);
}

/** Whether the run had the present inputs. What cannot be checked here counts as different. */
async function isCurrent(run: CheckRun, present: Present): Promise<boolean> {
  const { record, judge } = run;
  if (!succeeded(record)) {
    return (await inputChanges(record, record, judge)).length === 0 && !await changedSurroundings(record, present);
  }
  // No repeat could settle the doubt about an unseen path, so by itself that does not outdate a pass.
  const { status, reasons } = await judge.verdict(record.id);
  const isOnlyUnseen = !!record.unseenPathIn && status === "unverified" && reasons.length === 1;
  return (status === "valid" || isOnlyUnseen) && !await reasonToRepeat(run, present);
}

/** Why a run with a valid verdict must still be repeated. Checks are cheap to repeat, so they are held to more than claims. */
async function reasonToRepeat(run: CheckRun, present: Present): Promise<string | undefined> {
  const appeared = run.record.appearedUnseen?.find((path) => present.exists(path));
  if (appeared) return `${appeared} appeared while it ran`;
  const lacking = run.record.neededFolders?.find((folder) => !present.exists(folder));
  if (lacking) return `the folder ${lacking} is missing, and the check writes there without making it`;
  const madeExecutable = await sourceMadeExecutable(run, present);
  if (madeExecutable) return `${madeExecutable} is now executable`;
  const generated = await sourceGeneratedSince(run, present);
  return generated ? `${generated} is new` : await changedSurroundings(run.record, present);
}

/** What outdates a failure as well as a pass, and is no change to a claim. */
async function changedSurroundings(run: RunRecord, present: Present): Promise<string | undefined> {
  if (await installationChanged(run, present)) return "the installed packages differ from those that it ran with";
  return otherMachineVariable(run, present.root, present.keys) ?? await otherProgramOnPath(run, present) ??
    await changedGitState(run, present);
}

/**
 * The verdict of an unobserved run ignores files that later runs created, since the steps of a pipeline do that. For a
 * check, though, generated source may be a new test.
 */
async function sourceGeneratedSince({ record, history }: CheckRun, present: Present): Promise<string | undefined> {
  if (!record.trees?.some(({ assumed }) => assumed) || await treesMatch(record, present)) return undefined;
  const position = history.position(record);
  const created = history.lastCreations().entries();
  return created.find(([path, createdAt]) => createdAt > position && isSource(path) && present.exists(path))?.[0];
}

async function firstCurrent(runs: CheckRun[], present: Present): Promise<CheckRun | undefined> {
  for await (const run of shortlist(runs, present)) {
    if (await isCurrent(run, present)) return run;
  }
}

/** Counts no further than a flaky check needs. */
async function countCurrent(passes: CheckRun[], present: Present): Promise<number> {
  let count = 0;
  for await (const run of shortlist(passes, present)) {
    if (await isCurrent(run, present)) count++;
    if (count === FLAKY_PASSES_MIN) break;
  }
  return count;
}

function failing({ record }: CheckRun): Judgement {
  const advice = NOT_STARTED.includes(record.exit!)
    ? ": a program could not be started. Install it, or correct the command in .context/system.md"
    : "";
  return { state: "failing", run: record.id, reason: `${record.id} exited with ${record.exit}${advice}` };
}

function flaky(pass: CheckRun, failure: CheckRun, passesSince: number): Judgement {
  const reason = `flaky: ${pass.record.id} passed and ${failure.record.id} failed on the same inputs. ` +
    `Fix the cause, or have it pass ${FLAKY_PASSES_MIN} times in a row (${passesSince} so far)`;
  return { state: "failing", run: failure.record.id, reason, flaky: true };
}

async function outdated(run: CheckRun, present: Present): Promise<Judgement> {
  const { record, judge } = run;
  const reason = showReasons(await judge.verdict(record.id)) || await reasonToRepeat(run, present);
  return { state: "outdated", run: record.id, reason };
}

/** A teammate's run of `PYTHONPATH=src pytest` is in the ledger for all to see, so say why it is not the check's. */
function withNoRun(check: Check, runs: readonly RunRecord[]): Judgement {
  const masked = runs.findLast((run) => mayBeMaskedRunOf(run, check));
  if (!masked) return { state: "never", run: null };
  const reason =
    `${masked.id} does not count, as a value masked in its command differs or is known only to another clone`;
  return { state: "never", run: null, reason };
}

/** Says why the last run with the check's command did not count. */
function neverRun(check: Check, { record }: CheckRun, { keys }: Present): Judgement {
  const setting = extraSetting(record, check, keys);
  let fault = `ended early (${statusOf(record).replace("_", " ")})`;
  if (setting) fault = `had ${setting}`;
  else if (record.failedUnderTrace) fault = "may have failed because of strace";
  else if (record.inputsUnknown) fault = "ended without a record of what it used";
  else if (record.foreignCode) fault = `loaded code from another worktree (${record.foreignCode[0]})`;
  else if (endedByItself(record) && !touchedRepository(record)) fault = "used no code or data of the repository";
  return { state: "never", run: null, reason: `${record.id} does not count, as it ${fault}` };
}
