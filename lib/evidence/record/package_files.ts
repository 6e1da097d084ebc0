// The files that a run used of its packages, and whether someone edited one while it went on.

import { ancestry } from "../../base/paths.ts";
import { isSource } from "../../code/language.ts";
import { look } from "../outside/looks.ts";
import { isNativeLibrary, isWorthHashing } from "../packages/loaded_source.ts";
import type { Owners } from "../packages/owners.ts";
import type { InstalledFile } from "../packages/patches.ts";
import type { FinishedRun } from "./finished_run.ts";

/** The files that the run rests on in one folder of packages. `spanMs` is when it may have loaded them. */
export async function findPackageFiles(
  folder: string,
  { owned, local }: Owners,
  [fromMs, toMs]: [number, number],
  { observation, present }: FinishedRun,
): Promise<{ files: InstalledFile[]; editedMeanwhile: InstalledFile[] }> {
  const { paths } = observation.packages.get(folder)!;
  const spelt = observation.places.spell(folder).path;
  // What was compiled from a checkout outside the repository changes with each build, and no source of ours shows that.
  const builtOutside = local.filter(({ source }) => !observation.places.spell(source).inside).map(({ name }) => name);
  const counts = (packageName: string, file: string): boolean =>
    isWorthHashing(file) || (builtOutside.includes(packageName) && isNativeLibrary(file));
  const used = owned.flatMap(({ name: packageName, paths: ownPaths, installedMs, metadata }) =>
    ownPaths.flatMap((path) => [...paths.get(path)!]).filter((file) => counts(packageName, file)).map((file) => {
      const pathInFolder = file.slice(folder.length + 1);
      return { packageName, path: `${spelt}/${pathInFolder}`, pathInFolder, installedMs, metadata };
    })
  );
  const stats = await look(present.root, "statFiles", { paths: used.map((file) => `${folder}/${file.pathInFolder}`) });
  const files = used.map((file, at) => ({ ...file, ...stats[at]! }));

  const isInSpan = (timeMs: number): boolean => timeMs > fromMs && timeMs <= toMs;
  const mayBeOwnWork = ({ path }: InstalledFile): boolean => {
    // Native code may write data unseen, but it is not taken to write source.
    const mayBeUnseen = isSource(path) ? observation.blindSpots.size > 0 : observation.mayWriteUnseen;
    return mayBeUnseen || ancestry(path).some((above) => observation.skippedWrites.has(above));
  };
  const written = files.filter(({ writtenMs, installedMs }) => isInSpan(writtenMs) && !isInSpan(installedMs));
  // Some libraries keep a cache among their own files, which the next run rewrites.
  const caches = new Set(written.filter((file) => !isSource(file.path) && mayBeOwnWork(file)));
  return {
    files: files.filter((file) => !caches.has(file)),
    editedMeanwhile: written.filter((file) => !mayBeOwnWork(file)),
  };
}
