// People edit code while a long run goes on. The run rests on the version that it loaded, if that is known.

import { parseUnits } from "../../code/parse_units.ts";
import { cachedParts, cachedUnits, readSource } from "../../code/source_cache.ts";
import { touchedUnits } from "../../code/units.ts";
import { keepCopy } from "../inputs/copies.ts";
import type { FinishedRun } from "./finished_run.ts";
import { type Stat, statFile } from "./snapshot.ts";

/** A file's size and mtime, in the form that the hooks log. */
function versionOf(stat: Stat | undefined): string {
  return `${stat?.bytes} ${stat?.writtenMs}`;
}

/** `paths` changed during the run. Gives the hash that each had when the run loaded it, if that is known for certain. */
export async function hashesAsLoaded(paths: string[], finished: FinishedRun): Promise<Map<string, string>> {
  const { before, observation, present: { root } } = finished;
  const hashes = new Map<string, string>();
  for (const path of paths) {
    const held = before.held.get(path);
    const versions = observation.loads.versions.get(path);
    const execution = observation.executions.get(path);
    const wasOnlyLoaded = execution
      ? observation.touches.get(path)?.read === "code"
      : observation.loads.keysParsed(path);
    if (!held || !versions || !wasOnlyLoaded) continue;
    const later = [...versions].filter((version) => version !== versionOf(before.stats.get(path)));
    if (later.length > 0) {
      // A worker that starts after the edit loads the file again.
      const isPresent = later.every((version) => version === versionOf(statFile(root, path)));
      if (!execution || !isPresent || !await meansTheSame(path, held, readSource(root, path))) continue;
      // Its lines have moved, so they no longer tell which functions ran.
      execution.unmarked = true;
    }
    const hash = await keepCopy(root, held);
    // These are looked up by hash from here on, and can no longer be parsed from the disk.
    await cachedUnits(root, path, hash, () => held);
    await cachedParts(root, path, hash, () => held);
    hashes.set(path, hash);
  }
  return hashes;
}

async function meansTheSame(path: string, before: Uint8Array, after: Uint8Array | undefined): Promise<boolean> {
  const was = await parseUnits(path, before);
  const now = after && await parseUnits(path, after);
  return !!was && !!now && touchedUnits(was, now).length === 0;
}
