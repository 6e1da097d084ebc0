import { join } from "pathe";
import type { Session } from "../../core/session.ts";
import { Places } from "../observe/places.ts";
import { readObservation } from "../observe/read_observation.ts";
import type { FinishedRun, Peers } from "./finished_run.ts";
import { keepCopy } from "../inputs/copies.ts";
import { EXIT, type Outcome } from "../execute/execute.ts";
import { addImpliedReads, addOutsideWithinReach, mayReadStdin } from "./implied_reads.ts";
import type { Invocation } from "../execute/invocation.ts";
import { liveFolder, type Started } from "../execute/live_runs.ts";
import { peersOf } from "./peers.ts";
import { presentOf } from "../inputs/present.ts";
import { recordEffects } from "./record_effects.ts";
import { runHistory } from "../runs/run_history.ts";
import { logTail } from "../execute/run_log.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { gitFactsOf, type Redirections } from "../execute/surroundings.ts";
import type { TreePlan } from "../inputs/trees.ts";

/** A run whose command has ended, or was lost sight of. */
export type Ended = Pick<Started, "draft" | "traced"> & {
  invocation: Invocation;
  before: Snapshot;
  deps: TreePlan[];
  shell: Redirections;
  /** Absent if nobody saw the end. */
  outcome?: Outcome;
};

/** The whole record of a run, from its observers' logs and the disk. */
export async function recordRun(session: Session, ended: Ended): Promise<RunRecord> {
  const { workspace, workspace: { root } } = session;
  const { draft, traced, invocation, invocation: { command }, before, shell } = ended;
  const { stdout, ...ending } = ended.outcome ?? { stdout: undefined };
  const startedMs = Date.parse(draft.startedAt);
  const record: RunRecord = { ...draft, ...ending, durationMs: ended.outcome ? Date.now() - startedMs : 0 };
  const [git, present] = await Promise.all([gitFactsOf(workspace), presentOf(workspace, session.progress)]);
  const cwd = join(root, invocation.folder);
  const observed = { folder: liveFolder(workspace, draft.id), command, cwd, traced };
  const observation = await readObservation(observed, new Places(root, before, present.granted));
  if (!observation) {
    // strace could not start the command. It says why, but always exits with 1.
    const exit = logTail(root, draft.id).includes("strace: exec:") ? EXIT.cannotExecute : EXIT.notFound;
    return { ...record, exit: record.exit === 1 ? exit : record.exit };
  }

  if (shell.stdin) {
    observation.read(`${root}/${shell.stdin}`);
    record.options = { ...draft.options, stdin: shell.stdin };
  } else if (shell.piped && mayReadStdin(observation, command)) {
    observation.blindSpots.add("its input was piped in from outside the run");
    record.piped = true;
  }
  addImpliedReads(observation, before);
  addOutsideWithinReach(observation, before, command, cwd);
  // Since a kill anyone may have changed files, so only what the run was seen to write is its own.
  const sinceKill: Peers = {
    wrote: (path) => !observation.wrote(path),
    disputes: () => false,
    mayWriteUnseen: false,
    goingWriterOf: () => undefined,
  };
  const finished: FinishedRun = {
    invocation,
    command: draft.command,
    startedMs,
    endedMs: startedMs + record.durationMs,
    before,
    observation,
    present,
    peers: ended.outcome ? await peersOf(session, draft, before) : sinceKill,
    earlier: session.fold(runHistory),
    redirected: shell.written,
  };
  Object.assign(record, withoutEmpty(await recordEffects(finished, git, ended.deps)));
  present.cache.save();
  if (!stdout) return record;
  const hash = await keepCopy(root, await stdout.content());
  return { ...record, stdout: { hash, bytes: stdout.bytes, ...stdout.cut && { cut: true } } };
}

/**
 * The record of a run whose cockpit was killed, so that a run that resumes from its checkpoint rests on its code.
 * Its snapshot is lost; the files that have not changed since it started stand in.
 */
export function salvage(session: Session, { draft, traced }: Started): Promise<RunRecord> {
  const before = takeSnapshot(session.workspace.root, new Set());
  for (const [path, { changedMs }] of before.stats) {
    if (changedMs > Date.parse(draft.startedAt)) before.stats.delete(path);
  }
  const invocation = { command: draft.command, folder: draft.folder };
  return recordRun(session, { draft, traced, invocation, before, deps: [], shell: { written: [] } });
}

export function withoutEmpty<T extends object>(fields: T): T {
  const isEmpty = (value: unknown) => value === undefined || value instanceof Object && Object.keys(value).length === 0;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as T;
}
