import type { Session } from "../../core/session.ts";
import { eventsOfType, type LedgerEvent } from "../../store/ledger/event.ts";
import { claimLog } from "../claims/claim_log.ts";
import { RUN_RECORDED, runHistory } from "../runs/run_history.ts";
import { RunIndex } from "../verdicts/run_index.ts";
import { recordsDiffer } from "../verdicts/same_inputs.ts";
import { dependentsOf } from "./dependents.ts";

/** The runs among the removed events that no record depends on, whether that record remains or was removed too. */
export async function uncitedRuns(removed: readonly LedgerEvent[], session: Session): Promise<LedgerEvent[]> {
  const runEvents = eventsOfType(removed, [RUN_RECORDED]);
  if (runEvents.length === 0) return [];
  const claims = Object.values(session.fold(claimLog).claims);
  const otherRemoved = JSON.stringify(removed.filter(({ type }) => type !== RUN_RECORDED));
  const cited = [
    ...claims.flatMap(({ evidence }) => evidence.map(({ run }) => run)),
    ...(await dependentsOf(session)).flatMap(({ rests_on }) => rests_on),
    ...runEvents.map(({ data }) => data.id).filter((id) => otherRemoved.includes(id)),
  ];
  const history = new RunIndex([...session.fold(runHistory), ...runEvents.map(({ data }) => data)]);
  const needed = new Set(history.withUpstream(cited));
  // A repeat on the same inputs may be what showed a claim to be wrong.
  return runEvents.filter(({ data: run }) =>
    !history.repeats(run).some((other) => needed.has(other) && !recordsDiffer(other, run))
  );
}
