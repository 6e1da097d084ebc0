// The verdicts on a sweep's runs. Most of them used exactly the same code and data, which need one look only.

import type { Evidence } from "../evidence.ts";
import type { RunRecord } from "../runs/run_record.ts";
import type { Status } from "../verdicts/verdict.ts";

/** Equal for runs that rest on the same things. Undefined where a verdict also depends on what else ran, or when. */
function inputsKey(run: RunRecord): string | undefined {
  const readsOwnOutput = Object.keys(run.files ?? {}).some((path) => run.outputs?.[path]);
  if (run.trees || run.upstream || run.outside || run.changedDuring || readsOwnOutput || !run.toolchain?.programs) {
    return;
  }
  // The words of a command may name a definition, which then counts. Its numbers cannot.
  const command = run.command.map((word, index) => index === 0 ? word : word.replace(/(?<!\w)\d[\d.]*(?!\w)/g, ""));
  const blanked = {
    id: 0,
    startedAt: 0,
    recordedAt: 0,
    durationMs: 0,
    outputs: 0,
    stdout: 0,
    stderr: 0,
    settingsHash: 0,
  };
  return JSON.stringify({ ...run, ...blanked, command });
}

export async function statusesOf(evidence: Evidence, runs: RunRecord[]): Promise<Map<RunRecord, Status>> {
  const alike = [...Map.groupBy(runs, (run) => inputsKey(run) ?? run.id).values()];
  const samples = await evidence.verdicts(alike.map(([first]) => first!.id));
  // A failed repeat affects the verdict on one run only, so such a run cannot share a verdict.
  const followsSample = (run: RunRecord, sample: RunRecord): boolean =>
    evidence.repeats.failedAfter(run).length + evidence.repeats.failedAfter(sample).length === 0;
  const judgedAs = alike.flatMap((group) =>
    group.map((run) => ({ run, as: followsSample(run, group[0]!) ? group[0]! : run }))
  );
  const others = await evidence.verdicts(judgedAs.map(({ as }) => as.id).filter((id) => !samples.has(id)));
  return new Map(judgedAs.map(({ run, as }) => [run, (samples.get(as.id) ?? others.get(as.id)!).status]));
}
