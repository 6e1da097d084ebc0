import { CockpitError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { POLL_MS } from "../../base/limits.ts";
import { sleep, within } from "../../base/wait.ts";
import type { Actor } from "../../core/actor.ts";
import { selfCommand } from "../../platform/self.ts";
import { Session } from "../../core/session.ts";
import { runState } from "../runs/run_state.ts";
import type { RunSummary } from "../runs/run_summary.ts";
import type { Invocation } from "./invocation.ts";
import { liveRuns, requestCancel } from "./live_runs.ts";
import { admitRun, performRun } from "./perform_run.ts";
import { recordInterrupted } from "./record_interrupted.ts";
import { logTail } from "./run_log.ts";

/** Sent over standard input, since arguments show in the process list. */
type RunRequest = { id: string; invocation: Invocation; actor: Actor };

const PROGRESS_EVERY_MS = 1000;

/** Starts a run in a process of its own, which outlives this one and records the result itself. */
export async function launchRun(session: Session, invocation: Invocation, waitMs: number): Promise<RunSummary> {
  const { workspace, actor, signal } = session;
  const deadline = performance.now() + waitMs;
  await admitRun(session, invocation);
  const request: RunRequest = { id: newId("run"), invocation, actor };
  const [program, ...args] = [...selfCommand(), "run-detached", "--json", "--repo", workspace.root];
  const stdio = { stdin: "piped", stdout: "piped", stderr: "null" } as const;
  const worker = new Deno.Command(program, { args, cwd: workspace.root, detached: true, ...stdio }).spawn();
  await new Blob([JSON.stringify(request)]).stream().pipeTo(worker.stdin).catch(() => {});
  let reply: string | undefined;
  const ended = worker.output().then(({ stdout }) => reply = new TextDecoder().decode(stdout));
  worker.unref();

  const hasStarted = (): boolean => liveRuns(workspace).some(({ draft }) => draft.id === request.id);
  while (reply === undefined && !hasStarted()) await within(POLL_MS, ended);
  let reportedMs = performance.now();
  while (reply === undefined && performance.now() < deadline && !signal.aborted) {
    await within(POLL_MS, ended);
    if (performance.now() - reportedMs < PROGRESS_EVERY_MS) continue;
    reportedMs = performance.now();
    const lastLine = logTail(workspace.root, request.id).split("\n").at(-1);
    session.progress(`${request.id}: ${lastLine || "running"}`);
  }
  if (session.caller.hasCancelled?.()) requestCancel(workspace, request.id);
  await recordInterrupted(session);
  const state = runState(session, request.id);
  if (state) return state;
  const {
    code = "unavailable",
    message = "The run's process ended before it could start the command",
    hint = "Retry",
  } = JSON.parse(reply || "{}").error ?? {};
  throw new CockpitError(code, message, hint);
}

/** The other end of `launchRun`. */
export async function runHandedOver(session: Session): Promise<void> {
  const { id, invocation, actor }: RunRequest = await new Response(Deno.stdin.readable).json();
  const asLauncher = new Session({ ...session.caller, actor }, { operation: "run", input: {} });
  await performRun(asLauncher, invocation, { id, streams: "none" });
}

/** Stops a run in progress, whichever process has it, and waits for its record. */
export async function cancelRun(session: Session, typed: string, waitMs: number): Promise<RunSummary> {
  const run = runState(session, typed);
  if (!run) throw new CockpitError("not_found", `Run not found with ID: "${typed}"`, "See `cockpit runs` for the ids");
  requestCancel(session.workspace, run.id);
  const isRunning = (): boolean => liveRuns(session.workspace).some(({ draft, alive }) => alive && draft.id === run.id);
  const deadline = performance.now() + waitMs;
  while (isRunning() && performance.now() < deadline) await sleep(POLL_MS);
  await recordInterrupted(session);
  return runState(session, run.id)!;
}
