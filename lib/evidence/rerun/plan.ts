import type { Claim } from "../claims/claim_record.ts";
import type { Evidence } from "../evidence.ts";
import { invocationKey } from "../runs/invocation_key.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { editedCitation } from "../verdicts/edited_citation.ts";

/** One command to run again, and the recorded runs that it replaces. */
export interface Step {
  runs: RunRecord[];
  /** Its output was changed or lost, or a repeat of it failed, so it must run even though its inputs are unchanged. */
  forced: boolean;
  /** The steps whose outputs it reads. */
  after: Set<Step>;
  /** It is to be reproduced, so no recorded run can be reused for it. */
  afresh: boolean;
}

/** The runs to repeat so that these hold again, each with whether it is forced. */
async function runsToRepeat(evidence: Evidence, claims: Claim[], runIds: string[]): Promise<Map<string, boolean>> {
  const { history, runJudge, files } = evidence;
  const repeated = new Map<string, boolean>();
  const visited = new Set(runIds);
  for (const run of runIds) {
    if (await evidence.claimJudge.failure({ run })) repeated.set(run, true);
  }
  for (const citation of claims.flatMap((claim) => claim.evidence)) {
    const mustRun = await editedCitation(citation, evidence) ?? await evidence.claimJudge.failure(citation);
    if (mustRun) repeated.set(citation.run, true);
    if ((await evidence.claimJudge.runReasons(citation)).length > 0) visited.add(citation.run);
  }
  for (const id of visited) {
    const run = history.get(id);
    if (!run) continue;
    const { status, reasons } = await runJudge.verdict(id);
    const mustRun = status === "stale" || reasons.some(({ needsRerun }) => needsRerun);
    if (mustRun && !repeated.has(id)) repeated.set(id, false);
    for (const link of run.upstream ?? []) {
      if ((await runJudge.upstreamReasons(run, link)).length > 0) visited.add(link.run);
      if (link.assumed && !link.built) continue;
      for (const path of link.paths) {
        const isLost = history.get(link.run)?.outputs?.[path] && await files.hashNow(path) === undefined;
        if (!isLost || run.removed?.includes(path)) continue;
        repeated.set(link.run, true);
        visited.add(link.run);
      }
    }
  }
  return repeated;
}

function citedRuns(claims: Claim[]): string[] {
  return claims.flatMap(({ evidence }) => evidence.map(({ run }) => run));
}

/** The steps in dependency order. With `afresh`, those that are still valid too. */
export async function planSteps(
  evidence: Evidence,
  claims: Claim[],
  runIds: string[],
  afresh = false,
): Promise<Step[]> {
  const { history } = evidence;
  const repeated = afresh
    ? new Map(history.withUpstream([...runIds, ...citedRuns(claims)]).map(({ id }) => [id, true]))
    : await runsToRepeat(evidence, claims, runIds);
  const steps = new Map<string, Step>();
  const stepOf = new Map<string, Step>();
  for (const run of history.withUpstream(repeated.keys()).filter(({ id }) => repeated.has(id))) {
    const invocation = invocationKey(history, run);
    const links = (run.upstream ?? []).filter((link) => stepOf.has(link.run));
    // A command that reads what it wrote last time, such as a cache, is still one step.
    const isItself = (step: Step): boolean => invocationKey(history, step.runs[0]!) === invocation;
    const after = links.map((link) => stepOf.get(link.run)!);
    // In a sweep, one command runs once for each setting of the step before it.
    const feeders = links.filter((link) => !link.assumed).map((link) => stepOf.get(link.run)!.runs[0]!.id);
    const key = JSON.stringify([invocation, [...new Set(feeders)].sort()]);
    const step = after.find(isItself) ?? steps.get(key) ?? { runs: [], forced: false, after: new Set(after), afresh };
    if (step.runs.length === 0) steps.set(key, step);
    step.runs.push(run);
    step.forced ||= repeated.get(run.id)!;
    stepOf.set(run.id, step);
  }
  return [...steps.values()];
}
