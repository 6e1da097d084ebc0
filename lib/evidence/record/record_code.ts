import { byPath } from "../../base/paths.ts";
import { cachedUnits } from "../../code/source_cache.ts";
import {
  allUnits,
  DIRECTIVES,
  DOCSTRINGS,
  REST,
  type Source,
  TYPE_DIRECTIVES,
  type UnitHashes,
  unitsAtLine,
  unitsWithoutProse,
} from "../../code/units.ts";
import type { LoadedFile } from "../../code/usage/usage.ts";
import { type Executed, loadedCode } from "../inputs/loaded_code.ts";
import type { Execution } from "../observe/observation.ts";
import type { CodeInput } from "../runs/run_record.ts";
import type { FinishedRun } from "./finished_run.ts";
import { ranInScripts } from "./script_coverage.ts";

/** A source file that the run loaded, with its hash at the time. */
export type Loaded = {
  path: string;
  hash: string | undefined;
  execution: Execution;
  /** A file that was also read as data counts whole. So does a private one, whose functions must not be named. */
  counts: "by function" | "whole" | "private";
};

type Parsed = Loaded & { hash: string; source: Source; ran: Set<string> };

/** What the run used of the code that it loaded. A file that does not parse is left out, to count whole. */
export async function recordCode(
  files: Loaded[],
  notebooks: Executed[],
  finished: FinishedRun,
): Promise<{ code: Record<string, CodeInput>; idle: Record<string, string[]> }> {
  const parsed: Parsed[] = [];
  for (const file of files) {
    const source = await cachedUnits(finished.present.root, file.path, file.hash ?? "");
    if (source) parsed.push({ ...file, hash: file.hash!, source, ran: functionsRun(file, source, finished) });
  }
  // One file can compile another's functions, which then take effect without being executed. So every function counts.
  const everyFunctionCounts = parsed.some(({ source }) => source.shipsCode);
  const needs = parsed.length === files.length && !everyFunctionCounts
    ? await needsOf(parsed, notebooks, finished)
    : undefined;

  const code = byPath<CodeInput>();
  const idle = byPath<string[]>();
  for (const { path, hash, source, ran, counts, execution } of parsed) {
    const hasRun = (name: string): boolean => everyFunctionCounts || ran.has(name);
    if (counts !== "by function") {
      idle[path] = source.functions.map(({ name }) => name).filter((name) => !hasRun(name));
      continue;
    }
    const needed = execution.unmarked ? undefined : needs?.get(path);
    const all = needed ? unitsWithoutProse(source) : allUnits(source);
    const isUsed = ([name]: [string, string]): boolean => {
      if (name === DIRECTIVES) return !!execution.transpiled;
      if (name === TYPE_DIRECTIVES) return !!execution.transpiled && !!execution.unmarked;
      return name === REST || name === DOCSTRINGS || hasRun(name);
    };
    const units: UnitHashes = Object.fromEntries(Object.entries(all).filter(isUsed));
    const warningsFail = execution.warningsFail && !source.hasCompileWarning;
    code[path] = {
      hash,
      units,
      ...execution.transpiled && { optionalSyntax: source.optionalSyntax },
      ...warningsFail && { warningsFail },
      ...needed && { needed },
    };
  }
  return { code, idle };
}

function functionsRun(
  { path, execution, counts }: Loaded,
  source: Source,
  { present, before }: FinishedRun,
): Set<string> {
  if (execution.unmarked || counts === "private") return new Set(source.functions.map(({ name }) => name));
  const readText = (): string =>
    new TextDecoder().decode(before.held.get(path) ?? Deno.readFileSync(`${present.root}/${path}`));
  return new Set([
    ...[...execution.lines].flatMap((line) => unitsAtLine(source, line).map(({ name }) => name)),
    ...ranInScripts(execution.scripts, source, readText),
  ]);
}

/** What the run needed of each file's top level. Undefined if all of it counts, with all docstrings and help text. */
async function needsOf(
  parsed: Parsed[],
  notebooks: Executed[],
  { observation, command, present }: FinishedRun,
): Promise<Map<string, CodeInput["needed"]> | undefined> {
  const inNotebooks = await loadedCode(notebooks, present);
  if (parsed.length === 0 || !inNotebooks || observation.loads.readsProse) return undefined;
  const { Usage, importedFiles } = await import("../../code/usage/usage.ts");
  const imported = importedFiles([
    ...parsed.map(({ path, source }) => ({ path, layout: source.layout })),
    ...inNotebooks,
  ]);
  const sources = parsed.map(({ path, source, ran, counts, execution }): LoadedFile => {
    // A verdict knows this only of the files whose functions are recorded. The others count whole anyway.
    const isRecorded = counts === "by function" && !execution.unmarked;
    const isExposed = isRecorded && !imported.has(path) && !observation.loads.isMain(path);
    return { path, layout: source.layout, ran: [...ran], isExposed };
  });
  const circumstances = { command, pythonVersion: observation.versions.python };
  const usage = new Usage([...sources, ...inNotebooks], circumstances);
  if (usage.readsProse) return undefined;
  const byFunction = new Set(parsed.filter(({ counts }) => counts === "by function").map(({ path }) => path));
  for (const file of sources) {
    if (byFunction.has(file.path)) file.foundUnseen = usage.namesFoundUnseen(file);
  }
  // What those definitions name is needed too.
  const hasMore = sources.some(({ foundUnseen }) => foundUnseen?.length);
  const fullUsage = hasMore ? new Usage([...sources, ...inNotebooks], circumstances) : usage;
  return new Map(sources.map((file) => {
    const { path, isExposed, foundUnseen } = file;
    const hash = fullUsage.hashOf(file);
    return [path, { hash, ...isExposed && { exposed: true }, ...foundUnseen?.length && { foundUnseen } }];
  }));
}
