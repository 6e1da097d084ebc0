// Whether a file is still as the snapshot found it before the run.

import { CLOCK_SLACK_MS } from "../../base/limits.ts";
import type { Present } from "../inputs/present.ts";
import { isBuildProduct, ranBuildTool } from "./build_products.ts";
import { textOfCommand } from "./command_scripts.ts";
import type { FinishedRun } from "./finished_run.ts";
import { type Stat, statFile } from "./snapshot.ts";

/** Gives a function that stats each file once, however often it is asked. */
export function statsAfterRun(present: Present): (path: string) => Stat | undefined {
  return present.once("stats after the run", () => {
    const stats = new Map<string, Stat | undefined>();
    const stat = (path: string): Stat | undefined => statFile(present.root, path);
    return (path: string) => stats.getOrInsertComputed(path, stat);
  });
}

/** For a file whose hash at the start is remembered, one stat both finds the hash and shows that it has not changed. */
export function noteKnownHashes(paths: string[], { before, present }: FinishedRun): void {
  const statNow = statsAfterRun(present);
  for (const path of paths) {
    const stamp = before.stats.get(path)?.stamp;
    const hash = stamp && present.cache.known(path, stamp);
    if (hash && statNow(path)?.stamp === stamp) present.noteHash(path, hash);
  }
}

/** Call this only after the file has been hashed. Its stat is cached, so an edit after the first call is not seen. */
export function changedSinceStart(path: string, finished: FinishedRun): boolean {
  const { before, present, startedMs } = finished;
  const was = before.stats.get(path);
  const now = statsAfterRun(present)(path);
  const statMoved = was ? was.stamp !== now?.stamp : now !== undefined && now.changedMs > startedMs - CLOCK_SLACK_MS;
  if (!statMoved) return false;
  if (was?.contentStamp === now?.contentStamp && mayHaveMovedCtime(path, finished)) return false;
  // A build tool also links and renames its products in ways that no single path shows.
  return !(ranBuildTool(finished) && isBuildProduct(path, finished));
}

/** Making a hard link to a file moves its ctime and nothing else, and so does setting its mode. */
function mayHaveMovedCtime(path: string, finished: FinishedRun): boolean {
  const { observation, present } = finished;
  const { deep, setMode } = observation.touches.get(path) ?? {};
  // What an unobserved script does shows only in its text.
  const setsModesUnseen = (): boolean => observation.blindSpots.size > 0 && /\bchmod\b/.test(textOfCommand(finished));
  return !!deep || !!setMode || present.once("sets modes unseen", setsModesUnseen);
}
