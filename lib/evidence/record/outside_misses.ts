// Libraries and programs look in vain for countless paths outside the repository. A few of them bear on the result.

import { basename } from "pathe";
import { NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { ancestry, parentOf } from "../../base/paths.ts";
import type { Observation } from "../observe/observation.ts";
import { look } from "../outside/looks.ts";
import { textOfCommand } from "./command_scripts.ts";
import type { FinishedRun } from "./finished_run.ts";

/** Tells what the run found behind the repository's links from what it missed there. */
export async function sortLooksBehindLinks({ observation: { outside }, present }: FinishedRun): Promise<void> {
  const paths = [...outside.behindLinks];
  const existing = new Set(paths.length > 0 ? await look(present.root, "findExisting", { paths }) : []);
  for (const path of paths) {
    if (existing.has(path)) outside.found.add(path);
    else outside.missed.add(path);
  }
}

/** Adds those few to the paths that the project's own code missed. */
export function addMissesThatCount(finished: FinishedRun): void {
  const { observation, observation: { places, outside } } = finished;
  const mayCount = (path: string): boolean =>
    !places.spell(path).inside && !observation.wrote(path) && !path.endsWith(".lock");
  const withoutHook = [...outside.missedWithoutHook].filter((path) => mayCount(path) && !/\/s?bin\/[^/]*$/.test(path));
  addAmongData([...outside.missedByLibrary.values().filter(mayCount), ...withoutHook], observation);
  if (withoutHook.length === 0) return;

  // Nothing tells a script's own look from its interpreter's, except that the script names the file.
  const words = new Set(textOfCommand(finished).split(/[^\w.+-]+/));
  const named = withoutHook.filter((path) => words.has(basename(path)) && places.matters({ path, inside: false }));
  for (const path of named.slice(0, NAMED_INPUTS_MAX)) outside.missed.add(path);
}

/**
 * A store such as Zarr's takes a missing chunk for zeros, and a model's folder may lack an optional file. So a path
 * counts if it lies among data that the run read. Where there are too many, their folder counts whole.
 */
function addAmongData(paths: string[], observation: Observation): void {
  if (paths.length === 0) return;
  const { missed } = observation.outside;
  const folders = foldersOfData(observation);
  const byFolder = Map.groupBy(paths, (path) => ancestry(parentOf(path)).find((above) => folders.has(above)));
  for (const [folder, inFolder] of byFolder) {
    if (folder === undefined) continue;
    if (missed.size + inFolder.length > NAMED_INPUTS_MAX) observation.readWhole(folder);
    else for (const path of inFolder) missed.add(path);
  }
}

/** The outside folders in which the run read data, less those that hold all kinds of things. */
function foldersOfData({ touches, places }: Observation): Set<string> {
  const read = touches.entries().filter(([path, { inside, read }]) =>
    !inside && read === "data" && places.matters({ path, inside })
  );
  const folders = new Set(read.map(([path]) => parentOf(path)));
  return new Set(folders.values().filter((folder) => !places.isGeneralFolder(folder)));
}
