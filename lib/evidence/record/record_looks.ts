// What a run learnt from names alone: listings, and paths that it found or missed without reading them.

import { NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { ancestry, foldersAbove, isWithin, parentOf } from "../../base/paths.ts";
import { isMakefile } from "../../code/language.ts";
import { statIfPresent } from "../../store/files.ts";
import { matchTest } from "../inputs/glob_names.ts";
import { crowdedFolders, type TreePlan } from "../inputs/trees.ts";
import type { Touch } from "../observe/observation.ts";
import { packageInPlaceOf } from "../verdicts/changed_code.ts";
import { modulesNamed } from "../verdicts/changed_inputs.ts";
import type { FinishedRun } from "./finished_run.ts";
import { moduleRivals } from "./module_rivals.ts";
import type { Outputs } from "./record_outputs.ts";

/** Tools probe every folder for these, to keep out of installed packages. */
const ENVIRONMENT_PROBE = /\/(pyvenv\.cfg|conda-meta\/history|(bin|Scripts)\/[aA]ctivate[.\w]*)$/;

/** `crowded` are the folders whose files are already one tree. */
type Seen = { sought: string[]; read: string[]; crowded: string[] };

type Looks = { absent: string[]; present: string[]; trees: TreePlan[] };
type Glob = { folder: string; matching: string };

const MAKE_WILDCARD = /wildcard|\*/;
/** Such as `%.o: %.c` or `.c.o:`. */
const MAKE_PATTERN_RULE = /%|^\.\w+\.\w+:/m;

/** The paths and folders of which only the existence or the names count. */
export function recordLooks(finished: FinishedRun, { own }: Outputs, seen: Seen): Looks {
  const { observation, before } = finished;
  const existed = (path: string): boolean => existedBefore(path, before);
  const looked = looksThatCount(seen, own, finished);
  const byMake = listingsOfMake(seen.read, finished);
  const listings = new Set([...listedBy("own", finished), ...byMake.used, ...searchedFromOutside(finished)]);
  const globs = globsInside(finished);
  const rivals = moduleRivals(looked.filter((path) => !existed(path)), observation);

  // A path needs no entry of its own if a tree already covers it.
  const isSearched = searchedTest(globs, finished);
  const unlisted = looked.filter((path) =>
    !rivals.paths.has(path) && !listings.has(parentOf(path)) && !isSearched(path)
  );
  const walked = seen.crowded.filter((folder) => [...listings].filter((path) => isWithin(folder, path)).length > 1);
  const crowded = [...new Set([...walked, ...crowdedFolders([...listings, ...unlisted], NAMED_INPUTS_MAX)])];
  const isUncovered = (path: string): boolean => !crowded.some((folder) => isWithin(folder, path));
  const named = unlisted.filter(isUncovered).sort();

  // A script can have a package of its own name beside it. Only a new one may hide a module.
  const namesakes = [...observation.executions.keys()].flatMap((path) => packageInPlaceOf(path) ?? [])
    .filter((path) => existed(path) || (observation.wrote(path) && finished.present.exists(path)));
  const testFiles = observation.testNames.size > 0 ? { tests: [...observation.testNames].sort() } : "tests";
  return {
    absent: named.filter((path) => !existed(path)),
    present: [...new Set([...named.filter(existed), ...namesakes])],
    trees: [
      ...crowded.map((folder): TreePlan => ({ folder, select: "names" })),
      ...[...listings].filter(isUncovered).map((folder): TreePlan => ({ folder, select: "listing" })),
      ...globs.map(({ folder, matching }): TreePlan => ({ folder, select: { matching } })),
      ...byMake.assumed.map((folder): TreePlan => ({ folder, select: "listing", assumed: true })),
      ...rivals.trees,
      ...testRoots(finished).map((folder): TreePlan => ({ folder, select: testFiles })),
      ...Array.from(
        observation.searches,
        ([folder, all]): TreePlan => ({ folder, select: { named: [...all].sort() } }),
      ),
    ],
  };
}

function existedBefore(path: string, before: FinishedRun["before"]): boolean {
  return before.stats.has(path) || before.folders.has(path);
}

/** Leaves out what the run wrote, and the folders whose existence follows from the files that it read or wrote. */
function looksThatCount({ sought, read }: Seen, own: Set<string>, finished: FinishedRun): string[] {
  const { observation, before } = finished;
  const implied = new Set([".", ...own, ...foldersAbove([...read, ...own])]);
  // SQLite makes and removes this file even to read, and would have read what another connection had left in it.
  const isLogOfDatabase = (path: string): boolean => path.endsWith("-wal") && read.includes(path.slice(0, -4));
  return sought.filter((path) => {
    if (implied.has(path) || (observation.wrote(path) && !isLogOfDatabase(path))) return false;
    return existedBefore(path, before) ? observation.touches.get(path)?.looked !== "tests" : wasMissed(path, finished);
  });
}

function listedBy(who: Touch["listed"], { observation, before }: FinishedRun): string[] {
  return [...observation.touches]
    .filter(([path, { inside, listed }]) => inside && listed === who && !before.stats.has(path))
    .map(([path]) => path);
}

/** `make` lists every folder that it works in, but only a wildcard or a pattern acts on a name that it was not given. */
function listingsOfMake(read: string[], finished: FinishedRun): { used: string[]; assumed: string[] } {
  const rules = makeRules(read, finished);
  const folders = listedBy("make", finished);
  if (MAKE_WILDCARD.test(rules)) return { used: folders, assumed: [] };
  return { used: [], assumed: MAKE_PATTERN_RULE.test(rules) ? folders : [] };
}

/** The patterns that were searched for in the repository, except in folders that the run itself made. */
function globsInside({ observation }: FinishedRun): Glob[] {
  return [...observation.globs]
    .filter(([folder]) => observation.touches.get(folder)?.inside && !observation.wrote(folder))
    .flatMap(([folder, patterns]) => [...patterns].map((matching) => ({ folder, matching })));
}

/** Tells whether a path matches one of the globs, or is a folder that such a search opened on its way. */
function searchedTest(globs: Glob[], { observation }: FinishedRun): (path: string) => boolean {
  const tests = globs.map(({ folder, matching }) => matchTest(folder, matching));
  return (path) => {
    const touch = observation.touches.get(path);
    return tests.some((matches) => matches(path)) || (!!touch?.globbed && touch.looked === "native");
  };
}

/** The topmost folders in which a test runner looked for tests. */
function testRoots(finished: FinishedRun): string[] {
  const folders = new Set(listedBy("tests", finished));
  return [...folders].filter((path) => path === "." || !folders.has(parentOf(path)));
}

/** A pattern that starts above the repository may lead into it, and there every name counts. */
function searchedFromOutside({ observation }: FinishedRun): string[] {
  if (!observation.hasDeepOutsideGlob) return [];
  return [...observation.touches].filter(([, { inside, globbed }]) => inside && globbed).map(([path]) => path);
}

/** Whether the absence of a path, which the snapshot lacks, is worth recording. */
function wasMissed(path: string, { before, present }: FinishedRun): boolean {
  if (ENVIRONMENT_PROBE.test(path) || ancestry(path).some((above) => before.stats.has(above))) return false;
  if (before.worktrees.some((folder) => isWithin(folder, path))) return false;
  try {
    // The snapshot also lacks empty folders, sockets and pipes.
    const now = statIfPresent(`${present.root}/${path}`);
    return !now || now.isFile;
  } catch {
    // Programs also probe for texts that no disk could take as a name.
    return false;
  }
}

function makeRules(read: string[], { present }: FinishedRun): string {
  return read.filter((path) => isMakefile(path) && present.exists(path))
    .map((path) => Deno.readTextFileSync(`${present.root}/${path}`)).join("\n");
}

export function absentModulesOf({ observation, present }: FinishedRun): Record<string, string[]> {
  return Object.fromEntries([...observation.absentModules].map(([folder, names]) => {
    // A module that the run went on to generate is not missing.
    for (const path of modulesNamed(folder, names, present)) {
      if (observation.wrote(path)) names.delete(path.slice(path.lastIndexOf("/") + 1).split(".")[0]!);
    }
    return [folder, [...names].sort()];
  }));
}
