import { resolve } from "pathe";
import { RECORDING_MS_MAX } from "../../base/limits.ts";
import { look } from "../outside/looks.ts";
import { watch } from "../outside/watched.ts";
import type { Ecosystem, Environment } from "../runs/run_record.ts";
import type { FinishedRun } from "./finished_run.ts";

export type LoadedPackages = {
  environments: Environment[];
  /** Loaded modules that belong to no package, by absolute path. */
  unowned: string[];
  /** Packages that were installed while the run went on, so that it may have loaded the version before. */
  changedDuring: string[];
};

/** The names of the packages that were loaded from one list of folders. */
type Loaded = { ecosystem: Ecosystem; folders: string[]; names: Set<string> };

const PYTHON_FOLDER = /\/lib(64)?\/(python[^/]*\/)?(site|dist)-packages$/i;

/** The name and version of each package that a run loaded. This clone watches their folders from now on. */
export async function recordPackages(finished: FinishedRun): Promise<LoadedPackages> {
  const { observation, present: { root }, startedMs, endedMs } = finished;
  const result: LoadedPackages = { environments: [], unowned: [], changedDuring: [] };
  const spanMs: [number, number] = [startedMs, endedMs + RECORDING_MS_MAX];
  const bySearchPath = new Map<string, Loaded>();
  for (const [folder, { ecosystem, paths }] of observation.packages) {
    const owners = await look(root, "findOwners", { ecosystem, folder, paths: [...paths], spanMs });
    const folders = observation.packageSearchPaths.find((list) => list.includes(folder)) ?? [folder];
    const loaded = bySearchPath.getOrInsert(folders.join("\0"), { ecosystem, folders, names: new Set() });
    for (const name of owners.names) loaded.names.add(name);
    result.unowned.push(...owners.unowned);
    if (!observation.mayInstallPackages) {
      result.changedDuring.push(...owners.changed.map((name) => `the package ${name}`));
    }
  }
  for (const { ecosystem, folders, names: unsorted } of bySearchPath.values()) {
    const names = [...unsorted].sort();
    const versions = await look(root, "installedVersions", { ecosystem, folders, names });
    const packages = Object.fromEntries(names.flatMap((name, at) => versions[at] ? [[name, versions[at]]] : []));
    result.environments.push(...await environmentOf(ecosystem, folders, packages, finished));
    for (const site of ecosystem === "python" ? folders.filter((it) => observation.packages.has(it)) : []) {
      const folder = resolve(site.replace(PYTHON_FOLDER, ""), "conda-meta");
      const libraries = await look(root, "findLinkedLibraries", { folder, names });
      result.environments.push(...await environmentOf("conda", [folder], libraries, finished));
    }
  }
  return result;
}

async function environmentOf(
  ecosystem: Ecosystem,
  folders: string[],
  packages: Record<string, string>,
  { observation, present }: FinishedRun,
): Promise<Environment[]> {
  if (Object.keys(packages).length === 0) return [];
  const places = folders.map((folder) => observation.places.spell(folder));
  const paths = places.map(({ path }) => path);
  const id = present.keys.idOf(paths.join("\0"));
  await watch(present.workspace, { environments: { [id]: paths } });
  const own = places.find(({ inside }) => inside)?.path.replace(PYTHON_FOLDER, "");
  return [{ ecosystem, id, ...own && { folder: own }, packages }];
}
