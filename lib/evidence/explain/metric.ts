import { METRIC_RUNS_MAX } from "../../base/limits.ts";
import { type Citation, showAddress } from "../claims/claim_record.ts";
import { addressIn } from "../claims/written_value.ts";
import type { Evidence } from "../evidence.ts";
import { showCommand } from "../execute/invocation.ts";
import { ownValue } from "../results/own_value.ts";
import { outputOf, type RunRecord, succeeded } from "../runs/run_record.ts";
import { sameOutputIn } from "../runs/same_output.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import type { Status } from "../verdicts/verdict.ts";

export interface MetricPoint {
  run: string;
  time: string;
  value: number;
  status: Status;
  command: string;
}

/** The runs that may hold the value: those that wrote the file, and those of the same script. */
function candidates({ runs, history }: Evidence, { run, path }: Citation): RunRecord[] {
  const script = ({ folder, command }: RunRecord): string => JSON.stringify([folder, command.slice(0, 2)]);
  const cited = history.get(run);
  const isOfScript = (other: RunRecord): boolean => cited !== undefined && script(other) === script(cited);
  const mayHold = (other: RunRecord): boolean => {
    if (path === undefined) return isOfScript(other);
    const ownPath = isOfScript(other) ? sameOutputIn(other, cited!, path) : path;
    return outputOf(other, ownPath) !== undefined;
  };
  return runs.filter((other) => (succeeded(other) || other === cited) && mayHold(other)).slice(-METRIC_RUNS_MAX);
}

/** The number at one address, in each run that wrote it there itself, oldest first. */
export async function metricAcrossRuns(evidence: Evidence, address: Citation): Promise<MetricPoint[]> {
  // The ledger has the cited values even in a clone that has no copies of the files.
  const cited = new Map(
    evidence.claims.flatMap((claim) => claim.evidence)
      .filter((citation) => showAddress(citation) === showAddress(address))
      .map(({ run, value }) => [run, value]),
  );
  const values = new Map<RunRecord, number>();
  for (const run of candidates(evidence, address)) {
    const place = addressIn(run, evidence.history.get(address.run) ?? run, address);
    const value = cited.get(run.id) ?? await ifReadable(() => ownValue(evidence, run, place));
    if (typeof value === "number") values.set(run, value);
  }
  const verdicts = await evidence.verdicts([...values.keys()].map(({ id }) => id));
  return Array.from(values, ([run, value]) => {
    const command = showCommand(evidence.session.workspace.root, run);
    return { run: run.id, time: run.startedAt, value, status: verdicts.get(run.id)!.status, command };
  });
}
