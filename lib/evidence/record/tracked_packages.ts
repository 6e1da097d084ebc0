// Installed packages count by their versions. But what git tracks among them is edited like any other source: test
// fixtures, vendored code, or a part of the project in whose folder someone ran `python -m venv .`.

import { ancestry, isWithin } from "../../base/paths.ts";
import { listTracked } from "../../git/listings.ts";
import { type FinishedRun, mayBeIgnored } from "./finished_run.ts";

/** Makes inputs of the tracked files in folders of packages that the run read, or whose package it loaded. */
export async function readTrackedPackages(finished: FinishedRun): Promise<void> {
  const { observation, before, present: { root, workspace } } = finished;
  const loaded = [...observation.packages].flatMap(([folder, { paths }]) =>
    Array.from(paths.keys(), (path) => observation.places.spell(`${folder}/${path}`).path)
  );
  const used = [...loaded, ...observation.skippedReads];
  const folders = before.packages.filter((folder) =>
    !mayBeIgnored(folder, finished) && used.some((path) => isWithin(folder, path))
  );
  if (folders.length === 0 || !workspace.git) return;
  const usedPaths = new Set(used);
  for (const path of await listTracked(root, folders)) {
    if (ancestry(path).some((above) => usedPaths.has(above))) observation.readInPackages(`${root}/${path}`);
  }
}
