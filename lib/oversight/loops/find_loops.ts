import { CIRCLE_IDLE_MS, CIRCLE_RUNS_MAX, CIRCLE_SETTINGS_MIN } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { scriptOf } from "../../evidence/results/script.ts";
import { runHistory } from "../../evidence/runs/run_history.ts";
import { succeeded } from "../../evidence/runs/run_record.ts";
import type { Loop } from "./loop.ts";
import { stepsByHand } from "./steps_by_hand.ts";

/** The loops that are still going on; at most one for each script. */
export async function findLoops(session: Session): Promise<Loop[]> {
  const nowMs = session.nowMs();
  const recent = session.fold(runHistory).slice(-CIRCLE_RUNS_MAX).filter(succeeded);
  const loops: Loop[] = [];
  for (const [script, ofScript] of Map.groupBy(recent, scriptOf)) {
    if (script === undefined) continue;
    for (const runs of Map.groupBy(ofScript, ({ actor }) => actor).values()) {
      const { startedAt, durationMs } = runs.at(-1)!;
      const isIdle = nowMs - Date.parse(startedAt) - durationMs > CIRCLE_IDLE_MS;
      if (isIdle || runs.length < CIRCLE_SETTINGS_MIN) continue;
      const steps = stepsByHand(session, runs);
      if (steps.length < CIRCLE_SETTINGS_MIN) continue;
      const { triedWithoutGain } = await import("./streak.ts");
      const tried = await triedWithoutGain(session, steps);
      if (!tried) continue;
      loops.push({ script, tried });
      break;
    }
  }
  return loops;
}
