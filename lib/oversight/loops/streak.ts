import { CIRCLE_SETTINGS_MIN } from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import { type Evidence, openEvidence } from "../../evidence/evidence.ts";
import { jobsOf, resultFiles } from "../../evidence/results/jobs.ts";
import { SettingsReader } from "../../evidence/results/settings.ts";
import type { RecordedRun } from "../../evidence/runs/run_history.ts";
import type { Loop } from "./loop.ts";
import { publishedSettings } from "./published.ts";
import { differOnlyInSettings, distinguishingSettings, identityOf } from "./settings.ts";

/** By run, then by measure. */
type Values = Map<string, Record<string, number>>;

const LOWER_IS_BETTER =
  /loss|error|perplexity|latency|duration|elapsed|cost|memory|regret|(?<![a-z])(err|ppl|r?mse|mae|[wc]er|fid|nll|bpb|time|ms|seconds|bytes|p\d\d)(?![a-z])/i;

const DURATION = /time|elapsed|duration|seconds/i;

/** What these runs have tried since their last gain, if that is enough to call it a loop. */
export async function triedWithoutGain(session: Session, runs: RecordedRun[]): Promise<Loop["tried"] | undefined> {
  const evidence = openEvidence(session);
  const alike = await withSameCode(evidence, runs);
  if (alike.length < CIRCLE_SETTINGS_MIN) return undefined;
  const claimed = claimedValues(evidence);
  const values = alike.every(({ id }) => claimed.has(id)) ? claimed : await writtenValues(evidence, alike);
  // Without a number from each run, nobody can say that there was no gain.
  const lastUnmeasured = alike.findLastIndex(({ id }) => !values.has(id));
  const streak = sinceLastGain(alike.slice(lastUnmeasured + 1), values);
  const settings = distinguishingSettings(session.workspace.root, streak);
  const combinations = new Set(settings.map((own) => [...new Set(own.map(identityOf))].sort().join()));
  if (combinations.size < CIRCLE_SETTINGS_MIN) return undefined;
  const published = await publishedSettings(session.workspace, streak, settings);
  return streak.map(({ id, actor }, index) => ({
    run: id,
    actor,
    settings: clip(published[index]!.join(", "), 160) || "the defaults",
    // A decision is published, so it tells only the values that already are.
    values: claimed.get(id) ?? {},
  }));
}

async function withSameCode(evidence: Evidence, runs: RecordedRun[]): Promise<RecordedRun[]> {
  let start = runs.length - 1;
  while (start > 0 && await differOnlyInSettings(evidence, runs[start - 1]!, runs[start]!)) start--;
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

/** Runs that share a results file put the same measure under keys of their own, such as `lr01.accuracy`. */
function measureOf(key: string): string {
  return key.split(".").at(-1)!;
}

/** The numbers claimed from each run. A replaced claim still tells what its run gave. */
function claimedValues({ claims }: Evidence): Values {
  const values: Values = new Map();
  for (const { run, key, match, value } of claims.flatMap(({ evidence }) => evidence)) {
    const name = key === undefined ? match ?? "" : measureOf(key);
    const number = typeof value === "string" ? parseFloat(value) : value;
    if (typeof number === "number" && !isNaN(number)) values.set(run, { ...values.get(run), [name]: number });
  }
  return values;
}

/** The numbers that `compare` finds. A run with several jobs is a sweep, and has none. */
async function writtenValues(evidence: Evidence, runs: RecordedRun[]): Promise<Values> {
  const values: Values = new Map();
  const paths = new Map(runs.map((run) => [run, resultFiles(run)]));
  const reader = new SettingsReader(evidence, runs);
  for (const [run, [job, ...others]] of await jobsOf(evidence, paths, { keys: [] })) {
    if (!job || others.length > 0) continue;
    // A setting that is copied into the results is no measure.
    const settings = Object.keys(await reader.of(run, job)).map(measureOf);
    // Beside another measure, how long a run took is noise that would pass for a gain.
    const untimed = job.cells.filter(({ name }) => !DURATION.test(name));
    for (const cell of untimed.length > 0 ? untimed : job.cells) {
      if (!("value" in cell) || typeof cell.value !== "number" || settings.includes(measureOf(cell.name))) continue;
      values.set(run.id, { ...values.get(run.id), [measureOf(cell.name)]: cell.value });
    }
  }
  return values;
}
