import { basename, resolve } from "pathe";
import { RECORDING_MS_MAX } from "../../base/limits.ts";
import { ancestry, isWithin, parentOf } from "../../base/paths.ts";
import type { Observation } from "../observe/observation.ts";
import { look } from "../outside/looks.ts";
import { watch } from "../outside/watched.ts";
import { keepSourceHashes } from "../packages/loaded_source.ts";
import type { LocalPackage } from "../packages/owners.ts";
import { findPatches, type InstalledFile } from "../packages/patches.ts";
import { pluginGroupsOf } from "../packages/plugins.ts";
import type { Ecosystem, Environment } from "../runs/run_record.ts";
import type { FinishedRun } from "./finished_run.ts";
import { findPackageFiles } from "./package_files.ts";
import { programsInEnvironments } from "./record_programs.ts";
import { activePackageFolders, unseenPackageFolders } from "./unseen_packages.ts";
import { withoutEmpty } from "./without_empty.ts";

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

/** The packages that were loaded from one list of folders, the files used of them, and the modules sought there in vain. */
type Loaded = {
  ecosystem: Ecosystem;
  folders: string[];
  names: Set<string>;
  files: InstalledFile[];
  missing: string[];
  listed?: true;
};

const PYTHON_FOLDER = /\/lib(64)?\/(python[^/]*\/)?(site|dist)-packages$/i;

/** The name and version of each package that a run loaded. This clone watches their folders from now on. */
export async function recordPackages(finished: FinishedRun): Promise<LoadedPackages> {
  const { observation, present: { root }, startedMs, endedMs } = finished;
  const result: LoadedPackages = { environments: [], unowned: [], unownedPrograms: [], local: [], changedDuring: [] };
  const spanMs: [number, number] = [startedMs, endedMs + RECORDING_MS_MAX];
  const bySearchPath = new Map<string, Loaded>();
  const loadedFrom = (ecosystem: Ecosystem, folders: string[]): Loaded =>
    bySearchPath.getOrInsert(folders.join("\0"), { ecosystem, folders, names: new Set(), files: [], missing: [] });
  const searchPathWith = (folder: string): string[] =>
    observation.packageSearchPaths.find((list) => list.includes(folder)) ?? [folder];
  for (const [folder, { ecosystem, paths }] of observation.packages) {
    const owners = await look(root, "findOwners", { ecosystem, folder, paths: [...paths.keys()], spanMs });
    const { files, editedMeanwhile } = await findPackageFiles(folder, owners, spanMs, finished);
    const loaded = loadedFrom(ecosystem, searchPathWith(folder));
    for (const { name } of owners.owned) loaded.names.add(name);
    loaded.files = loaded.files.concat(files);
    result.changedDuring.push(...editedMeanwhile.map(({ pathInFolder }) => `the installed file ${pathInFolder}`));
    result.unowned.push(...owners.unowned);
    result.local.push(...owners.local);
    const replaced = owners.changed.filter((name) => !mayHaveInstalled(`${folder}/${name}`, observation));
    result.changedDuring.push(...replaced.map((name) => `the package ${name}`));
  }
  for (const [folder, modules] of observation.missingPackages) {
    const folders = searchPathWith(folder);
    const found = await look(root, "findModules", { folders, names: [...modules] });
    loadedFrom("python", folders).missing.push(...modules.difference(new Set(found)));
  }
  for (const folders of observation.packageSearchPaths) loadedFrom("python", folders);
  loadedFrom("python", await activePackageFolders(finished));
  for (const folder of nodeFoldersInReach(finished)) loadedFrom("node", [folder]);
  for (const [folder, ecosystem] of observation.listedPackages) {
    loadedFrom(ecosystem, searchPathWith(folder)).listed = true;
  }
  for (const program of await programsInEnvironments(finished)) {
    const owner = await look(root, "findProgramOwner", { program });
    if (owner) loadedFrom("python", searchPathWith(owner.folder)).names.add(owner.name);
    else result.unownedPrograms.push(program);
    result.local.push(...owner?.local ?? []);
  }
  const unseen = await unseenPackageFolders(finished);
  for (const name of unseen.length > 0 ? await look(root, "installedNames", { folders: unseen }) : []) {
    loadedFrom("python", unseen).names.add(name);
  }
  for (const loaded of bySearchPath.values()) result.environments.push(...await environmentsOf(loaded, finished));
  return result;
}

/** The folders in which Node would look for a package from where the command started, whether or not it loaded any. */
function nodeFoldersInReach({ observation, invocation, before, present }: FinishedRun): string[] {
  if (!observation.observers.has("node")) return [];
  const above = new Set([...ancestry(invocation.folder), ".", ...ancestry(present.top)]);
  const inReach = before.packages.filter((path) => basename(path) === "node_modules" && above.has(parentOf(path)));
  return inReach.map((path) => resolve(present.root, path));
}

/** Besides installers, a code generator writes into a package's folder, and so does a script that copies a build there. */
function mayHaveInstalled(packageFolder: string, observation: Observation): boolean {
  const { path } = observation.places.spell(packageFolder);
  return observation.mayInstallPackages ||
    observation.skippedWrites.values().some((written) => isWithin(path, written) || isWithin(written, path));
}

/** The versions of the loaded packages and, in a conda environment, of the native libraries that they link to. */
async function environmentsOf(loaded: Loaded, finished: FinishedRun): Promise<Environment[]> {
  const { observation, present: { root } } = finished;
  const { ecosystem, folders } = loaded;
  const names = [...loaded.names].sort();
  const versions = await look(root, "installedVersions", { ecosystem, folders, names });
  const packages = Object.fromEntries(names.flatMap((name, at) => versions[at] ? [[name, versions[at]]] : []));
  const plugins = await look(root, "findPlugins", { folders, groups: pluginGroupsOf(names) });
  const installationHash = await look(root, "hashInstallation", { ecosystem, folders, root }) ?? undefined;
  const details = {
    missing: [...new Set(loaded.missing)].sort(),
    sourceHash: await keepSourceHashes(loaded.files, finished.present),
    patches: await findPatches(loaded.files, finished.present),
    installationHash,
    listed: installationHash ? loaded.listed : undefined,
    idlePlugins: plugins.filter((name) => !loaded.names.has(name)),
  };
  const environments = await environmentOf(folders, { ecosystem, packages, ...details }, finished);
  if (ecosystem !== "python") return environments;
  for (const site of folders.filter((folder) => observation.packages.has(folder))) {
    const folder = resolve(site.replace(PYTHON_FOLDER, ""), "conda-meta");
    const libraries = await look(root, "findLinkedLibraries", { folder, names });
    const conda = await environmentOf([folder], { ecosystem: "conda", packages: libraries }, finished);
    environments.push(...conda);
  }
  return environments;
}

async function environmentOf(
  folders: string[],
  { ecosystem, packages, ...details }: Omit<Environment, "id" | "folder">,
  { observation, present }: FinishedRun,
): Promise<Environment[]> {
  if (Object.keys(packages).length === 0 && !details.missing?.length && !details.installationHash) return [];
  const places = folders.map((folder) => observation.places.spell(folder));
  const paths = places.map(({ path }) => path);
  const id = present.keys.idOf(paths.join("\0"));
  await watch(present.workspace, { environments: { [id]: paths } });
  const own = places.find(({ inside }) => inside)?.path.replace(PYTHON_FOLDER, "");
  return [{ ecosystem, id, packages, ...withoutEmpty({ folder: own, ...details }) }];
}
