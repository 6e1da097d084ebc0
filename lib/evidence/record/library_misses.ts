// A store such as Zarr's takes a missing chunk for zeros, and a model's folder may lack an optional file. So a path that
// a library sought in vain outside the repository counts if it lies among data that the run read.

import { NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { ancestry, isWithin, parentOf } from "../../base/paths.ts";
import { isTemporaryRoot } from "../../platform/system_paths.ts";
import { homeFolder } from "../../platform/user.ts";
import type { Observation } from "../observe/observation.ts";

/** Adds such paths to those that the project's own code missed. Where they are too many, their folder counts whole. */
export function addLibraryMisses(observation: Observation): void {
  if (observation.libraryMisses.size === 0) return;
  const folders = foldersOfData(observation);
  const missed = observation.libraryMisses.values().filter((path) =>
    !observation.wrote(path) && !path.endsWith(".lock")
  );
  const byFolder = Map.groupBy(missed, (path) => ancestry(parentOf(path)).find((above) => folders.has(above)));
  for (const [folder, paths] of byFolder) {
    if (folder === undefined) continue;
    if (observation.outsideMisses.size + paths.length > NAMED_INPUTS_MAX) observation.readWhole(folder);
    else for (const path of paths) observation.outsideMisses.add(path);
  }
}

/** The outside folders in which the run read data, less those that hold all kinds of things. */
function foldersOfData({ touches, places }: Observation): Set<string> {
  const read = touches.entries().filter(([path, { inside, read }]) =>
    !inside && read === "data" && places.matters({ path, inside })
  );
  const folders = new Set(read.map(([path]) => parentOf(path)));
  const isGeneral = (folder: string): boolean =>
    isTemporaryRoot(folder) || isWithin(folder, homeFolder()) || isWithin(folder, places.root);
  return new Set(folders.values().filter((folder) => !isGeneral(folder)));
}
