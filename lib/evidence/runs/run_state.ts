import { matchId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import { LIVE_RUNS } from "../execute/live_runs.ts";
import { logTail } from "../execute/run_log.ts";
import { type RecordedRun, runHistory } from "./run_history.ts";
import { type RunStatus, statusOf } from "./run_record.ts";
import { type RunSummary, summarize } from "./run_summary.ts";

export type KnownRun = Omit<RecordedRun, "recordedAt"> & { status: RunStatus };

/** Every run, oldest first, with those in progress and those killed but not yet recorded at the end. */
export function knownRuns(session: Session): KnownRun[] {
  const live = session.fact(LIVE_RUNS);
  // After the live ones, so that a run that ends in between is seen at least once.
  session.refresh();
  const recorded = session.fold(runHistory);
  const unrecorded = live.filter(({ draft }) => !recorded.findLast(({ id }) => id === draft.id));
  return [
    ...recorded.map((run) => ({ ...run, status: statusOf(run) })),
    ...unrecorded.map(({ draft, actor, alive }): KnownRun => {
      const durationMs = alive ? session.nowMs() - Date.parse(draft.startedAt) : 0;
      return { ...draft, actor, durationMs, status: alive ? "running" : "interrupted" };
    }),
  ];
}

/** The present state of the run with this id or unique prefix, with the end of its output. */
export function runState(session: Session, typed: string): RunSummary | undefined {
  const run = matchId(knownRuns(session), typed);
  const { root } = session.workspace;
  return run && summarize(root, run, { status: run.status, output: logTail(root, run.id) });
}
