import type { Session } from "../../core/session.ts";
import { RUN_RECORDED, runHistory } from "../runs/run_history.ts";
import { forgetRun, liveRuns } from "./live_runs.ts";

/** Puts each killed run into the ledger as interrupted. */
export async function recordInterrupted(session: Session): Promise<void> {
  const { workspace } = session;
  for (const killed of liveRuns(workspace).filter(({ alive }) => !alive)) {
    const { salvage } = await import("../record/record_run.ts");
    // That it was interrupted must be recorded even if its logs make no sense.
    const record = await salvage(session, killed).catch(() => killed.draft);
    await session.write((transaction) => {
      const isKnown = session.fold(runHistory).some(({ id }) => id === record.id);
      if (!isKnown) transaction.record(RUN_RECORDED, record, { actor: killed.actor });
      transaction.afterCommit(() => forgetRun(workspace, record.id));
    }, { admit: false });
  }
}
