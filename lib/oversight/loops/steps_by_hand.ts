// Tells tuning from a sweep. A sweep's runs are all chosen beforehand; a tuner looks at one run before starting the next.

import { LOOK_MS_MIN, STREAK_RUNS_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { claimLog } from "../../evidence/claims/claim_log.ts";
import type { RecordedRun } from "../../evidence/runs/run_history.ts";

const LOOKS_KEPT_MAX = 200;
const LOOKS_VERSION = 1;

/** An actor was shown the results of a run. */
type Look = { actor: string; timeMs: number };

function keptLooks({ workspace }: Session): Look[] {
  return workspace.cache.read<Look[]>("looks", LOOKS_VERSION) ?? [];
}

/** Remembers, in this worktree alone, that the caller has just had the results of a run shown. */
export function noteLook(session: Session): void {
  const { operation, input } = session.call;
  const showsRun = ["show", "why"].includes(operation) && String(input.id).startsWith("run-");
  if (!showsRun && !["compare", "metric"].includes(operation)) return;
  const looks = [...keptLooks(session), { actor: session.actor.name, timeMs: session.nowMs() }];
  session.workspace.cache.write("looks", LOOKS_VERSION, looks.slice(-LOOKS_KEPT_MAX));
}

/** The latest of one actor's runs, for as long as each was started after a look at the one before. Oldest first. */
export function stepsByHand(session: Session, runs: RecordedRun[]): RecordedRun[] {
  const claims = Object.values(session.fold(claimLog).claims);
  const looks = keptLooks(session);

  function followsLook(run: RecordedRun, previous: RecordedRun): boolean {
    const startMs = Date.parse(run.startedAt);
    if (run.rerunOf) return false;
    const endMs = Date.parse(previous.recordedAt);
    if (startMs - endMs >= LOOK_MS_MIN) return true;
    if (looks.some(({ actor, timeMs }) => actor === run.actor && endMs <= timeMs && timeMs <= startMs)) return true;
    return claims.some(({ time, evidence }) =>
      Date.parse(time) <= startMs && evidence.some((citation) => citation.run === previous.id)
    );
  }

  let start = runs.length - 1;
  while (start > 0 && runs.length - start < STREAK_RUNS_MAX && followsLook(runs[start]!, runs[start - 1]!)) start--;
  return runs.slice(start);
}
