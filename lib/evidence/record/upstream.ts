import { isHash } from "../../base/hash.ts";
import { EXAMPLE_PATHS_MAX } from "../../base/limits.ts";
import { ancestry, isWithin } from "../../base/paths.ts";
import { languageOf } from "../../code/language.ts";
import { isAbsolute } from "../../platform/paths.ts";
import type { Present } from "../inputs/present.ts";
import type { Touch } from "../observe/observation.ts";
import { commandKey, type RunRecord, succeeded, type Upstream } from "../runs/run_record.ts";
import { isBuildProduct, outsideBuildFolders, ranBuildTool } from "./build_products.ts";
import { type FinishedRun, isSameCommand, mayBeIgnored } from "./finished_run.ts";
import { ranNotebook } from "./record_parts.ts";

/** Files with the hash that they had when read; undefined where that is not known. */
type Reads = Map<string, string | undefined>;

type Links = Required<Pick<RunRecord, "upstream" | "reusedCaches" | "takenAsGiven">>;

/** The earlier runs whose bytes a run read, or may have read. `written` holds what it wrote, also outside the repository. */
export function findUpstream(
  finished: FinishedRun,
  seen: Reads,
  assumed: Reads,
  written: Set<string>,
): Links {
  const { earlier, peers, observation } = finished;
  const writers = new Map<string, RunRecord[]>();
  for (const run of earlier) {
    for (const path of Object.keys({ ...run.outputs, ...run.disputed, ...run.outsideOutputs, ...run.outputFolders })) {
      if (run.outputs?.[path]?.guessed && wasMisjudged(run, path, finished)) continue;
      writers.getOrInsert(path, []).push(run);
    }
  }
  const hasBulkOutputs = earlier.some((run) => run.outputFolders || run.outsideOutputs);
  const buildFolders = outsideBuildFolders(seen.keys());
  const reusedCaches = new Set<string>();
  const takenAsGiven = new Set<string>();
  const edges = new Map<string, Upstream>();
  for (const reads of [seen, assumed]) {
    for (const [path, hash] of reads) {
      // Executing a notebook in place does not make a run the author of its code.
      const candidates = (writers.get(path) ?? []).filter((run) => !run.parts?.[path] || !ranNotebook(path, finished));
      let authors = authorsOf(path, hash, candidates, finished.present);
      if (authors.length === 0 && hasBulkOutputs) authors = bulkAuthorsOf(path, writers);
      const running = peers.runningWriterOf(path);
      const ids = running ? [running] : authors.map((run) => run.id);
      if (ids.length === 0) continue;
      const isBuilt = buildFolders.some((folder) => isWithin(folder, path)) || isBuildProduct(path, finished);
      // The tool has brought its products up to date with the source as it is now, whichever run first made them.
      if (isBuilt && ranBuildTool(finished)) continue;
      const role = running ? undefined : roleInCheck(path, authors, written, finished);
      if (role) {
        (role === "cache" ? reusedCaches : takenAsGiven).add(path);
        continue;
      }
      const isAssumed = reads === assumed || isGuess(observation.touches.get(path));
      for (const id of ids) {
        const edge = edges.getOrInsert(id, { run: id, paths: [], built: true, assumed: true });
        if (!isAssumed) delete edge.assumed;
        if (!isBuilt) delete edge.built;
        if (edge.paths.length < EXAMPLE_PATHS_MAX && !edge.paths.includes(path)) edge.paths.push(path);
      }
    }
  }
  return {
    upstream: [...edges.values()],
    reusedCaches: [...reusedCaches].slice(0, EXAMPLE_PATHS_MAX),
    takenAsGiven: [...takenAsGiven].slice(0, EXAMPLE_PATHS_MAX),
  };
}

/**
 * Why a check does not rest on the runs that wrote a file. A linter's `cache` is always from a run on older code, so the
 * check could never pass again. What goes into commits, such as a test's snapshot, is `given`, as it is in CI.
 */
function roleInCheck(
  path: string,
  authors: RunRecord[],
  written: Set<string>,
  finished: FinishedRun,
): "cache" | "given" | undefined {
  if (!finished.invocation.isCheck) return undefined;
  if (authors.every((run) => isSameCommand(run, finished))) return "cache";
  const goesIntoCommits = !isAbsolute(path) && !path.startsWith("~/") && !mayBeIgnored(path, finished);
  if (goesIntoCommits) return "given";
  return written.has(path) ? "cache" : undefined;
}

function isGuess(touch: Touch | undefined): boolean {
  return !!touch?.inside && !!touch.assumed;
}

/** Whether a guessed output was really a person's edit: a later run of the same command did not write it. */
function wasMisjudged(run: RunRecord, path: string, finished: FinishedRun): boolean {
  if (isSameCommand(run, finished)) return true;
  const latest = finished.earlier.findLast((other) => succeeded(other) && commandKey(other) === commandKey(run));
  return latest !== undefined && !latest.outputs?.[path];
}

/** The last run that left these bytes. If it only added to the file, also the runs that wrote the earlier content. */
function authorsOf(
  path: string,
  hash: string | undefined,
  writers: RunRecord[],
  { keys, cache }: Present,
): RunRecord[] {
  const leftThese = (run: RunRecord): boolean => {
    const outside = path.includes("/") ? run.outsideOutputs?.[path] : undefined;
    // Version 0.1.0 kept a hash of an outside output, which cannot be compared with a size.
    if (outside) return outside === hash || isHash(outside);
    const { hash: written = run.disputed?.[path], storedHash } = run.outputs?.[path] ?? {};
    // Git may have converted its line ends, on the way in or out.
    const forms = [hash, cache.withLineFeeds(hash) ?? hash];
    return forms.some((form) => keys.matches(written, form) || form === storedHash);
  };
  const keepsOlder = ({ outputs, disputed }: RunRecord): boolean =>
    outputs?.[path]?.how === "appended" || !!outputs?.[path]?.addedTo || disputed?.[path] !== undefined;
  let last = writers.findLastIndex((run) => hash === undefined || leftThese(run));
  // Rows that runs appended are still theirs after a person has added one.
  if (last < 0 && writers.length > 0 && keepsOlder(writers.at(-1)!)) last = writers.length - 1;
  if (last < 0) return [];
  // A formatter is not the author of the source that it tidied.
  if (languageOf(path) && writers[last]!.outputs?.[path]?.how === "updated") return [];
  let first = last;
  while (first > 0 && keepsOlder(writers[first]!)) first--;
  return writers.slice(first, last + 1);
}

/** Files in a crowded output folder have no recorded hashes, so each command's latest run that filled it counts. */
function bulkAuthorsOf(path: string, writers: Map<string, RunRecord[]>): RunRecord[] {
  const folders = [...ancestry(path), "."].slice(1);
  const runs = folders.flatMap((folder) => [
    ...(writers.get(folder) ?? []).filter((run) => run.outputFolders?.[folder]),
    ...writers.get(`${folder}/`) ?? [],
  ]);
  return [...new Map(runs.map((run) => [run.command.join("\0"), run])).values()];
}
