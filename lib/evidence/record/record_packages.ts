import { basename, resolve } from "pathe";
import { RECORDING_MS_MAX } from "../../base/limits.ts";
import { isWithin, parentOf } from "../../base/paths.ts";
import type { Observation } from "../observe/observation.ts";
import { look } from "../outside/looks.ts";
import type { LocalPackage } from "../packages/owners.ts";
import type { Environment } from "../runs/run_record.ts";
import { type FinishedRun, foldersOfCommand } from "./finished_run.ts";
import { findPackageFiles } from "./package_files.ts";
import { UsedEnvironments } from "./record_environments.ts";
import { programsInEnvironments } from "./record_programs.ts";
import { activePackageFolders, unseenPackageFolders } from "./unseen_packages.ts";

export type LoadedPackages = {
  environments: Environment[];
  /** Loaded modules that belong to no package, by absolute path. */
  unowned: string[];
  /** The same for programs that were started from an environment in the repository. */
  unownedPrograms: string[];
  local: LocalPackage[];
  /** Packages that were installed or edited while the run went on, so that it may have loaded the version before. */
  changedDuring: string[];
};

/** The name and version of each package that a run loaded, and the environments within its reach. */
export async function recordPackages(finished: FinishedRun): Promise<LoadedPackages> {
  const used = new UsedEnvironments(finished.observation);
  const result: LoadedPackages = { environments: [], unowned: [], unownedPrograms: [], local: [], changedDuring: [] };
  await addLoadedPackages(used, result, finished);
  await addStartedPrograms(used, result, finished);
  await addSearches(used, finished);
  await addWithinReach(used, finished);
  return { ...result, environments: await used.record(finished) };
}

async function addLoadedPackages(used: UsedEnvironments, result: LoadedPackages, finished: FinishedRun): Promise<void> {
  const { observation, present: { root }, startedMs, endedMs } = finished;
  const spanMs: [number, number] = [startedMs, endedMs + RECORDING_MS_MAX];
  for (const [folder, { ecosystem, paths }] of observation.packages) {
    const owners = await look(root, "findOwners", { ecosystem, folder, paths: [...paths.keys()], spanMs });
    const { files, editedMeanwhile } = await findPackageFiles(folder, owners, spanMs, finished);
    const loaded = used.holding(ecosystem, folder);
    for (const { name } of owners.owned) loaded.names.add(name);
    loaded.files = loaded.files.concat(files);
    result.unowned.push(...owners.unowned);
    result.local.push(...owners.local);
    const replaced = owners.changed.filter((name) => !mayHaveInstalled(`${folder}/${name}`, observation));
    result.changedDuring.push(...replaced.map((name) => `the package ${name}`));
    result.changedDuring.push(...editedMeanwhile.map(({ pathInFolder }) => `the installed file ${pathInFolder}`));
  }
}

async function addStartedPrograms(
  used: UsedEnvironments,
  result: LoadedPackages,
  finished: FinishedRun,
): Promise<void> {
  for (const program of await programsInEnvironments(finished)) {
    const owner = await look(finished.present.root, "findProgramOwner", { program });
    if (!owner) {
      result.unownedPrograms.push(program);
      continue;
    }
    used.holding("python", owner.folder).names.add(owner.name);
    result.local.push(...owner.local);
  }
}

/** The modules that the run sought in vain, and the folders of packages that it listed. */
async function addSearches(used: UsedEnvironments, { observation, present }: FinishedRun): Promise<void> {
  for (const [folder, modules] of observation.missingPackages) {
    const { folders, missing } = used.holding("python", folder);
    const found = await look(present.root, "findModules", { folders, names: [...modules] });
    missing.push(...modules.difference(new Set(found)));
  }
  for (const [folder, ecosystem] of observation.listedPackages) used.holding(ecosystem, folder).listed = true;
}

/** The environments that the run could use, whether or not it was seen to load anything from them. */
async function addWithinReach(used: UsedEnvironments, finished: FinishedRun): Promise<void> {
  for (const folders of finished.observation.packageSearchPaths) used.add("python", folders);
  for (const folder of nodeFoldersInReach(finished)) used.add("node", [folder]);
  used.add("python", await activePackageFolders(finished));
  const unseen = await unseenPackageFolders(finished);
  if (unseen.length === 0) return;
  const { names } = used.add("python", unseen);
  for (const name of await look(finished.present.root, "installedNames", { folders: unseen })) names.add(name);
}

/** The folders in which Node would look for a package from where the command started. */
function nodeFoldersInReach(finished: FinishedRun): string[] {
  const { observation, before, present } = finished;
  if (!observation.observers.has("node")) return [];
  const above = foldersOfCommand(finished);
  const inReach = before.packages.filter((path) => basename(path) === "node_modules" && above.has(parentOf(path)));
  return inReach.map((path) => resolve(present.root, path));
}

/** Besides installers, a code generator writes into a package's folder, and so does a script that copies a build there. */
function mayHaveInstalled(packageFolder: string, observation: Observation): boolean {
  const { path } = observation.places.spell(packageFolder);
  return observation.mayInstallPackages ||
    observation.skippedWrites.values().some((written) => isWithin(path, written) || isWithin(written, path));
}
