import { familyOf, isNotebook } from "../../code/language.ts";
import { cachedUnits } from "../../code/source_cache.ts";
import { allUnits, changedUnits, DIRECTIVES, REST, type Source, unitsWithoutProse } from "../../code/units.ts";
import type { Ignored } from "../inputs/ignored.ts";
import { type Executed, loadedCode } from "../inputs/loaded_code.ts";
import type { Present } from "../inputs/present.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { type Change, fileChange, stale } from "./input_change.ts";

/** Deno transpiles every other kind of source. */
const PLAIN_JAVASCRIPT = /\.[cm]?js$/;

/** How the source that a run loaded differs now. */
export async function changedCode(run: RunRecord, present: Present, ignored: Ignored): Promise<Change[]> {
  const hashes = await present.hashAll(Object.keys(run.code ?? {}));
  const changes: Change[] = [];
  for (const [path, { hash }] of Object.entries(run.code ?? {})) {
    const units = hashes.get(path) === hash ? [] : await changedUnitsOf(run, path, present);
    if (!units) changes.push(fileChange(path, hashes.get(path), ignored));
    else changes.push(...units.map((unit) => ({ ...stale(path, `${unit} in ${path} changed`), unit })));
    const rival = packageInPlaceOf(path);
    if (rival && present.exists(rival) && !run.present?.includes(rival)) {
      changes.push(stale(rival, `${rival} is new, and Python imports it in place of ${path}`));
    }
  }
  return changes;
}

/** Where a package would be that Python prefers to this module. */
export function packageInPlaceOf(path: string): string | undefined {
  return path.endsWith(".py") && !path.endsWith("__init__.py") ? `${path.slice(0, -3)}/__init__.py` : undefined;
}

/** The units of one loaded file that the run used and that differ now. Undefined if it is gone, or does not compile. */
export async function changedUnitsOf(run: RunRecord, path: string, present: Present): Promise<string[] | undefined> {
  const { hash: recordedHash, units, needed } = run.code![path]!;
  const hash = await present.hash(path);
  if (hash === recordedHash) return [];
  const source = hash && await present.once(`units ${path}`, () => cachedUnits(present.root, path, hash));
  if (!source || wouldNotLoad(run, path, source)) return undefined;
  const changed = changedUnits(units, needed ? unitsWithoutProse(source) : allUnits(source));
  if (!needed || !changed.includes(REST)) return changed;
  const neededNow = await present.once(`needed by ${run.id}`, () => neededHashes(run, present));
  return neededNow.get(path) === needed.hash ? changed.filter((unit) => unit !== REST) : changed;
}

/** Whether the file has syntax that the run's interpreter or transpiler lacks, or may be set to refuse. */
function wouldNotLoad({ toolchain, code }: RunRecord, path: string, source: Source): boolean {
  const { units, optionalSyntax, warningsFail } = code![path]!;
  if (warningsFail && source.hasCompileWarning) return true;
  if (optionalSyntax && source.optionalSyntax.some((kind) => !optionalSyntax.includes(kind))) return true;
  const { python = "", node = "", deno } = toolchain?.versions ?? {};
  // An unknown version is NaN, which is older than nothing.
  const isOlder = (version: string | undefined): boolean => parseInt(version ?? "") < source.oldestVersion;
  if (familyOf(path) === "python") return isOlder(python.split(".")[1]);
  const wasTranspiled = DIRECTIVES in units || (deno !== undefined && !PLAIN_JAVASCRIPT.test(path));
  return !wasTranspiled && (source.needsTranspiler || isOlder(node));
}

/** For each loaded file, a hash of what the run would need of its top level now. */
async function neededHashes(run: RunRecord, present: Present): Promise<Map<string, string>> {
  const { code = {}, idle = {}, parts = {} } = run;
  const paths = [...Object.keys(code), ...Object.keys(idle), ...Object.keys(parts).filter(isNotebook)];
  const hashes = await present.hashAll(paths);
  const executed = paths.map((path): Executed => {
    const hasRun = (unit: string): boolean =>
      code[path] ? Object.hasOwn(code[path].units, unit) : !idle[path]?.includes(unit);
    return { path, hash: hashes.get(path), hasRun };
  });
  const files = (await loadedCode(executed, present))?.map((file) => {
    const { exposed, foundUnseen } = code[file.path]?.needed ?? {};
    return { ...file, isExposed: exposed, foundUnseen };
  });
  if (!files) return new Map();
  const { Usage } = await import("../../code/usage/usage.ts");
  const usage = new Usage(files, { command: run.command, pythonVersion: run.toolchain?.versions.python });
  return new Map(files.map((file) => [file.path, usage.hashOf(file)]));
}
