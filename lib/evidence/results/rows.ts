// The rows of a table of results, before anything is filtered or grouped.

import { plural } from "../../base/text.ts";
import type { Citation } from "../claims/claim_record.ts";
import type { Evidence } from "../evidence.ts";
import { MASK } from "../execute/secrets/text.ts";
import { invocationKey } from "../runs/invocation_key.ts";
import type { RunRecord } from "../runs/run_record.ts";
import type { RunIndex } from "../verdicts/run_index.ts";
import type { Status } from "../verdicts/verdict.ts";
import { type Cell, isMeasurement, type Wanted } from "./cells.ts";
import { chooseRuns } from "./choose_runs.ts";
import { type Job, jobsOf } from "./jobs.ts";
import { scalarOf, type Settings } from "./scalars.ts";
import { scriptOf } from "./script.ts";
import { SettingsReader, UNKNOWN } from "./settings.ts";
import { statusesOf } from "./verdicts.ts";

export interface FullRow {
  run: RunRecord;
  /** All of them, not only those that differ. */
  settings: Settings;
  /** Its place among the rows of its run. */
  job: number;
  cells: Cell[];
  values: Settings;
  status: Status;
}

export interface Selection extends Wanted {
  script?: string;
  /** Keep the runs that a later one with the same settings has replaced. */
  all?: boolean;
  /** Show many more of the values that are found. */
  wide?: boolean;
}

const SEED = /seed|random[_-]?state/i;

/** By run, the values in files that claims cite, or once did. */
function citationsByRun({ claims, log }: Evidence): Map<string, Citation[]> {
  const all = claims.flatMap((claim) => [claim.evidence, ...log.formerEvidence[claim.id] ?? []].flat());
  return Map.groupBy(all.filter(({ key, match }) => key !== undefined && match === undefined), ({ run }) => run);
}

/** In a clone that lacks a run's output, the ledger still has what a claim cited of it. */
function withCitedValues({ cells, paths = [] }: Job, citations: Citation[]): Cell[] {
  const byKey = Map.groupBy(citations.filter(({ path }) => paths.includes(path!)), ({ key }) => key!);
  const cited = [...byKey].flatMap(([name, same]): Cell[] => {
    const { path, key, value } = same[0]!;
    return same.every((other) => other.path === path)
      ? [{ name, address: { path, key }, value: scalarOf(name, value) }]
      : [];
  });
  if (cells.length === 0) return cited.filter((cell) => "value" in cell && isMeasurement(cell.value));
  return cells.map((cell) =>
    "value" in cell || cell.ambiguous ? cell : cited.find(({ name }) => name === cell.name) ?? cell
  );
}

function hasSeed({ settings }: FullRow): boolean {
  return Object.keys(settings).some((name) => SEED.test(name));
}

/** The run that a series of reruns began with. */
function originalOf(history: RunIndex, run: RunRecord): RunRecord {
  const earlier = history.get(run.rerunOf ?? "");
  return earlier && history.position(earlier) < history.position(run) ? originalOf(history, earlier) : run;
}

/** Equal for rows that answer the same question. Where a setting is not shown, the invocation must tell. */
function identityOf({ history }: Evidence, { run, job, settings }: FullRow): string {
  const isHidden = Object.values(settings).some((value) => value === UNKNOWN || String(value).includes(MASK));
  const entries = Object.keys(settings).sort().map((name) => [name, settings[name]]);
  return JSON.stringify([scriptOf(run), entries, isHidden && [invocationKey(history, originalOf(history, run)), job]]);
}

/**
 * Of rows with the same settings, those that count. A result that is counted twice would shrink the deviation. But
 * where no seed is set and the values differ, each run is a sample of its own.
 */
function withoutReplaced(alike: FullRow[]): FullRow[] {
  if (alike.length === 1) return alike;
  const notStale = alike.filter(({ status }) => status !== "stale");
  const rerun = new Set(notStale.map(({ run }) => run.rerunOf));
  const distinct = notStale.filter(({ run }) => !rerun.has(run.id));
  const isNoisy = new Set(distinct.map(({ values }) => JSON.stringify(values))).size > 1;
  return isNoisy && !hasSeed(alike[0]!) ? distinct : [distinct.at(-1) ?? alike.at(-1)!];
}

/** `train.py` and `train.py --seed 0` are one experiment if 0 is the default, which shows in their equal values. */
function withoutDefaultSeeds(evidence: Evidence, rows: FullRow[]): FullRow[] {
  if (rows.every(hasSeed) || !rows.some(hasSeed)) return rows;
  const resultOf = (row: FullRow): string => {
    const settings = Object.fromEntries(Object.entries(row.settings).filter(([name]) => !SEED.test(name)));
    return JSON.stringify([identityOf(evidence, { ...row, settings }), row.values, row.status]);
  };
  const seeded = new Set(rows.filter(hasSeed).map(resultOf));
  return rows.filter((row) => hasSeed(row) || Object.keys(row.values).length === 0 || !seeded.has(resultOf(row)));
}

export async function readRows(
  evidence: Evidence,
  selection: Selection,
): Promise<{ subject: string; scripts: string[]; rows: FullRow[]; notes: string[] }> {
  const { subject, scripts, paths, notes } = await chooseRuns(evidence, selection.script, selection.path);
  const runs = [...paths.keys()];
  const statuses = await statusesOf(evidence, runs);
  const reader = new SettingsReader(evidence, runs);
  const citations = citationsByRun(evidence);
  const rows: FullRow[] = [];
  for (const [run, jobs] of await jobsOf(evidence, paths, selection)) {
    for (const [index, job] of jobs.entries()) {
      const cells = job.paths ? withCitedValues(job, citations.get(run.id) ?? []) : job.cells;
      const values = Object.fromEntries(cells.flatMap((cell) => "value" in cell ? [[cell.name, cell.value]] : []));
      rows.push({
        run,
        job: index,
        settings: await reader.of(run, job),
        cells,
        values,
        status: statuses.get(run)!,
      });
    }
  }
  if (selection.all) return { subject, scripts, rows, notes };
  const counted = new Set([...Map.groupBy(rows, (row) => identityOf(evidence, row)).values()].flatMap(withoutReplaced));
  // A rerun takes the place of its run even if a config has changed in between.
  const rerun = new Set([...counted].filter(({ status }) => status !== "stale").map(({ run }) => run.rerunOf));
  const kept = withoutDefaultSeeds(evidence, rows.filter((row) => counted.has(row) && !rerun.has(row.run.id)));
  const replaced = plural(rows.length - kept.length, "row");
  if (kept.length < rows.length) notes.push(`Left out: ${replaced} that another run has replaced (--all shows them)`);
  return { subject, scripts, rows: kept, notes };
}
