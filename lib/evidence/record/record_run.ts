import { asCockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import type { Outcome } from "../execute/execute.ts";
import { EXIT } from "../execute/exit_codes.ts";
import type { Invocation } from "../execute/invocation.ts";
import { observedRun, type Started } from "../execute/live_runs.ts";
import type { Redirections } from "../execute/redirections.ts";
import { logTail } from "../execute/run_log.ts";
import { hashMachineVariables } from "../execute/tool_variables.ts";
import { Ignored } from "../inputs/ignored.ts";
import { presentOf, topOf } from "../inputs/present.ts";
import type { TreePlan } from "../inputs/trees.ts";
import type { Observation } from "../observe/observation.ts";
import { readObservation } from "../observe/observers.ts";
import { Places } from "../observe/places.ts";
import { endedByItself } from "../runs/endings.ts";
import { runHistory } from "../runs/run_history.ts";
import { type RunRecord, succeeded } from "../runs/run_record.ts";
import type { FinishedRun, Peers } from "./finished_run.ts";
import { gitFactsOf } from "./git_facts.ts";
import { judgeHooksByTrace, judgeSkippedTrace } from "./hooks_alone.ts";
import { addImpliedReads } from "./implied_reads.ts";
import { addOutsideWithinReach } from "./outside_reach.ts";
import { peersOf } from "./peers.ts";
import { recordAllowedOutputs } from "./record_allowed.ts";
import { recordEffects } from "./record_effects.ts";
import { recordGitState } from "./record_git_state.ts";
import { recordPrinted } from "./record_printed.ts";
import { recordStdin } from "./record_stdin.ts";
import { addScriptVariables } from "./script_variables.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { withoutEmpty } from "./without_empty.ts";

/** A run whose command has ended, or whose cockpit was killed. */
export type Ended = Pick<Started, "draft" | "traced"> & {
  invocation: Invocation;
  before: Snapshot;
  /** The ids of the runs that had ended before this one started. */
  endedBefore: Set<string>;
  /** By the disk's clock. */
  startedMs: number;
  endedMs: number;
  deps: TreePlan[];
  shell: Redirections;
  unread: Set<string>;
  /** strace was left out because the command had not needed it. */
  skippedTrace?: boolean;
  /** Absent if nobody saw the end. */
  outcome?: Outcome;
};

/** The whole record of a run, from its observers' logs and the disk. The command has run, so there always is one. */
export async function recordRun(session: Session, ended: Ended): Promise<RunRecord> {
  const { printed: _printed, ...ending } = ended.outcome ?? { printed: undefined };
  const durationMs = ended.outcome ? ended.endedMs - ended.startedMs : 0;
  const record: RunRecord = { ...ended.draft, ...ending, durationMs };
  try {
    return await withEffects(record, session, ended);
  } catch (error) {
    // The cause may name a private path, so it goes to the caller and not into the ledger.
    console.error(`cockpit could not work out what ${record.id} used: ${asCockpitError(error).message}`);
    return { ...record, inputsUnknown: true };
  }
}

async function withEffects(outline: RunRecord, session: Session, ended: Ended): Promise<RunRecord> {
  const { workspace, workspace: { root } } = session;
  const { draft, traced, invocation, before, shell, outcome } = ended;
  const record = { ...outline };
  const [git, present] = await Promise.all([gitFactsOf(workspace), presentOf(workspace, session.progress)]);
  const observed = observedRun(workspace, { id: draft.id, ...invocation, traced });
  const env = { ...Deno.env.toObject(), ...invocation.env };
  const observe = (traced: boolean): Promise<Observation | undefined> =>
    readObservation({ ...observed, traced }, new Places({ ...observed, allowed: present.allowed, env }, before));
  const observation = await observe(traced);
  if (!observation) {
    // strace could not start the command. It says why, but always exits with 1.
    const exit = logTail(root, draft.id).includes("strace: exec:") ? EXIT.cannotExecute : EXIT.notFound;
    return { ...record, exit: record.exit === 1 ? exit : record.exit };
  }

  addImpliedReads(observation, before);
  if (traced) Object.assign(record, await judgeHooksByTrace(record, observation, before, () => observe(false)));
  else if (ended.skippedTrace) Object.assign(record, judgeSkippedTrace(record, observation));
  if (traced && observation.conflictsWithTrace && endedByItself(record) && !succeeded(record)) {
    record.failedUnderTrace = true;
  }
  Object.assign(record, recordStdin(record, shell, observation));
  const finished: FinishedRun = {
    invocation,
    command: draft.command,
    startedMs: ended.startedMs,
    endedMs: ended.endedMs,
    before,
    observation,
    present,
    git,
    ignored: new Ignored(git.ignored),
    peers: outcome ? await peersOf(session, ended) : peersAfterKill(observation),
    earlier: session.fold(runHistory),
    redirected: shell.written,
    unread: ended.unread,
  };
  const unsetVariables = addScriptVariables(finished);
  const scriptWithUnknownPath = await addOutsideWithinReach(finished);
  // Whoever has named data for it has said where such a path leads.
  const isPathUnseen = !traced && !ended.skippedTrace && present.allowed.length + ended.deps.length === 0;
  if (scriptWithUnknownPath && isPathUnseen && succeeded(record)) record.unseenPathIn = scriptWithUnknownPath;
  Object.assign(record, withoutEmpty(await recordEffects(finished, ended.deps)));
  const allowedOutputs = await recordAllowedOutputs(session, record, finished);
  const gitState = await recordGitState(record, finished);
  const machineVariables = hashMachineVariables(record, root, present.keys);
  Object.assign(record, withoutEmpty({ allowedOutputs, unsetVariables, machineVariables, gitState }));
  present.cache.save();
  if (!outcome?.printed) return record;
  return { ...record, ...await recordPrinted(outcome.printed, record, finished) };
}

/** Anyone may have changed files since cockpit was killed, so only what the run was seen to write is its own. */
function peersAfterKill(observation: Observation): Peers {
  return {
    wrote: (path) => !observation.wrote(path),
    disputes: () => false,
    mayWriteUnseen: false,
    runningWriterOf: () => undefined,
  };
}

/**
 * The record of a run whose cockpit was killed, so that a run that resumes from its checkpoint rests on its code.
 * Its snapshot is lost; the files that have not changed since it started are used instead.
 */
export function salvage(session: Session, { draft, traced }: Started): Promise<RunRecord> {
  const { workspace } = session;
  const before = takeSnapshot(workspace.root, topOf(workspace), new Set());
  const startedMs = Date.parse(draft.startedAt);
  for (const [path, { changedMs }] of before.stats) {
    if (changedMs > startedMs) before.stats.delete(path);
  }
  const invocation = { command: draft.command, folder: draft.folder };
  const unknown = { endedBefore: new Set<string>(), deps: [], shell: { written: [] }, unread: new Set<string>() };
  return recordRun(session, { draft, traced, invocation, before, startedMs, endedMs: session.nowMs(), ...unknown });
}
