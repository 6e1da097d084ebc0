// Who changed a file while a run went on. Where no observer saw the write, it looks just like a person's edit.

import { RUN_END_MS } from "../../base/limits.ts";
import { ancestry, parentOf } from "../../base/paths.ts";
import { isNotebook, isSource } from "../../code/language.ts";
import { type RunRecord, sweepKey } from "../runs/run_record.ts";
import { isBuildProduct, ranBuildTool } from "./build_products.ts";
import { type FinishedRun, isSameCommand } from "./finished_run.ts";
import type { Stat } from "./snapshot.ts";

export type Changed = { path: string; was: Stat | undefined; now: Stat };

/** `either` is this run or one beside it; `unknown` is this run or a person. */
export type Author = "us" | "others" | "either" | "unknown";

/** Whether a recorded run wrote this file, by name or as one of many in a folder. */
export function hasOutput(run: RunRecord, path: string): boolean {
  return !!run.outputs?.[path] || ancestry(path).some((folder) => run.outputFolders?.[folder]);
}

/** Earlier runs of the same script. With other arguments it may do another job, which then writes more files. */
function similarRuns(changeCount: number, finished: FinishedRun): RunRecord[] {
  const sweep = sweepKey({ command: finished.command, folder: finished.invocation.folder });
  const wroteAsMany = (run: RunRecord): boolean =>
    !!run.outputFolders || Object.keys(run.outputs ?? {}).length >= changeCount;
  return finished.earlier.filter((run) =>
    isSameCommand(run, finished) || (sweepKey(run) === sweep && wroteAsMany(run))
  );
}

export function authorsOf(changes: Changed[], finished: FinishedRun): Map<Changed, Author> {
  const { observation, peers } = finished;
  const similar = observation.mayWriteUnseen ? similarRuns(changes.length, finished) : [];
  const authorOf = ({ path, was }: Changed): Author => {
    if (observation.wrote(path)) return peers.wrote(path) || peers.disputes(path) ? "either" : "us";
    if (peers.wrote(path)) return "others";
    const isProduct = isBuildProduct(path, finished);
    // A command seldom writes source, and people often do while one runs.
    if (isSource(path) && !isProduct) {
      if (was) return "others";
      if (!isNotebook(path)) return "unknown";
    }
    const mayHaveWritten = (run: RunRecord): boolean =>
      !!run.disputed?.[path] || (hasOutput(run, path) && !run.outputs?.[path]?.guessed);
    const isOurs = !was || isProduct || similar.some(mayHaveWritten);
    if (peers.mayWriteUnseen) return isOurs ? "either" : "others";
    return isOurs ? "us" : "unknown";
  };
  return new Map(changes.map((change) => [change, authorOf(change)]));
}

/** A new file is taken for the run's output. This says whether a person may as well have created it. */
export function mayBeCreatedByHand({ path, was, now }: Changed, finished: FinishedRun): boolean {
  const { observation, earlier, ignored } = finished;
  if (was || observation.blindSpots.size === 0 || observation.wrote(path)) return false;
  const isNewProgram = now.isExecutable && ranBuildTool(finished);
  if (isNewProgram || isBuildProduct(path, finished) || ignored.entryFor(parentOf(path))) return false;
  const runs = earlier.filter((run) => isSameCommand(run, finished));
  if (runs.some((run) => hasOutput(run, path))) return false;
  // Some commands leave a file with a new name each time, such as a dated log.
  const extensionOf = (name: string): string | undefined => /\.[a-z]{1,5}$/.exec(name)?.[0];
  const { outputs = {}, outputFolders } = runs.at(-1) ?? {};
  const isSimilar = (other: string): boolean =>
    outputs[other]!.how === "created" && extensionOf(other) === extensionOf(path);
  return !outputFolders && !Object.keys(outputs).some(isSimilar);
}

/** A person may edit a setting during two runs in a row, but hardly just as the second one ends. */
export function changesWithEachRun({ path, now }: Changed, finished: FinishedRun): boolean {
  const { startedMs, endedMs } = finished;
  const isAtTheEnd = endedMs - now.changedMs < Math.max(RUN_END_MS, (endedMs - startedMs) / 20);
  return isAtTheEnd && !!similarRuns(1, finished).at(-1)?.outputs?.[path];
}

/** Whether a file that went missing during the run may have been an input that a person took away. */
export function mayBeTakenAway(path: string, finished: FinishedRun): boolean {
  const { observation, peers, earlier } = finished;
  return !observation.wrote(path) && !peers.wrote(path) && !peers.mayWriteUnseen && !isBuildProduct(path, finished) &&
    !earlier.some((run) => hasOutput(run, path));
}
