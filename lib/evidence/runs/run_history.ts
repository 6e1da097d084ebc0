import type { Projection } from "../../store/ledger/ledger.ts";
import type { RunRecord } from "./run_record.ts";

export const RUN_RECORDED = "run.recorded";

export type RecordedRun = RunRecord & { actor: string };

declare module "../../store/ledger/event.ts" {
  interface EventData {
    "run.recorded": RunRecord;
  }
}

/** Every run, in the order they ended. */
export const runHistory: Projection<RecordedRun[], "run.recorded"> = {
  name: "runs",
  version: 1,
  types: [RUN_RECORDED],
  initial: () => [],
  apply: (runs, { data, actor }) => void runs.push({ ...data, actor }),
};
