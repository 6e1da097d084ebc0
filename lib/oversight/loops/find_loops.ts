import { CIRCLE_IDLE_MS, CIRCLE_RUNS_MAX, CIRCLE_SETTINGS_MIN, STREAK_RUNS_MAX } from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import { claimLog } from "../../evidence/claims/claim_log.ts";
import { type RecordedRun, runHistory } from "../../evidence/runs/run_history.ts";
import { succeeded } from "../../evidence/runs/run_record.ts";
import { publishedSettings } from "./published.ts";
import { scriptOf } from "./script.ts";
import { differOnlyInSettings, distinguishingSettings, identityOf } from "./settings.ts";

/** A script that is being tuned to no effect. */
export interface Loop {
  script: string;
  /** Oldest first, each with what set it apart and the numbers claimed from it. */
  tried: { run: string; actor: string; settings: string; values: Record<string, number> }[];
}

type Values = Map<string, Record<string, number>>;

const LOWER_IS_BETTER =
  /loss|error|perplexity|latency|duration|elapsed|cost|memory|regret|(?<![a-z])(err|ppl|r?mse|mae|[wc]er|fid|nll|bpb|time|ms|seconds|bytes|p\d\d)(?![a-z])/i;
const ATTEMPTS_SHOWN_MAX = 8;

/** The streaks that are still going on. */
export async function findLoops(session: Session): Promise<Loop[]> {
  const { root } = session.workspace;
  const nowMs = session.nowMs();
  const recent = session.fold(runHistory).slice(-CIRCLE_RUNS_MAX).filter(succeeded);
  const loops: Loop[] = [];
  let values: Values | undefined;
  for (const [script, runs] of Map.groupBy(recent, scriptOf)) {
    const { startedAt, durationMs } = runs.at(-1)!;
    const isIdle = nowMs - Date.parse(startedAt) - durationMs > CIRCLE_IDLE_MS;
    if (script === undefined || runs.length < CIRCLE_SETTINGS_MIN || isIdle) continue;
    values ??= claimedValues(session);
    const streak = sinceLastGain(await withSameCode(root, runs.slice(-STREAK_RUNS_MAX)), values);
    const settings = distinguishingSettings(root, streak);
    const combinations = new Set(settings.map((own) => [...new Set(own.map(identityOf))].sort().join()));
    if (combinations.size < CIRCLE_SETTINGS_MIN) continue;
    const published = await publishedSettings(session.workspace, streak, settings);
    const tried = streak.map(({ id, actor }, index) => ({
      run: id,
      actor,
      settings: clip(published[index]!.join(", "), 160) || "the defaults",
      values: values!.get(id) ?? {},
    }));
    loops.push({ script, tried });
  }
  return loops;
}

async function withSameCode(root: string, runs: RecordedRun[]): Promise<RecordedRun[]> {
  let start = runs.length - 1;
  while (start > 0 && await differOnlyInSettings(root, runs[start - 1]!, runs[start]!)) start--;
  return runs.slice(start);
}

/** The runs from the last one that beat every earlier value of some measure. */
function sinceLastGain(runs: RecordedRun[], values: Values): RecordedRun[] {
  const names = runs.map(({ id }) => Object.keys(values.get(id) ?? {}));
  // One value from each run, each under a key of its own, is one measure.
  const isOneMeasure = names.every(({ length }) => length <= 1) && new Set(names.flat()).size === names.flat().length;
  const best = new Map<string, number>();
  let start = 0;
  for (const [index, { id }] of runs.entries()) {
    for (const [name, value] of Object.entries(values.get(id) ?? {})) {
      const score = LOWER_IS_BETTER.test(name) ? -value : value;
      const measure = isOneMeasure ? "" : name;
      if (score > (best.get(measure) ?? Infinity)) start = index;
      best.set(measure, Math.max(score, best.get(measure) ?? score));
    }
  }
  return runs.slice(start);
}

/** The numbers claimed from each run, by measure. A replaced claim still tells what its run gave. */
function claimedValues(session: Session): Values {
  const values: Values = new Map();
  for (const { evidence } of Object.values(session.fold(claimLog).claims)) {
    for (const { run, key, match, value } of evidence) {
      // Runs that share a results file put the same measure under keys of their own, such as `lr01.accuracy`.
      const name = key?.split(".").at(-1) ?? match ?? "";
      const number = typeof value === "string" ? parseFloat(value) : value;
      if (typeof number === "number" && !isNaN(number)) values.set(run, { ...values.get(run), [name]: number });
    }
  }
  return values;
}

export function triedText({ tried }: Loop): string {
  const attempts = tried.slice(-ATTEMPTS_SHOWN_MAX).map(({ settings, values }) => {
    const results = Object.entries(values).map(([name, value]) => `${name} ${value}`).join(", ");
    return results ? `${settings} (${results})` : settings;
  });
  return `${tried.length} runs tried: ${attempts.join(" | ")}`;
}
