// Installed packages count by their versions. But a `node_modules` that git tracks, as test fixtures and vendored code
// are, is edited like any other source.

import { ancestry, isWithin } from "../../base/paths.ts";
import { listTracked } from "../../git/listings.ts";
import { type FinishedRun, mayBeIgnored } from "./finished_run.ts";

/** Makes inputs of the tracked files in `node_modules` that the run read, or whose package it loaded. */
export async function readTrackedPackages(finished: FinishedRun): Promise<void> {
  const { observation, before, present: { root, workspace } } = finished;
  const loaded = [...observation.packages].flatMap(([folder, { paths }]) =>
    Array.from(paths.keys(), (path) => observation.places.spell(`${folder}/${path}`).path)
  );
  const used = [...loaded, ...observation.skippedReads];
  const folders = before.packages.filter((folder) =>
    /(^|\/)node_modules$/.test(folder) && !mayBeIgnored(folder, finished) && used.some((path) => isWithin(folder, path))
  );
  if (folders.length === 0 || !workspace.git) return;
  const usedPaths = new Set(used);
  for (const path of await listTracked(root, folders)) {
    if (ancestry(path).some((above) => usedPaths.has(above))) observation.readInPackages(`${root}/${path}`);
  }
}
