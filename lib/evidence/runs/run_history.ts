import type { Projection } from "../../store/ledger/ledger.ts";
import type { RunRecord } from "./run_record.ts";
import { loadRuns, type RunSnapshot, storeRuns } from "./run_snapshot.ts";

export const RUN_RECORDED = "run.recorded";

export type RecordedRun = RunRecord & { actor: string; recordedAt: string };

declare module "../../store/ledger/event.ts" {
  interface EventData {
    "run.recorded": RunRecord;
  }
}

/** Every run, in the order they ended. */
export const runHistory: Projection<RecordedRun[], "run.recorded"> = {
  name: "runs",
  version: 3,
  types: [RUN_RECORDED],
  initial: () => [],
  apply(runs, { data, actor, time }): void {
    runs.push(withPlainKeys({ ...data, actor, recordedAt: time }));
  },
  snapshot: {
    store: storeRuns,
    load(stored: RunSnapshot<RecordedRun>) {
      for (const [run] of stored.runs) withPlainKeys(run);
      return loadRuns(stored);
    },
  },
};

/** JSON gives objects that inherit `constructor`, `toString` and the like, which are names that a file can have. */
function withPlainKeys(run: RecordedRun): RecordedRun {
  const { code, idle, files, outputs, outputFolders, disputed } = run;
  for (const map of [code, idle, files, outputs, outputFolders, disputed]) if (map) Object.setPrototypeOf(map, null);
  return run;
}
