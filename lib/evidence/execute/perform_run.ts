import { join, normalize } from "pathe";
import { isoTime } from "../../base/clock.ts";
import { CockpitError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { leavesRoot } from "../../base/paths.ts";
import type { Session } from "../../core/session.ts";
import { isFolder, type Workspace } from "../../core/workspace.ts";
import { currentCommit } from "../../git/refs.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { confined } from "../../store/files.ts";
import { compareWithClaims } from "../claims/compare_repeats.ts";
import { CloneKeys, ensureCloneKey } from "../inputs/clone_key.ts";
import { presentOf, topOf } from "../inputs/present.ts";
import type { TreePlan } from "../inputs/trees.ts";
import type { Launch, Observed } from "../observe/observer.ts";
import { observedLaunch } from "../observe/observers.ts";
import { canTrace } from "../observe/strace.ts";
import { pruneRunFiles } from "../prune_run_files.ts";
import { holdSource } from "../record/hold_source.ts";
import { recordRun } from "../record/record_run.ts";
import { dropOldBytecode, statFile, takeSnapshot } from "../record/snapshot.ts";
import { withoutEmpty } from "../record/without_empty.ts";
import { RUN_RECORDED, runHistory } from "../runs/run_history.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { planDependencies } from "./dependencies.ts";
import { execute, type Streams } from "./execute.ts";
import { type Invocation, keepInvocation } from "./invocation.ts";
import {
  announceRun,
  holdRun,
  isCancelRequested,
  liveFolder,
  liveRuns,
  observedRun,
  startOnDiskMs,
} from "./live_runs.ts";
import { ReadWatch, unobservedOutputs } from "./read_watch.ts";
import { recordInterrupted } from "./record_interrupted.ts";
import { redirections } from "./redirections.ts";
import { remakeEnvironment } from "./remake.ts";
import { RunLog } from "./run_log.ts";
import { maskSecrets } from "./secrets.ts";
import { variablesInEnvFiles } from "./secrets/values.ts";
import { withSettings, withVariablesRead } from "./settings.ts";
import { hooksWillSeeAll } from "./skip_trace.ts";
import { conflictsWithTrace } from "./trace_conflicts.ts";

type Options = { id?: string; streams?: Streams };

/** Runs a command under observation, and records it however it ends. Only the command line shares its streams. */
export async function performRun(session: Session, invocation: Invocation, options: Options = {}): Promise<RunRecord> {
  const { workspace, actor } = session;
  const { id = newId("run"), streams = defaultStreams(session) } = options;
  const deps = await admitRun(session, invocation);
  await recordInterrupted(session);
  const folder = liveFolder(workspace, id);
  using hold = await holdRun(workspace, id);
  const startedMs = startOnDiskMs(workspace, id);
  const stopwatchMs = performance.now();
  await ensureCloneKey(workspace);
  const head = workspace.git && currentCommit(workspace.git);
  session.refresh();
  const earlier = [...session.fold(runHistory)];
  const earlierOutputs = new Set(earlier.flatMap((run) => Object.keys(run.outputs ?? {})));
  const startedAt = isoTime(session.nowMs());
  const before = takeSnapshot(workspace.root, topOf(workspace), earlierOutputs);
  dropOldBytecode(workspace.root, before);
  const commit = await head;
  const envFiles = await variablesInEnvFiles(workspace.root, before);
  const draft = await draftOf(invocation, envFiles, { id, startedAt, ...commit && { commit } });
  const skippedTrace = hooksWillSeeAll(workspace, { draft, env: invocation.env, before }, earlier);
  const avoidsTrace = invocation.noTrace || skippedTrace || conflictsWithTrace(workspace.root, draft, earlier, before);
  const traced = !avoidsTrace && await canTrace(`${folder}/probe.log`);
  using readWatch = new ReadWatch();
  // To a run beside this one, a new access time would look like an edit of its input.
  if (!traced && !liveRuns(workspace).some(({ alive }) => alive)) {
    await readWatch.start(workspace.root, unobservedOutputs(draft, earlier, before), before);
  }
  using log = new RunLog(workspace.root, id);
  announceRun(workspace, { draft, actor: actor.name, traced }, [...before.stats.keys()]);

  const { stdin } = invocation;
  const running = execute({
    ...launchOf(invocation, observedRun(workspace, { id, ...invocation, traced })),
    streams,
    onTerminal: invocation.onTerminal,
    input: stdin ? Deno.openSync(confined(join(workspace.root, stdin), "read")).readable : undefined,
    log,
    timeoutSeconds: invocation.timeoutSeconds,
    isCancelled: () => session.signal.aborted || isCancelRequested(workspace, id),
  });
  using _holding = holdSource(workspace.root, before);
  const ours = streams === "none" || streams === "captured" ? { written: [] } : redirections(before);
  // A rerun's own input is its caller's answer to the prompt, and no part of the command.
  const shell = invocation.rerunOf ? { stdin, written: ours.written } : ours;
  const outcome = await running;
  const ended = await recordRun(session, {
    draft,
    traced,
    invocation,
    before,
    deps,
    shell,
    outcome,
    startedMs,
    endedMs: startedMs + Math.round(performance.now() - stopwatchMs),
    endedBefore: new Set(earlier.map((run) => run.id)),
    unread: readWatch.unread(),
    skippedTrace,
  });
  const record = keepSettings(workspace, ended, invocation);
  await session.write((transaction) => transaction.record(RUN_RECORDED, record), { admit: false });
  hold.recorded();
  await compareWithClaims(session, record);
  // Ids are random, so this is one run in 32.
  if (id.endsWith("0")) pruneRunFiles(session);
  return record;
}

function defaultStreams({ frontEnd, caller }: Session): Streams {
  if (!frontEnd.ownProcess) return "none";
  // Standard output is for the JSON reply alone.
  return caller.json ? "stderr" : "shared";
}

/** The words, folder and whole environment with which the command is started. */
function launchOf(invocation: Invocation, observed: Observed): Launch & { cwd: string } {
  const { cwd } = observed;
  const env = { ...Deno.env.toObject(), ...invocation.env };
  for (const name of invocation.unset ?? []) delete env[name];
  const remake = remakeEnvironment(invocation.remake ?? [], observed, env);
  return { ...observedLaunch(observed, { ...env, PWD: cwd, ...remake }), cwd };
}

/** Keeps in this clone what a rerun needs, and gives the record with the names and the hash of its settings. */
function keepSettings(workspace: Workspace, run: RunRecord, invocation: Invocation): RunRecord {
  const repeatable = withVariablesRead(invocation, run);
  const record = withSettings(run, repeatable, new CloneKeys(workspace));
  keepInvocation(workspace.root, record.id, repeatable);
  return record;
}

/** Refuses a run that cannot work before anything starts. Gives its declared inputs. */
export async function admitRun(session: Session, { folder, deps = [], stdin }: Invocation): Promise<TreePlan[]> {
  await session.admit();
  const { root } = session.workspace;
  if (isAbsolute(folder) || leavesRoot(normalize(folder)) || !isFolder(join(root, folder))) {
    throw new CockpitError(
      "not_found",
      `"${folder}" is not a folder of the repository`,
      "Name a folder below its root",
    );
  }
  if (stdin && !statFile(root, stdin)) {
    throw new CockpitError("not_found", `The command's input, "${stdin}", is gone`, "Restore it, or record a new run");
  }
  return await planDependencies(deps, await presentOf(session.workspace, session.progress));
}

async function draftOf(
  invocation: Invocation,
  envFiles: Record<string, string>[],
  facts: Pick<RunRecord, "id" | "startedAt" | "commit">,
): Promise<RunRecord> {
  const { folder, deps, env = {}, timeoutSeconds, trace, noTrace, rerunOf } = invocation;
  const command = await maskSecrets(invocation.command, Deno.env.toObject(), env, ...envFiles);
  const masked = command.some((word, at) => word !== invocation.command[at]) || undefined;
  const tracing = { trace: trace || undefined, noTrace: noTrace || undefined };
  const options = withoutEmpty({ deps, env: Object.keys(env), timeoutSeconds, ...tracing });
  const unfinished = { durationMs: 0, ending: "interrupted", exit: null } as const;
  return { ...withoutEmpty({ ...facts, command, masked, folder, ...unfinished, rerunOf, options }), observers: [] };
}
