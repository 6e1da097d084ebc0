// Splits a run into the rows that it gives: one, or one for each job of a Hydra multirun, or for each matching file.

import { basename } from "pathe";
import { hashText } from "../../base/hash.ts";
import { RESULT_FILE_BYTES_MAX, RESULT_FILES_MAX } from "../../base/limits.ts";
import { isWithin, parentOf } from "../../base/paths.ts";
import type { Evidence } from "../evidence.ts";
import { MASK } from "../execute/secrets/text.ts";
import { looksSecret } from "../inputs/guessable.ts";
import { outputOf, type RunRecord } from "../runs/run_record.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import { parseArguments } from "./arguments.ts";
import { type Cell, CellReader, type Wanted } from "./cells.ts";
import { settingsOfDocument } from "./configs.ts";
import { settingOf, type Settings } from "./scalars.ts";

export interface Job {
  /** Where a value is missing, the outputs in which it was sought. */
  paths?: string[];
  /** What sets it apart within its run. */
  own: Settings;
  /** The config that Hydra composed for it. It may hold the values of files that git ignores. */
  composed?: Settings;
  /** This clone does not have the settings that Hydra saved. */
  lacksSettings?: true;
  cells: Cell[];
}

const HYDRA_OVERRIDES = /(^|\/)\.hydra\/overrides\.yaml$/;
const DATA_FILE = /\.(json|jsonl|ndjson|csv|tsv|ya?ml|toml)$/i;
/** Trackers' own folders, and the copies of their settings that runs save. */
const NO_RESULT = /(^|\/)(\.[^./][^/]*|mlruns|wandb)\/|(^|[/_.-])(config|hparams|params|args|opts?|multirun)\.\w+$/i;
const CACHE_VERSION = 2;
/** Each set of wanted values has one of this many cache files, so that the cache cannot grow without end. */
const CACHE_SLOT_DIGITS = 1;

export function outputsOf(run: RunRecord): string[] {
  return Object.keys({ ...run.outputs, ...run.allowedOutputs });
}

/** The outputs in which results are sought when nobody names any. */
export function resultFiles(run: RunRecord): string[] {
  return outputsOf(run).filter((path) =>
    DATA_FILE.test(path) && !NO_RESULT.test(path) && !looksSecret(path) &&
    outputOf(run, path)!.bytes <= RESULT_FILE_BYTES_MAX
  );
}

function isComplete(cells: Cell[]): boolean {
  return cells.length > 0 && cells.every((cell) => "value" in cell);
}

async function outputDocument({ files }: Evidence, run: RunRecord, path: string): Promise<unknown> {
  const output = outputOf(run, path);
  return output && (await ifReadable(() => files.document(path, output.hash, {})))?.root;
}

/** Hydra saves the overrides of each job, which a multirun's command gives only as lists. */
async function hydraSettings(
  evidence: Evidence,
  run: RunRecord,
  folder: string,
  isOnly: boolean,
): Promise<Omit<Job, "cells">> {
  const saved = (name: string): Promise<unknown> =>
    outputDocument(evidence, run, `${folder === "." ? "" : `${folder}/`}.hydra/${name}.yaml`);
  const overrides = await saved("overrides");
  const composed = await saved("config");
  // Another clone lacks the saved settings, and must still tell the jobs apart.
  if (!overrides) return { own: isOnly ? {} : { job: basename(folder) }, lacksSettings: true };
  const published = run.command.join(" ");
  const own = parseArguments(Array.isArray(overrides) ? overrides.map(String) : []).map(({ name, value }) => {
    return [name, run.masked && !published.includes(value) ? MASK : settingOf(name, value)];
  });
  return { own: Object.fromEntries(own), composed: composed ? settingsOfDocument(composed) : undefined };
}

async function readJobs(evidence: Evidence, run: RunRecord, paths: string[], wanted: Wanted): Promise<Job[]> {
  const folders = outputsOf(run).filter((path) => HYDRA_OVERRIDES.test(path)).map((path) => parentOf(parentOf(path)));
  const isOneJob = folders.length <= 1;
  const jobs: Job[] = [];
  for (const folder of isOneJob ? [folders[0]] : folders) {
    const settings = folder === undefined ? { own: {} } : await hydraSettings(evidence, run, folder, isOneJob);
    const own = isOneJob ? paths : paths.filter((path) => isWithin(folder!, path));
    const read = (files: string[]): Promise<Cell[]> =>
      new CellReader(evidence, run, files, isOneJob && wanted.path === undefined).read(wanted);
    if (wanted.path === undefined || own.length <= 1) {
      const cells = await read(own.slice(0, RESULT_FILES_MAX));
      jobs.push({ ...settings, cells, ...!isComplete(cells) && { paths: own } });
      continue;
    }
    const byFile = [];
    for (const file of own) byFile.push({ file, cells: await read([file]) });
    const found = byFile.filter(({ cells }) => cells.some((cell) => "value" in cell));
    if (found.length <= 1) jobs.push({ ...settings, cells: (found[0] ?? byFile[0]!).cells });
    else jobs.push(...found.map(({ file, cells }) => ({ ...settings, own: { ...settings.own, file }, cells })));
  }
  return jobs;
}

/**
 * The jobs of each run, in whose `paths` the values are sought. What a run wrote never changes, so a reading is kept.
 * One with a gap is not, since a pull or a checkout may bring the missing file.
 */
export async function jobsOf(
  evidence: Evidence,
  paths: Map<RunRecord, string[]>,
  wanted: Wanted,
): Promise<Map<RunRecord, Job[]>> {
  const { cache } = evidence.session.workspace;
  const question = JSON.stringify([wanted.path, wanted.keys, wanted.match]);
  const name = `results-${hashText(question).slice(0, CACHE_SLOT_DIGITS)}`;
  const kept = cache.read<{ question: string; jobs: [string, Job[]][] }>(name, CACHE_VERSION);
  const known = new Map(kept?.question === question ? kept.jobs : []);
  const knownBefore = known.size;
  const jobs = new Map<RunRecord, Job[]>();
  for (const [run, own] of paths) {
    const found = known.get(run.id) ?? await readJobs(evidence, run, own, wanted);
    const isWhole = found.every(({ cells, lacksSettings }) => !lacksSettings && isComplete(cells));
    if (isWhole) known.set(run.id, found);
    jobs.set(run, found);
  }
  if (known.size > knownBefore) cache.write(name, CACHE_VERSION, { question, jobs: [...known] });
  return jobs;
}
