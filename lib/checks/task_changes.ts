// What a task changed, and how much of that the checks exercise.

import { normalize } from "pathe";
import { hashBytes } from "../base/hash.ts";
import { OUTCOME_ITEMS_MAX } from "../base/limits.ts";
import { isWithin } from "../base/paths.ts";
import { familyOf, isMakefile } from "../code/language.ts";
import { changedSince } from "../code/review/changes.ts";
import { cachedUnits } from "../code/source_cache.ts";
import { allUnits, type Source } from "../code/units.ts";
import type { Session } from "../core/session.ts";
import { openEvidence } from "../evidence/evidence.ts";
import type { Present } from "../evidence/inputs/present.ts";
import { countsNamesOnly, type RunRecord } from "../evidence/runs/run_record.ts";
import { listUnignored } from "../git/listings.ts";
import { readCommitted } from "../git/objects.ts";
import { statIfPresent } from "../store/files.ts";
import { isSkippedPath } from "../store/walk_tree.ts";
import type { Check } from "./listed.ts";
import { mergedWork } from "./merged_work.ts";

const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|__tests__|__snapshots__|__mocks__)\//;
const TEST_NAME = /(^|\/)(tests?|test[_-][^/]*|[^/]*[._-](test|spec))\.\w+$/;
const CONFIGURATION = [
  /(^|\/)(package\.json|deno\.jsonc?|[jt]sconfig[\w.-]*\.json|biome\.jsonc?|turbo\.json)$/,
  /(^|\/)((vite|vitest|jest|eslint|prettier|playwright|babel)\.(config|setup|workspace)\.\w+)$/,
  /(^|\/)\.((eslint|prettier|mocha|npm|oxlint)(rc|ignore)|golangci)(\.\w+)?$/,
  /(^|\/)(pyproject\.toml|setup\.cfg|(tox|pytest|mypy)\.ini|\.?ruff\.toml|\.flake8|\.coveragerc|(conftest|noxfile)\.py)$/,
  /(^|\/)(Cargo\.toml|\.?clippy\.toml|[Jj]ustfile)$/,
];

export type Baseline = {
  /** Undefined before the first commit. */
  commit: string | undefined;
  /** A file that has not changed since this time is not the task's work, though it differs from the commit. */
  since: string | undefined;
  /** When the task was taken. What has been merged in since then is not its work either. */
  takenAt?: string;
};

export type TaskChanges = {
  unexercised: { path: string; unit: string }[];
  unobserved: string[];
  changed_tests: string[];
  changed_config: string[];
};

/** `passes` are the runs on which the checks pass. Outside a repository nothing is known to have changed. */
export async function examineChanges(
  session: Session,
  baseline: Baseline,
  checks: Check[],
  passes: RunRecord[],
): Promise<TaskChanges> {
  const changes: TaskChanges = { unexercised: [], unobserved: [], changed_tests: [], changed_config: [] };
  const present = await openEvidence(session).present();
  const named = new Set(checks.flatMap(({ command }) => command.split(/[\s"';&|<>=]+/)).map(normalize));
  const { commit, takenAt } = baseline;
  const merged = commit && takenAt ? await mergedWork(session.workspace, commit, takenAt) : [];
  for (const { path, formerPath } of await changedFiles(session, baseline)) {
    if (merged.some((work) => work.isAsMerged(path))) continue;
    const isConfiguration = CONFIGURATION.some((pattern) => pattern.test(path)) || isMakefile(path);
    if (!isConfiguration && (isTest(path) || isTest(formerPath ?? ""))) {
      changes.changed_tests.push(path);
      continue;
    }
    if (isConfiguration || named.has(path)) changes.changed_config.push(path);
    if (isConfiguration || !familyOf(path) || changes.unexercised.length >= OUTCOME_ITEMS_MAX) continue;
    const versions = await Promise.all([
      formerPath ? committedSource(present.root, commit!, formerPath) : undefined,
      ...merged.filter((work) => work.changed(path)).map((work) => committedSource(present.root, work.commit, path)),
    ]);
    const functions = await changedFunctions(path, versions.filter((source) => source !== undefined), present);
    if (functions.length > 0 && isUnobserved(path, passes)) changes.unobserved.push(path);
    else changes.unexercised.push(...notExecuted(functions, path, passes).map((unit) => ({ path, unit })));
  }
  for (const list of Object.values(changes)) list.splice(OUTCOME_ITEMS_MAX);
  return changes;
}

function isTest(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(path);
}

interface ChangedFile {
  path: string;
  /** Its path in the commit, if it was there. */
  formerPath?: string;
}

/** Sorted by path. */
async function changedFiles({ workspace }: Session, { commit, since }: Baseline): Promise<ChangedFile[]> {
  const { root, git } = workspace;
  if (!git) return [];
  const changed: ChangedFile[] = commit
    ? [...await changedSince(root, commit)].map(([path, formerPath]) => ({ path, formerPath }))
    : (await listUnignored(root)).filter((path) => !isSkippedPath(path)).map((path) => ({ path }));
  const isEarlierWork = (path: string): boolean => {
    if (!since) return false;
    const stat = statIfPresent(`${root}/${path}`);
    // A rename moves only ctime, and Deno gives that in whole seconds.
    return stat !== undefined && [stat.mtime, stat.ctime].every((time) => time !== null && time < new Date(since));
  };
  return changed.filter(({ path }) => !isEarlierWork(path)).sort((a, b) => a.path < b.path ? -1 : 1);
}

async function committedSource(root: string, commit: string, path: string): Promise<Source | undefined> {
  const bytes = await readCommitted(root, commit, path);
  return bytes && await cachedUnits(root, path, await hashBytes(bytes), () => bytes);
}

/** The functions of the file that none of these versions has with the same body, in source order. */
async function changedFunctions(path: string, versions: Source[], present: Present): Promise<string[]> {
  const hash = await present.hash(path);
  const after = hash ? await cachedUnits(present.root, path, hash) : undefined;
  const known = versions.map((source) => allUnits(source));
  const changed = (after?.functions ?? []).filter(({ name, hash }) => known.every((units) => units[name] !== hash));
  return changed.map(({ name }) => name);
}

/** Whether a check may have executed the file although none shows which of its functions ran. */
function isUnobserved(path: string, passes: RunRecord[]): boolean {
  if (passes.some((run) => run.code?.[path] ?? run.idle?.[path])) return false;
  const runtimes = familyOf(path) === "python" ? ["python", "tree"] : ["node", "deno", "tree"];
  return passes.some(({ observers, files, trees = [] }) => {
    const wasRead = files?.[path] ||
      trees.some(({ folder, select, coverage }) => !coverage && !countsNamesOnly(select) && isWithin(folder, path));
    return wasRead && observers.some((observer) => runtimes.includes(observer));
  });
}

/** The functions that no pass executed. A nested function is left out if the one around it is listed. */
function notExecuted(functions: string[], path: string, passes: RunRecord[]): string[] {
  const executed = (run: RunRecord, name: string): boolean =>
    Object.hasOwn(run.code?.[path]?.units ?? {}, name) || run.idle?.[path]?.includes(name) === false;
  const idle = functions.filter((name) => !passes.some((run) => executed(run, name)));
  return idle.filter((name) => !idle.some((outer) => name.startsWith(`${outer}.`)));
}
