// Gathers what a run used of each environment, and turns that into the environments of its record.

import { resolve } from "pathe";
import type { Observation } from "../observe/observation.ts";
import { look } from "../outside/looks.ts";
import { watch } from "../outside/watched.ts";
import { keepSourceHashes } from "../packages/loaded_source.ts";
import { findPatches, type InstalledFile } from "../packages/patches.ts";
import { pluginGroupsOf } from "../packages/plugins.ts";
import type { Ecosystem, Environment } from "../runs/run_record.ts";
import type { FinishedRun } from "./finished_run.ts";
import { withoutEmpty } from "./without_empty.ts";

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

export class UsedEnvironments {
  readonly #bySearchPath = new Map<string, Loaded>();

  constructor(private readonly observation: Observation) {}

  /** Makes these folders, in this order, one of the run's environments. */
  add(ecosystem: Ecosystem, folders: string[]): Loaded {
    const empty: Loaded = { ecosystem, folders, names: new Set(), files: [], missing: [] };
    return this.#bySearchPath.getOrInsert(folders.join("\0"), empty);
  }

  /** As `add`, for the whole search path that this folder is part of. */
  holding(ecosystem: Ecosystem, folder: string): Loaded {
    return this.add(ecosystem, this.observation.packageSearchPaths.find((list) => list.includes(folder)) ?? [folder]);
  }

  /** This clone watches their folders from now on. */
  async record(finished: FinishedRun): Promise<Environment[]> {
    const environments: Environment[] = [];
    for (const loaded of this.#bySearchPath.values()) environments.push(...await environmentsOf(loaded, finished));
    return environments;
  }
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
