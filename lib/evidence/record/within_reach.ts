// A run that loads unknown native code is assumed to read every data file. Such code seldom reads prose, a figure or
// another run's output, so one of those counts only if the run names it, looks for it or lists its folder.

import { basename } from "pathe";
import { extensionOf, parentOf } from "../../base/paths.ts";
import { isSource } from "../../code/language.ts";
import { isGivenData, isProse } from "../inputs/trees.ts";
import type { FinishedRun } from "./finished_run.ts";
import { textWithSettings } from "./outside_reach.ts";
import type { Outputs } from "./record_outputs.ts";
import { type Guesses, madeDownstream } from "./record_trees.ts";

/** The words by which a script can name a file, or build its path. */
function namesOf(path: string): string[] {
  const extension = extensionOf(path);
  return [...path.split("/"), basename(path, extension), extension].filter((word) => word !== "");
}

/** Each word that may be part of a path, and each extension. */
function wordsIn(text: string): Set<string> {
  const words = text.split(/[^\p{L}\p{N}_.+=@-]+|=/u);
  // A bare number is in every script.
  return new Set([...words, ...words.map(extensionOf)].filter((word) => !/^[\d.]*$/.test(word)));
}

export function addFilesPointedAt(finished: FinishedRun, { own }: Outputs, guesses: Guesses): void {
  const { observation, before, present } = finished;
  if (observation.nativeCode.size === 0 || observation.blindSpots.size > 0) return;
  const text = textWithSettings(finished);
  const words = wordsIn(text);
  // The script spells these to write its own outputs, and the other runs of a sweep wrote theirs with the same.
  for (const word of own.values().flatMap(namesOf)) words.delete(word);
  const leftOut = new Set([...own, ...madeDownstream(finished), ...finished.redirected, ...finished.unread]);

  const isPointedAt = (path: string): boolean => {
    if (observation.touches.get(path)?.looked === "own" || text.includes(path)) return true;
    // Comments mention "README.md" and "docs" all the time.
    if (isProse(path)) return false;
    const folder = observation.touches.get(parentOf(path));
    return folder?.listed === "own" || !!folder?.globbed || namesOf(path).some((word) => words.has(word));
  };
  for (const path of before.stats.keys()) {
    const isInTree = isGivenData(path) && !guesses.isResult(path);
    if (isInTree || isSource(path) || leftOut.has(path) || observation.touches.get(path)?.read) continue;
    if (isPointedAt(path) && !guesses.isIgnored(path)) observation.assumeRead(`${present.root}/${path}`);
  }
}
