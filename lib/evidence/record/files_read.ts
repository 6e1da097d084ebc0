// Which files of the repository a run read, and what they held when it did.

import { isWithin } from "../../base/paths.ts";
import { changedSinceStart, noteKnownHashes } from "./changed_since_start.ts";
import type { FinishedRun } from "./finished_run.ts";
import { hashesAsLoaded } from "./hashes_as_loaded.ts";
import type { Outputs } from "./record_outputs.ts";
import { ranNotebook } from "./record_parts.ts";
import { statFile } from "./snapshot.ts";

export type FilesRead = {
  /** Each file that was seen being read, in order of path, with its hash at the time if that is known. */
  read: Map<string, string | undefined>;
  /** The paths that were looked for or looked at, and not read. */
  sought: string[];
  /** Someone changed these during the run, and nothing tells what the run got. */
  changedDuring: string[];
  /** Someone changed these after the run had loaded them. */
  editedAfterLoading: string[];
};

export async function findFilesRead(finished: FinishedRun, { own, outputs }: Outputs): Promise<FilesRead> {
  const { paths, sought } = readsAndSearches(finished, own);
  const unwritten = paths.filter((path) => !own.has(path));
  noteKnownHashes(unwritten, finished);
  const hashesNow = await finished.present.hashAll(unwritten);
  // Looked at after hashing, so that an edit in between is caught too.
  const edited = unwritten.filter((path) => changedSinceStart(path, finished));
  const asLoaded = await hashesAsLoaded(edited, finished);

  const hashWhenRead = (path: string): string | undefined => {
    if (!own.has(path)) return asLoaded.get(path) ?? hashesNow.get(path);
    // A notebook that is executed in place is written back with the code that ran.
    return ranNotebook(path, finished) ? outputs[path]?.hash : outputs[path]?.before?.hash;
  };
  return {
    read: new Map(paths.map((path) => [path, hashWhenRead(path)])),
    sought,
    changedDuring: edited.filter((path) => !asLoaded.has(path)),
    editedAfterLoading: [...asLoaded.keys()],
  };
}

/** Hooks report attempts, so a "read" of what never existed was a search for it. */
function readsAndSearches(
  { observation, before, present }: FinishedRun,
  own: Outputs["own"],
): { paths: string[]; sought: string[] } {
  const paths = new Set<string>();
  const sought: string[] = [];
  for (const [path, touch] of observation.touches) {
    if (!touch.inside) continue;
    // Writing into a file leaves the remainder as it was, which is as good as reading it.
    const updatedInPlace = touch.wrote === "update" && !touch.addedTo && own.has(path);
    const reads = touch.read || updatedInPlace;
    const isFile = before.stats.has(path) || (reads && !own.has(path) && statFile(present.root, path));
    if (reads && isFile) paths.add(path);
    else if (touch.read || touch.looked) sought.push(path);
    if (touch.deep && touch.read && before.folders.has(path)) {
      for (const file of before.stats.keys()) if (isWithin(path, file)) paths.add(file);
    }
  }
  return { paths: [...paths].sort(), sought };
}
