// Paths outside the repository of which the run used only that they are there, or where they lead.

import { NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { ancestry, parentOf } from "../../base/paths.ts";
import { isInSharedMemory } from "../../platform/system_paths.ts";
import type { Observation, Touch } from "../observe/observation.ts";
import { look } from "../outside/looks.ts";
import type { Destination } from "../outside/measure.ts";
import { type FoundPath, watch } from "../outside/watched.ts";
import type { FinishedRun } from "./finished_run.ts";

/** Gives the ids under which this clone keeps them. Where they are too many, their folders count as read instead. */
export async function recordFound(finished: FinishedRun): Promise<string[]> {
  const { observation, present } = finished;
  const paths = await foundPathsThatCount(finished);
  if (paths.length > NAMED_INPUTS_MAX) {
    const folders = new Set(paths.map(({ path }) => parentOf(path)));
    for (const folder of folders) if (!observation.places.isGeneralFolder(folder)) observation.readWhole(folder);
    return [];
  }
  const found = Object.fromEntries(paths.map((it) => [present.keys.idOf(JSON.stringify(it)), it]));
  await watch(present.workspace, { found });
  return Object.keys(found);
}

async function foundPathsThatCount({ observation, present, startedMs }: FinishedRun): Promise<FoundPath[]> {
  const { places, outside: { found, resolved } } = observation;
  const onWayToInputs = pathsLeadingTo(({ read, listed, globbed }) => read ?? listed ?? globbed, observation);
  const onWayToOutputs = pathsLeadingTo(({ wrote }) => wrote, observation);
  // An input is compared by the path that the run gave, so that covers the folders and links on the way.
  const paths = [...found.union(resolved)].filter((path) =>
    !onWayToInputs.has(path) && !onWayToOutputs.has(path) && !observation.wrote(path) && !isInSharedMemory(path) &&
    !places.spell(path).inside && places.matters({ path, inside: false })
  ).sort();
  const destinations = paths.length > 0 ? await look(present.root, "findDestinations", { paths }) : [];

  function counts(path: string, { realPath, createdMs }: Destination): boolean {
    if (createdMs >= startedMs) return false;
    return onWayToInputs.has(realPath) || (found.has(path) && !onWayToOutputs.has(realPath));
  }
  return paths.flatMap((path, at) => {
    const destination = destinations[at];
    if (!destination || !counts(path, destination)) return [];
    return { path, realPath: destination.realPath, isFolder: destination.isFolder };
  });
}

/** The outside paths that were used in this way, and the folders above them. */
function pathsLeadingTo(isUsed: (touch: Touch) => unknown, { touches }: Observation): Set<string> {
  const used = touches.entries().filter(([, touch]) => !touch.inside && isUsed(touch));
  return new Set(used.flatMap(([path]) => ancestry(path)));
}
