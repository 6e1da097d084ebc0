import type { RecordKind } from "../../core/record_kind.ts";
import { type RecordedRun, runHistory } from "./run_history.ts";
import { commandLine, statusOf } from "./run_record.ts";

export const runKind: RecordKind<RecordedRun[], "run.recorded"> = {
  ...runHistory,
  idPrefix: "run",
  scope: "tree",
  expendable: async (removed, session) => (await import("../explain/uncited_runs.ts")).uncitedRuns(removed, session),
  describe: ({ data: run }) => `${run.id} ${statusOf(run)}: ${commandLine(run.command)}`,
};
