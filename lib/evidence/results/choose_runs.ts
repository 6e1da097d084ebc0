// Which runs a table is about, and in which of their outputs its values lie.

import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { didYouMean } from "../../base/suggest.ts";
import { plural } from "../../base/text.ts";
import { meaningsOf } from "../../core/typed_path.ts";
import type { Evidence } from "../evidence.ts";
import { commandKey, type RunRecord, succeeded } from "../runs/run_record.ts";
import { outputsOf, resultFiles } from "./jobs.ts";
import { scriptOf } from "./script.ts";

export interface Chosen {
  /** The scripts that the runs are of, in words. */
  subject: string;
  /** All the scripts that have runs, any of which could be the subject. */
  scripts: string[];
  /** Oldest first. */
  paths: Map<RunRecord, string[]>;
  notes: string[];
}

/** An installed program, such as `yolo`, has no script but can be swept too. */
function subjectOf(run: RunRecord): string | undefined {
  return scriptOf(run) ?? (resultFiles(run).length > 0 ? run.command[0] : undefined);
}

/** Whether something was varied: the command, a variable, an input, or the jobs within one run. */
function isSweep(runs: RunRecord[]): boolean {
  const [first] = runs;
  const identity = (run: RunRecord): string => JSON.stringify([commandKey(run), run.settingsHash, run.files]);
  const isMultirun = outputsOf(first!).filter((path) => path.endsWith(".hydra/overrides.yaml")).length > 1;
  return isMultirun || runs.some((run) => identity(run) !== identity(first!));
}

function latestSweep(bySubject: Map<string, RunRecord[]>): string | undefined {
  const newestFirst = [...bySubject].map(([subject, runs]) => ({ subject, runs: runs.filter(succeeded) }))
    .filter(({ runs }) => runs.length > 0)
    .sort((a, b) => Date.parse(b.runs.at(-1)!.startedAt) - Date.parse(a.runs.at(-1)!.startedAt));
  const sweeps = newestFirst.filter(({ runs }) => isSweep(runs));
  // A script that only draws the figures is run again and again too.
  const withResults = sweeps.find(({ runs }) => resultFiles(runs.at(-1)!).length > 0 || runs.at(-1)!.stdout?.bytes);
  return (withResults ?? sweeps[0] ?? newestFirst[0])?.subject ?? [...bySubject.keys()].at(-1);
}

function requireSubject(evidence: Evidence, typed: string, subjects: string[]): string {
  const found = [...meaningsOf(evidence.session, typed), typed].find((meaning) => subjects.includes(meaning));
  if (found) return found;
  const known = subjects.length > 0 ? `There are runs of ${shortList(subjects.toReversed(), 5)}` : "See `cockpit runs`";
  throw new CockpitError("not_found", `No run of "${typed}" was recorded`, didYouMean(typed, subjects) + known);
}

async function matchingOutputs(evidence: Evidence, runs: RunRecord[], glob: string): Promise<Map<RunRecord, string[]>> {
  const meanings = [...meaningsOf(evidence.session, glob), glob];
  const { default: picomatch } = await import("picomatch");
  const matches = picomatch(meanings, { dot: true, nonegate: true });
  const matching = new Map<RunRecord, string[]>();
  for (const run of runs) {
    const paths = outputsOf(run).filter((path) => meanings.includes(path) || matches(path));
    if (paths.length > 0) matching.set(run, paths);
  }
  return matching;
}

function unfinishedNote(runs: RunRecord[]): string[] {
  const ids = runs.filter((run) => !succeeded(run)).map(({ id }) => id).reverse();
  return ids.length > 0 ? [`Left out: ${plural(ids.length, "run")} that failed or stopped (${shortList(ids, 3)})`] : [];
}

/** The runs of `script`, or of the latest sweep; with `glob`, those that wrote a matching file. */
export async function chooseRuns(evidence: Evidence, script?: string, glob?: string): Promise<Chosen> {
  const bySubject = Map.groupBy(evidence.runs, (run: RunRecord) => subjectOf(run) ?? "");
  const subjects = new Map([...bySubject].filter(([subject]) => subject !== ""));
  const scripts = [...subjects.keys()];
  const named = script === undefined ? undefined : requireSubject(evidence, script, scripts);
  const notes: string[] = [];
  if (glob !== undefined) {
    const written = await matchingOutputs(evidence, named ? subjects.get(named)! : [...evidence.runs], glob);
    const found = [...subjects].filter(([, runs]) => runs.some((run) => written.has(run)));
    const paths = new Map([...written].filter(([run]) => succeeded(run)));
    const tried = new Set([...found.flatMap(([, runs]) => runs), ...written.keys()]);
    const subject = shortList(found.map(([name]) => name), 3);
    if (paths.size > 0) return { subject, scripts, paths, notes: unfinishedNote([...tried]) };
    const files = [...new Set(evidence.runs.slice(-5).reverse().flatMap(resultFiles))];
    const hint = files.length > 0 ? `; the latest wrote ${shortList(files, 3)}` : "";
    notes.push(`No passing run wrote a file that matches ${glob}${hint}`);
  }
  const subject = named ?? latestSweep(subjects) ?? "";
  const runs = subjects.get(subject) ?? [];
  const paths = new Map(runs.filter(succeeded).map((run) => [run, glob === undefined ? resultFiles(run) : []]));
  return { subject, scripts, paths, notes: [...notes, ...unfinishedNote(runs)] };
}
