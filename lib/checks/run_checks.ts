import { newId } from "../base/ids.ts";
import { POLL_MS, REPLY_WAIT_SECONDS_MAX } from "../base/limits.ts";
import { sleep } from "../base/wait.ts";
import type { Session } from "../core/session.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { launchRun } from "../evidence/execute/detached.ts";
import { liveRuns } from "../evidence/execute/live_runs.ts";
import { performRun } from "../evidence/execute/perform_run.ts";
import { logTail } from "../evidence/execute/run_log.ts";
import { CloneKeys } from "../evidence/inputs/clone_key.ts";
import { wordsOf } from "../evidence/observe/plain_script.ts";
import { type RunRecord, succeeded } from "../evidence/runs/run_record.ts";
import { endedByItself } from "../evidence/runs/endings.ts";
import { judgeChecks, type JudgedCheck } from "./judge.ts";
import { hasWords } from "./runs_of_check.ts";

const PROGRESS_EVERY_MS = 1000;

export type RunOptions = { force?: boolean; noTrace?: boolean };

export type Progress = {
  /** By the check's name, the runs that ended during this call. */
  ended: Map<string, RunRecord[]>;
  /** The run that goes on after the reply. */
  running?: { name: string; id: string };
};

/** Runs the named checks that are not passing, one at a time, since they may share a build folder or a port. */
export async function runChecks(session: Session, names: readonly string[], options: RunOptions): Promise<Progress> {
  const deadlineMs = session.frontEnd.ownProcess ? Infinity : performance.now() + REPLY_WAIT_SECONDS_MAX * 1000;
  const ended = new Map<string, RunRecord[]>();
  while (!session.signal.aborted) {
    const due = (await judgeChecks(session))
      .filter((check) => names.includes(check.name) && isDue(check, ended.get(check.name) ?? [], options));
    const check = nextToRun(session, due);
    if (!check) break;
    const id = await runOnce(session, check, deadlineMs, options);
    session.refresh();
    const record = openEvidence(session).history.get(id);
    if (!record) return { ended, running: { name: check.name, id } };
    ended.getOrInsert(check.name, []).push(record);
    if (!endedByItself(record)) break;
  }
  return { ended };
}

/** One that is already running comes first. A known failure comes last, or a slow one would use up every call. */
function nextToRun(session: Session, due: JudgedCheck[]): JudgedCheck | undefined {
  return due.find((check) => runInProgress(session, check)) ?? due.find(({ state }) => state !== "failing") ?? due[0];
}

/**
 * `runs` are the check's runs in this call. It gets a second one if its pass was outdated at once, by what it or a later
 * check wrote, or if strace may have caused its failure.
 */
function isDue({ state, unverified }: JudgedCheck, runs: RunRecord[], { force }: RunOptions): boolean {
  if (runs.length === 0) return force || unverified || state !== "passing";
  const counted = runs.filter((run) => !run.failedUnderTrace);
  if (counted.length === 0) return runs.length === 1;
  return counted.length === 1 && succeeded(counted[0]!) && state === "outdated";
}

export function runInProgress({ workspace }: Session, { command }: JudgedCheck): string | undefined {
  const words = wordsOf(command);
  const keys = new CloneKeys(workspace);
  const run = liveRuns(workspace).find(({ alive, draft }) =>
    alive && !draft.options?.env && hasWords(draft, words, keys)
  );
  return run?.draft.id;
}

/** Gives the run's id once it has ended, or at the deadline. It joins a run of the check that is already going. */
async function runOnce(session: Session, check: JudgedCheck, deadlineMs: number, options: RunOptions): Promise<string> {
  const going = runInProgress(session, check);
  if (going) {
    const isAlive = (): boolean => liveRuns(session.workspace).some(({ alive, draft }) => alive && draft.id === going);
    session.progress(`Waiting for ${going}, a run of ${check.name}`);
    while (isAlive() && performance.now() < deadlineMs && !session.signal.aborted) await sleep(POLL_MS);
    return going;
  }
  const invocation = { command: wordsOf(check.command), folder: ".", noTrace: options.noTrace, isCheck: true };
  if (!session.frontEnd.ownProcess) {
    return (await launchRun(session, invocation, Math.max(0, deadlineMs - performance.now()))).id;
  }
  const id = newId("run");
  const showProgress = (): void => {
    const lastLine = logTail(session.workspace.root, id).split("\n").at(-1);
    session.progress(`Running ${check.name}: ${lastLine || check.command}`);
  };
  const ticker = setInterval(showProgress, PROGRESS_EVERY_MS);
  await performRun(session, invocation, { id, streams: "captured" }).finally(() => clearInterval(ticker));
  return id;
}
