import type { Projection } from "../../store/ledger/ledger.ts";
import type { RunRecord } from "./run_record.ts";

export const RUN_RECORDED = "run.recorded";

export type RecordedRun = RunRecord & { actor: string };

/** Every run, in the order they ended. */
export const runHistory: Projection<RecordedRun[]> = {
  name: "runs",
  version: 1,
  types: [RUN_RECORDED],
  initial: () => [],
  apply: (runs, { data, actor }) => void runs.push({ ...data as RunRecord, actor }),
};
