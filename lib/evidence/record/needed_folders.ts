// A program that writes `out/a.txt` and never makes `out` works only where that folder already is. Git keeps no empty
// or ignored folder, so such a check can pass for its author and fail in every other clone.

import { CLOCK_SLACK_MS, NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { foldersAbove } from "../../base/paths.ts";
import { infoOf } from "../inputs/path_kinds.ts";
import type { FinishedRun } from "./finished_run.ts";

/** The folders that the run wrote into without making or looking for them. Those that hold an input are left out. */
export function findNeededFolders(inputs: string[], finished: FinishedRun): string[] {
  const { observation } = finished;
  if (observation.mayWriteUnseen || observation.foldersWrittenInto.size === 0) return [];
  const implied = foldersAbove(inputs).add(".");
  const wasTakenForGranted = (folder: string): boolean => {
    const { looked, listed } = observation.touches.get(folder) ?? {};
    return !looked && !listed && !observation.madeFolders.has(folder) && !observation.wrote(folder);
  };
  return [...observation.foldersWrittenInto.difference(implied)]
    .filter((folder) => wasTakenForGranted(folder) && wasThereBefore(folder, finished))
    .sort().slice(0, NAMED_INPUTS_MAX);
}

function wasThereBefore(folder: string, { before, present, startedMs }: FinishedRun): boolean {
  // The snapshot lacks empty folders.
  const createdMs = infoOf(folder, present)?.birthtime?.getTime() || Infinity;
  return before.folders.has(folder) || createdMs < startedMs - CLOCK_SLACK_MS;
}
