import { join, normalize } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import { isFolder } from "../../core/workspace.ts";
import { currentCommit } from "../../git/repository.ts";
import { hookEnvironment } from "../observe/hooks.ts";
import { Places } from "../observe/places.ts";
import { readObservation } from "../observe/read_observation.ts";
import { canTrace, straceWords } from "../observe/strace.ts";
import { keepCopy, pruneCopies, removeIfPresent } from "./copies.ts";
import { planDependencies } from "./dependencies.ts";
import { execute, type Outcome, type Streams } from "./execute.ts";
import { addImpliedReads, addOutsideWithinReach } from "./implied_reads.ts";
import { type Invocation, keepInvocation } from "./invocation.ts";
import { announceRun, holdRun, isCancelRequested, liveFolder, recordInterrupted } from "./live_runs.ts";
import { presentOf } from "./present.ts";
import { recordEffects } from "./record_effects.ts";
import { RUN_RECORDED, runHistory } from "./run_history.ts";
import { dropOldLogs, RunLog } from "./run_log.ts";
import type { RunRecord } from "./run_record.ts";
import { maskSecrets } from "./secrets.ts";
import { dropOldBytecode, type Snapshot, takeSnapshot } from "./snapshot.ts";
import { gitFactsOf, peersOf, redirections } from "./surroundings.ts";
import type { TreePlan } from "./trees.ts";

type Options = { id?: string; streams?: Streams };

/** A run that is about to start, or has. */
type Run = {
  session: Session;
  invocation: Invocation;
  draft: RunRecord;
  before: Snapshot;
  deps: TreePlan[];
  traced: boolean;
  streams: Streams;
};

/** Runs a command under observation, and records it however it ends. Only the command line shares its streams. */
export async function performRun(session: Session, invocation: Invocation, options: Options = {}): Promise<RunRecord> {
  const { workspace, actor, caller } = session;
  const { id = newId("run"), streams = actor.via !== "cli" ? "none" : caller.json ? "stderr" : "shared" } = options;
  const deps = await admitRun(session, invocation);
  await recordInterrupted(session);
  const folder = liveFolder(workspace, id);
  using _alive = await holdRun(workspace, id);
  const probes = Promise.all([
    !invocation.noTrace && canTrace(`${folder}/probe.log`),
    workspace.git && currentCommit(workspace.git),
  ]);
  const earlierOutputs = new Set(session.fold(runHistory).flatMap((run) => Object.keys(run.outputs ?? {})));
  const startedAt = new Date().toISOString();
  const before = takeSnapshot(workspace.root, earlierOutputs);
  dropOldBytecode(workspace.root, before);
  const [traced, commit] = await probes;
  const draft = draftOf(invocation, { id, startedAt, ...commit && { commit } });
  using log = new RunLog(workspace.root, id);
  announceRun(workspace, { draft, actor: actor.name, traced });

  const env = { ...Deno.env.toObject(), ...invocation.env };
  const cwd = join(workspace.root, invocation.folder);
  const outcome = execute({
    words: [...traced ? straceWords(`${folder}/strace.log`) : [], ...invocation.command],
    env: { ...invocation.env, PWD: cwd, ...hookEnvironment({ root: workspace.root, folder, traced }, env) },
    ...{ cwd, streams, log, timeoutSeconds: invocation.timeoutSeconds },
    isCancelled: () => session.signal.aborted || isCancelRequested(workspace, id),
  });
  const record = await recordOf({ session, invocation, draft, before, deps, traced, streams }, outcome);
  keepInvocation(workspace.root, record, invocation);
  await session.write((transaction) => transaction.record(RUN_RECORDED, record), { admit: false });
  removeIfPresent(folder);
  // Ids are random, so this is one run in 32.
  if (id.endsWith("0")) {
    pruneCopies(workspace.root);
    dropOldLogs(workspace.root, session.fold(runHistory).map((run) => run.id));
  }
  return record;
}

/** Refuses a run that cannot work before anything starts. Gives its declared inputs. */
export async function admitRun(session: Session, { folder, deps = [] }: Invocation): Promise<TreePlan[]> {
  await session.admit();
  const { root } = session.workspace;
  if (/^(\.\.(\/|$)|\/)/.test(normalize(folder)) || !isFolder(join(root, folder))) {
    throw new CockpitError(
      "not_found",
      `"${folder}" is not a folder of the repository`,
      "Name a folder below its root",
    );
  }
  return await planDependencies(deps, await presentOf(session.workspace));
}

function draftOf(invocation: Invocation, facts: Pick<RunRecord, "id" | "startedAt" | "commit">): RunRecord {
  const { folder, deps, env = {}, timeoutSeconds, noTrace, rerunOf } = invocation;
  const command = maskSecrets(invocation.command, { ...Deno.env.toObject(), ...env });
  const masked = command.some((word, at) => word !== invocation.command[at]) || undefined;
  const options = withoutEmpty({ deps, env: Object.keys(env), timeoutSeconds, noTrace: noTrace || undefined });
  const unfinished = { durationMs: 0, ending: "interrupted", exit: null } as const;
  return { ...withoutEmpty({ ...facts, command, masked, folder, ...unfinished, rerunOf, options }), observers: [] };
}

async function recordOf(run: Run, ending: Promise<Outcome>): Promise<RunRecord> {
  const { session, session: { workspace }, invocation, draft, before, traced } = run;
  const { root } = workspace;
  const shell = run.streams === "none" ? { read: [], written: [], piped: false } : await redirections(before);
  const { stdout, ...outcome } = await ending;
  // Counted from the snapshot, which is when this run began to overlap others.
  const durationMs = Date.now() - Date.parse(draft.startedAt);
  const [git, present] = [gitFactsOf(workspace), await presentOf(workspace)];
  const cwd = join(root, invocation.folder);
  const observed = { folder: liveFolder(workspace, draft.id), command: invocation.command, cwd, traced };
  const places = new Places(root, before, present.granted);
  const observation = await readObservation(observed, places);
  if (!observation) return { ...draft, ...outcome, exit: outcome.exit === 1 ? 127 : outcome.exit };
  for (const path of shell.read) observation.read(`${root}/${path}`);
  addImpliedReads(observation, { pipedInput: shell.piped });
  addOutsideWithinReach(observation, before, invocation.command, cwd);
  const peers = await peersOf(session, draft, before);
  const effects = await recordEffects(
    {
      ...{ invocation, before, observation, present, peers, command: draft.command, redirected: shell.written },
      ...{ startedMs: Date.parse(draft.startedAt), earlier: session.fold(runHistory), printed: stdout?.bytes !== 0 },
    },
    await git,
    run.deps,
  );
  present.cache.save();
  const hash = stdout && await keepCopy(root, await stdout.content());
  const printed = stdout && { stdout: { hash: hash!, bytes: stdout.bytes, ...stdout.cut && { cut: true as const } } };
  return { ...draft, ...outcome, durationMs, ...withoutEmpty(effects), ...printed };
}

function withoutEmpty<T extends object>(fields: T): T {
  const isEmpty = (value: unknown) => value === undefined || value instanceof Object && Object.keys(value).length === 0;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as T;
}
