import { NAMED_INPUTS_MAX, NAMED_OUTPUTS_MAX, RECORDING_MS_MAX } from "../../base/limits.ts";
import { ancestry, byPath, isWithin, parentOf } from "../../base/paths.ts";
import { isInSharedMemory, isTemporaryRoot } from "../../platform/system_paths.ts";
import { withoutHome } from "../../platform/user.ts";
import { crowdedFolders } from "../inputs/trees.ts";
import type { Observation, Touch } from "../observe/observation.ts";
import { isInLibraryCache } from "../outside/kinds.ts";
import { look } from "../outside/looks.ts";
import type { OutsideFile } from "../outside/measure.ts";
import { watch } from "../outside/watched.ts";
import type { FinishedRun } from "./finished_run.ts";
import { outermost } from "./outermost.ts";

export type Outside = {
  outside: Record<string, string | null>;
  outsideOutputs: Record<string, string>;
  changedDuring: string[];
  /** Each file that was read, named and marked as in `outsideOutputs`; with no mark if the run then changed it. */
  read: Map<string, string | undefined>;
};

/** `seen` is one file that was read. `folder` covers many. `assumed` may have been read, unseen. */
type Input = { path: string; kind: "seen" | "folder" | "module" | "listing" | "assumed" };

/**
 * What a later run must find in an outside file to take it for this run's output. Only the size: a hash of each
 * checkpoint would take long, and times move when a file is merely touched to keep it from being purged.
 */
function markOf({ bytes }: OutsideFile): string {
  return `${bytes} bytes`;
}

/** What a run read and wrote outside the repository. This clone watches the inputs from now on. */
export async function recordOutside(finished: FinishedRun, unownedModules: string[]): Promise<Outside> {
  const { observation, present, startedMs, endedMs } = finished;
  // Which folders hold the toolchain is known only now that every program has been seen.
  const touches = [...observation.touches].filter(([path, { inside }]) =>
    !inside && observation.places.matters({ path, inside })
  );
  const changedInRun = ({ path, timesMs }: OutsideFile): boolean =>
    observation.wrote(path) === "replace" || timesMs.some((ms) => ms > startedMs && ms <= endedMs + RECORDING_MS_MAX);
  const written = touches.filter(([path, { wrote }]) => wrote && !isInSharedMemory(path)).map(([path]) => path);
  const found = written.length > 0 ? await look(present.root, "listData", { paths: written }) : [];
  const outputs = new Map(found.filter(changedInRun).map((file) => [file.path, file]));

  const result: Outside = { outside: byPath(), outsideOutputs: byPath(), changedDuring: [], read: new Map() };
  const watched: string[] = [];
  const modules = unownedModules.map((path): Input => ({ path, kind: "module" }));
  for (const { path, kind } of [...inputsOf(touches, finished), ...modules]) {
    if (isInSharedMemory(path)) {
      if (!observation.wrote(path)) result.outside[path] = null;
      continue;
    }
    const measured = await look(present.root, "measureData", { path, fileOnly: kind === "seen" });
    if (!measured) continue;
    const [only] = kind === "seen" ? measured.files : [];
    if (only && !isRealInput(path, only, finished)) continue;
    if (kind === "module" && isScratchModule(path, measured.files, finished)) continue;
    watched.push(path);
    result.outside[withoutHome(path)] = measured.guessable ? present.keys.keyed(measured.hash) : measured.hash;
    // Every run that may have read a whole folder may also write there, and would then depend on all the other such runs.
    const isWholeGuess = kind === "assumed" && measured.files.length > 1;
    for (const file of measured.files) {
      const name = withoutHome(file.path);
      const changed = changedInRun(file);
      if (changed && observation.mayWriteUnseen) outputs.set(file.path, file);
      if (changed && !outputs.has(file.path)) result.changedDuring.push(name);
      if (isWholeGuess) continue;
      if (!changed) result.read.set(name, markOf(file));
      else if (kind === "seen") result.read.set(name, undefined);
    }
  }
  await watch(present.workspace, { data: watched });
  const own = [...outputs.values()].filter(({ path }) => !isInLibraryCache(path));
  return { ...result, outsideOutputs: nameOutputs(own) };
}

/** Tests make a `site-packages` of their own in a temporary folder. Writes in such a folder are not followed. */
function isScratchModule(path: string, files: OutsideFile[], { startedMs }: FinishedRun): boolean {
  return ancestry(path).some(isTemporaryRoot) && files.every(({ createdMs }) => createdMs >= startedMs);
}

/** Whether a file that was seen being read counts. `path` is as the run spelt it, and `file` is where that leads. */
function isRealInput(path: string, file: OutsideFile, { observation, startedMs }: FinishedRun): boolean {
  // A file that the run opened for both reading and writing held nothing if it is an empty lock, or new.
  const isNew = file.createdMs >= startedMs && !isInLibraryCache(path);
  if ((file.bytes === 0 || isNew) && observation.wrote(path)) return false;
  return isInLibraryCache(path) || observation.places.matters(observation.places.spell(file.path));
}

function inputsOf(touches: [string, Touch][], { observation }: FinishedRun): Input[] {
  const pathsWhere = (test: (touch: Touch, path: string) => unknown): string[] =>
    touches.filter(([path, touch]) => test(touch, path)).map(([path]) => path);
  // What a library downloaded for this run is what the next run will read.
  const files = pathsWhere(({ read, wrote, assumed, deep, listed }, path) =>
    (read && !assumed && !listed && !deep) || (wrote && isInLibraryCache(path))
  );
  const crowded = fewFoldersFor(files, NAMED_INPUTS_MAX);
  const isUncovered = (path: string): boolean => !crowded.some((folder) => isWithin(folder, path));
  const written = pathsWhere(({ wrote }) => wrote);
  // A folder in which the run only writes is more often scratch space that it tidies than a place that it searches,
  // unless it looks there for another kind of file than it writes.
  const isSearched = (folder: string): boolean =>
    files.some((path) => isWithin(folder, path)) || !written.some((path) => isWithin(folder, path));
  const patternsThatCount = (folder: string): string[] => {
    const patterns = patternsFor(folder, observation);
    if (isSearched(folder)) return patterns;
    return patterns.filter((pattern) =>
      !written.some((path) => isWithin(folder, path) && path.endsWith(pattern.slice(1)))
    );
  };
  const listings = pathsWhere(({ listed, globbed }, path) =>
    (listed === "own" || globbed) && !observation.wrote(path) && isUncovered(path)
  )
    .filter((folder) => !isTemporaryRoot(folder) && patternsThatCount(folder).length > 0);
  const walked = fewFoldersFor(listings, NAMED_INPUTS_MAX);
  const guessed = pathsWhere(({ read, assumed }, path) => read && assumed && !isTemporaryRoot(path));
  const guessedFolders = fewFoldersFor(guessed, NAMED_INPUTS_MAX);
  return [
    ...[...crowded, ...walked].map((folder): Input => ({ path: `${folder}/`, kind: "folder" })),
    ...pathsWhere(({ read, deep }) => read && deep).map((path): Input => ({ path, kind: "folder" })),
    ...files.filter(isUncovered).map((path): Input => ({ path, kind: "seen" })),
    ...listings.filter((path) => !walked.some((folder) => isWithin(folder, path)))
      .flatMap((folder) => patternsThatCount(folder).map((pattern) => `${folder}/${pattern}`))
      .map((path): Input => ({ path, kind: "listing" })),
    ...[...guessedFolders, ...guessed.filter((path) => !guessedFolders.some((folder) => isWithin(folder, path)))]
      .map((path): Input => ({ path, kind: "assumed" })),
  ];
}

/** Outside the repository a glob narrows a listing only if it is as plain as `*.csv`. */
function patternsFor(folder: string, { globs, touches, hasDeepOutsideGlob }: Observation): string[] {
  const patterns = [...globs.get(folder) ?? []];
  const arePlain = patterns.length > 0 && patterns.every((pattern) => /^\*[^*?[/]*$/.test(pattern));
  return arePlain && !hasDeepOutsideGlob && touches.get(folder)?.listed !== "own" ? patterns : ["*"];
}

/** The folders to record in place of their contents, when there are too many paths to name. */
function fewFoldersFor(paths: string[], max: number): string[] {
  const crowded = crowdedFolders(paths, max).flatMap((folder) => folder === "." ? paths.map(parentOf) : folder);
  const folders = [...new Set(crowded)].filter((folder) => folder !== "" && !isTemporaryRoot(folder));
  return outermost(folders);
}

function nameOutputs(files: OutsideFile[]): Record<string, string> {
  const crowded = fewFoldersFor(files.map(({ path }) => path), NAMED_OUTPUTS_MAX);
  const uncovered = files.filter(({ path }) => !crowded.some((folder) => isWithin(folder, path)));
  return byPath([
    ...crowded.map((folder): [string, string] => [`${withoutHome(folder)}/`, "many files"]),
    ...uncovered.map((file): [string, string] => [withoutHome(file.path), markOf(file)]),
  ]);
}
