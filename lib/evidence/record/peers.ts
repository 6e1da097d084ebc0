import { normalize } from "pathe";
import type { Session } from "../../core/session.ts";
import { withoutHome } from "../../platform/user.ts";
import { recordedHere } from "../execute/invocation.ts";
import { liveFolder, liveRuns } from "../execute/live_runs.ts";
import type { Observation } from "../observe/observation.ts";
import { runHistory } from "../runs/run_history.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { hasOutput } from "./author.ts";
import type { Peers } from "./finished_run.ts";
import { observeSoFar } from "./observe_so_far.ts";
import type { Snapshot } from "./snapshot.ts";

/** What the runs that overlapped this one wrote: from the logs of those still running, and the records of the rest. */
export async function peersOf(
  session: Session,
  { draft: own, before, endedBefore }: { draft: RunRecord; before: Snapshot; endedBefore: Set<string> },
): Promise<Peers> {
  const { workspace } = session;
  const running: { id: string; observation: Observation }[] = [];
  for (const run of liveRuns(workspace)) {
    const { draft, alive } = run;
    if (draft.id === own.id || !alive || liveFolder(workspace, draft.id) === outerRunFolder()) continue;
    const observation = await observeSoFar(workspace, run, before);
    if (observation) running.push({ id: draft.id, observation });
  }
  // After the live ones, so that a run that ends in between is seen at least once.
  session.refresh();
  // Not by their times, which came from a clock that may have been wrong.
  const ended = session.fold(runHistory).filter(({ id }) => !endedBefore.has(id) && recordedHere(workspace.root, id));
  const endedWrote = (path: string): boolean =>
    ended.some((run) => hasOutput(run, path) || run.outsideOutputs?.[withoutHome(path)]);
  const runningWriterOf = (path: string): string | undefined =>
    running.find(({ observation }) => observation.wrote(path))?.id;
  return {
    runningWriterOf,
    wrote: (path) => runningWriterOf(path) !== undefined || endedWrote(path),
    disputes: (path) => ended.some((run) => run.disputed?.[path] !== undefined),
    mayWriteUnseen: running.some(({ observation }) => observation.mayWriteUnseen) ||
      ended.some((run) => run.observers.includes("tree")),
  };
}

/** The folder of the run that started this one, if any. It sees the same writes, so it is not counted as a peer. */
function outerRunFolder(): string {
  return normalize(Deno.env.get("COCKPIT_RUN_LOG") ?? "").replace(/\/hooks\.log$/, "");
}
