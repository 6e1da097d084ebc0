import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { EXAMPLE_PATHS_MAX } from "../../base/limits.ts";
import { printable } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import type { Claim } from "../claims/claim_record.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import { launchRun } from "../execute/detached.ts";
import { type Invocation, recordedHere, replayOf } from "../execute/invocation.ts";
import { liveRuns } from "../execute/live_runs.ts";
import { performRun } from "../execute/perform_run.ts";
import { wasStopped } from "../runs/endings.ts";
import { invocationKey } from "../runs/invocation_key.ts";
import { commandLine, outputOf, type RunRecord, succeeded } from "../runs/run_record.ts";
import { sameOutputIn } from "../runs/same_output.ts";
import type { Step } from "./plan.ts";

export interface StepOutcome {
  /**
   * - `ran`, `reused`: `run` did the step's work; a reused one was already recorded.
   * - `unneeded`: the steps before it wrote the same bytes again.
   * - `running`: it goes on by itself, and the next rerun picks it up.
   * - `blocked`: a step before it did not finish.
   */
  outcome: "planned" | "ran" | "reused" | "unneeded" | "running" | "failed" | "refused" | "blocked";
  run?: string;
  message?: string;
}

/** The exact command. Over MCP nobody is asked first, so one that merely arrived with a pull is refused. */
function invocationFor({ workspace: { root }, frontEnd }: Session, step: Step): Invocation {
  const run = step.runs.findLast(({ id }) => recordedHere(root, id));
  if (run || frontEnd.ownProcess) return replayOf(root, run ?? step.runs.at(-1)!);
  const { id, command } = step.runs.at(-1)!;
  const hint = `Read it, then run it yourself: ${commandLine(command)}`;
  throw new CockpitError(
    "refused",
    `${id} was not recorded in this clone, or too long ago, so it is not run unasked`,
    hint,
  );
}

/** Whether the files that a run wrote are as it left them, so that the steps after it would read them. */
async function outputsAreIntact({ files }: Evidence, run: RunRecord): Promise<boolean> {
  for (const [path, { hash, how }] of Object.entries({ ...run.outputs, ...run.allowedOutputs })) {
    if (how !== "appended" && !await files.hasHash(path, hash)) return false;
  }
  return true;
}

/** A later run that did this step's work already, by hand or in an earlier rerun. */
async function reusableRun(
  evidence: Evidence,
  step: Step,
  feedsOthers: boolean,
  cited: Set<string | undefined>,
): Promise<RunRecord | undefined> {
  const { history, runJudge } = evidence;
  const last = step.runs.at(-1)!;
  const needed = Object.keys({ ...last.outputs, ...last.allowedOutputs }).filter((path) => cited.has(path));
  // One that found its outputs up to date did no work.
  const isSame = (other: RunRecord): boolean =>
    invocationKey(history, other) === invocationKey(history, last) &&
    needed.every((path) => outputOf(other, sameOutputIn(other, last, path)));
  const repeat = await runJudge.validRepeat(last, isSame);
  if (!repeat || await evidence.repeats.failure(repeat)) return undefined;
  const needsOutputs = step.forced || feedsOthers;
  if (needsOutputs && !await outputsAreIntact(evidence, repeat)) return undefined;
  return repeat;
}

async function isUnneeded(evidence: Evidence, step: Step): Promise<boolean> {
  const verdicts = await evidence.verdicts(step.runs.map(({ id }) => id));
  return !step.forced && verdicts.values().every(({ status }) => status === "valid");
}

/** What to do about the files that made a new run stale from the start, if any did. */
async function staleReads({ runJudge }: Evidence, run: RunRecord): Promise<string | undefined> {
  const paths = new Set<string>();
  for (const link of run.upstream ?? []) {
    const reasons = await runJudge.upstreamReasons(run, link);
    if (!reasons.some(({ status }) => status === "stale")) continue;
    for (const path of link.paths) paths.add(path);
  }
  if (paths.size === 0) return undefined;
  return `but used what a stale run left in ${shortList([...paths], EXAMPLE_PATHS_MAX)}: have it compute that afresh`;
}

type Context = { session: Session; claims: Claim[]; feedsOthers: boolean; deadlineMs: number };

export async function takeStep(
  step: Step,
  { session, claims, feedsOthers, deadlineMs }: Context,
): Promise<StepOutcome> {
  session.refresh();
  const evidence = openEvidence(session);
  if (await isUnneeded(evidence, step)) return { outcome: "unneeded" };
  const cited = new Set(claims.flatMap((claim) => claim.evidence.map(({ path }) => path)));
  const reusable = step.afresh ? undefined : await reusableRun(evidence, step, feedsOthers, cited);
  if (reusable) return { outcome: "reused", run: reusable.id };
  const running = liveRuns(session.workspace).find(({ alive, draft }) =>
    alive && step.runs.some(({ id }) => id === draft.rerunOf)
  );
  if (running) return { outcome: "running", run: running.draft.id };

  const remake = [...new Set(step.runs.flatMap((run) => Object.keys(run.outputs ?? {})))];
  const invocation = { ...invocationFor(session, step), remake };
  // A progress line would be left in the middle of the command's own output.
  if (session.frontEnd.ownProcess) console.error(printable(`Running ${commandLine(step.runs.at(-1)!.command)}`));
  const { id } = session.frontEnd.ownProcess
    // Standard output is for the report.
    ? await performRun(session, invocation, { streams: "stderr" })
    : await launchRun(session, invocation, Math.max(0, deadlineMs - performance.now()));
  session.refresh();
  const run = openEvidence(session).history.get(id);
  const tooLong = "(it outlasts a reply, so to record a reproduction, use `cockpit rerun ID --force --yes` in a shell)";
  if (!run) return { outcome: "running", run: id, ...step.afresh && { message: tooLong } };
  // A command that is meant to run until its time is up ends that way again.
  const endedAsBefore = wasStopped(run) && step.runs.every(wasStopped);
  if (succeeded(run) || endedAsBefore) {
    return { outcome: "ran", run: id, message: await staleReads(openEvidence(session), run) };
  }
  return { outcome: "failed", run: id, message: run.ending === "exited" ? `exit code ${run.exit}` : run.ending };
}
