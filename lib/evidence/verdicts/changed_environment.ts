import { resolve } from "pathe";
import { shortList } from "../../base/fit.ts";
import { hashText } from "../../base/hash.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { searchPathOf } from "../../platform/search_path.ts";
import type { Present } from "../inputs/present.ts";
import { programName } from "../observe/programs.ts";
import { findEditedFiles } from "../packages/loaded_source.ts";
import { findLackingPatches } from "../packages/patches.ts";
import { pluginGroupsOf } from "../packages/plugins.ts";
import type { Environment, RunRecord } from "../runs/run_record.ts";
import { type Change, keyedElsewhere, NOW_EXISTS, stale, unverified } from "./input_change.ts";

const INTERPRETERS = { python: ["python", "python3"], r: ["Rscript"] };

/** How the packages that a run loaded from one place differ now, and which new ones it would load. */
export async function changedEnvironment(
  environment: Environment,
  run: RunRecord,
  present: Present,
): Promise<Change[]> {
  return [
    ...await changedPackages(environment, run, present),
    ...await editedPackages(environment, present),
    ...await lackingPatches(environment, run, present),
    ...await newModules(environment, run, present),
    ...await newPlugins(environment, present),
  ];
}

/** The folders in which the run found these packages; undefined in any other clone. */
function foldersWhereItRan({ id }: Environment, { root, watched }: Present): string[] | undefined {
  return watched.environments[id]?.map((folder) => resolve(root, folder));
}

/** A package within another one's `node_modules` is recorded by its whole path. */
function shownName(name: string): string {
  return name.replace(/^.*\/node_modules\//, "");
}

/** The version that these folders now have of each of the environment's packages, in their order. */
function versionsIn(
  folders: string[],
  { ecosystem, packages }: Environment,
  present: Present,
): Promise<(string | null)[]> {
  return present.look("installedVersions", { ecosystem, folders, names: Object.keys(packages) });
}

async function changedPackages(environment: Environment, run: RunRecord, present: Present): Promise<Change[]> {
  const { ecosystem, packages } = environment;
  const names = Object.keys(packages);
  if (names.length === 0) return [];
  let versions = await versionsIn(foldersWhereItRan(environment, present) ?? [], environment, present);
  const isWhereItRan = versions.some(Boolean);
  if (!isWhereItRan) {
    // Native libraries differ from one machine to the next, so only those that the run really used are compared.
    if (ecosystem === "conda") return [];
    versions = await versionsIn(await foldersFoundHere(environment, run, present), environment, present);
  }
  return names.flatMap((name, at) => {
    const was = packages[name];
    const now = versions[at];
    const shown = shownName(name);
    const subject = `package ${shown}`;
    if (now) return now === was ? [] : stale(subject, `the package ${shown} was ${was}, and is now ${now}`);
    return isWhereItRan
      ? stale(subject, `the package ${shown} was ${was}, and is now gone`)
      : unverified(subject, `the run used the package ${shown} ${was}, which is not in the environment found here`);
  });
}

async function editedPackages(environment: Environment, present: Present): Promise<Change[]> {
  const { id, sourceHash } = environment;
  const folders = present.watched.environments[id];
  if (!sourceHash || !folders) return [];
  const differing = await present.once(
    `edited ${id} ${sourceHash}`,
    () => findEditedFiles(sourceHash, folders, present),
  );
  const edited = await ofSameVersions(differing, foldersWhereItRan(environment, present)!, environment, present);
  return Array.from(Map.groupBy(edited, ({ packageName }) => shownName(packageName)), ([name, files]) => {
    const paths = files.map(({ path }) => path.replace(/^.*(node_modules|-packages)\//, ""));
    // A vouch excuses a message, so the message must tell this edit from the next one.
    const edit = hashText(files.map(({ hash }) => hash).join()).slice(0, 8);
    return stale(`package ${name}`, `the installed package ${name} was edited: ${shortList(paths, 1)} (edit ${edit})`);
  });
}

/** What `editedPackages` can tell in a clone that did not make the run. */
async function lackingPatches(environment: Environment, run: RunRecord, present: Present): Promise<Change[]> {
  if (!environment.patches || foldersWhereItRan(environment, present)) return [];
  const folders = await foldersFoundHere(environment, run, present);
  const differing = await findLackingPatches(environment.patches, folders, present);
  return (await ofSameVersions(differing, folders, environment, present)).map(({ packageName, path, hash }) => {
    const name = shownName(packageName);
    if (present.keys.isForeign(hash)) return keyedElsewhere(`the patch to the package ${name}`);
    return stale(`package ${name}`, `the run used a patch to the package ${name}, which this clone lacks: ${path}`);
  });
}

/** Files also differ where their package has another version, or is not installed. That is no edit, so those go. */
async function ofSameVersions<File extends { packageName: string }>(
  files: File[],
  folders: string[],
  environment: Environment,
  present: Present,
): Promise<File[]> {
  if (files.length === 0) return [];
  const versions = await versionsIn(folders, environment, present);
  const unchanged = Object.entries(environment.packages).filter(([, version], at) => versions[at] === version);
  const names = new Set(unchanged.map(([name]) => name));
  return files.filter(({ packageName }) => names.has(packageName));
}

/** People install different plugins for their own use, so only the clone that ran it looks for new ones. */
async function newPlugins(environment: Environment, present: Present): Promise<Change[]> {
  const { ecosystem, packages, idlePlugins = [] } = environment;
  const folders = foldersWhereItRan(environment, present);
  if (ecosystem !== "python" || !folders) return [];
  const plugins = await present.look("findPlugins", { folders, groups: pluginGroupsOf(Object.keys(packages)) });
  return plugins.filter((name) => !Object.hasOwn(packages, name) && !idlePlugins.includes(name))
    .map((name) => stale(`package ${name}`, `the plugin ${name} is now installed, and the run would load it`));
}

/** The modules that the project tried to import, did without, and would now find. */
async function newModules(environment: Environment, run: RunRecord, present: Present): Promise<Change[]> {
  if (!environment.missing) return [];
  const folders = foldersWhereItRan(environment, present) ??
    await foldersFoundHere(environment, run, present);
  const found = await present.look("findModules", { folders, names: environment.missing });
  return found.map((name) => stale(`package ${name}`, `the module ${name} ${NOW_EXISTS}`));
}

/** Whether any package has come, gone or changed its version in the environments that the run used. */
export async function installationChanged(run: RunRecord, present: Present): Promise<boolean> {
  for (const environment of run.toolchain?.environments ?? []) {
    const { ecosystem, installationHash, listed } = environment;
    if (!installationHash) continue;
    const hashIn = (folders: string[]): Promise<string | null> =>
      present.look("hashInstallation", { ecosystem, folders, root: present.root });
    let hash = await hashIn(foldersWhereItRan(environment, present) ?? []);
    // Two people hardly ever have the very same packages, so other clones compare only for a run that went by them all.
    if (hash === null && !listed) continue;
    hash ??= await hashIn(await foldersFoundHere(environment, run, present));
    if (hash !== installationHash) return true;
  }
  return false;
}

/** Where the command would look for these packages if it were run in this worktree. */
async function foldersFoundHere(
  { ecosystem, folder }: Environment,
  run: RunRecord,
  present: Present,
): Promise<string[]> {
  const { root } = present;
  const ownPrefix = folder && !isAbsolute(folder) && present.exists(folder) ? resolve(root, folder) : undefined;
  if (ownPrefix && ecosystem !== "python") return [ownPrefix];
  if (ecosystem !== "python" && ecosystem !== "r") return [];
  const [first = ""] = run.command;
  const named = first.includes("/") ? resolve(root, run.folder, first) : first;
  // A tool such as pytest lies in the environment that it runs in. A shell or a launcher tells nothing.
  const showsEnvironment = /^(python|pytest|jupyter|torchrun|Rscript)$/.test(programName(first));
  const programs = showsEnvironment ? [named, ...INTERPRETERS[ecosystem]] : INTERPRETERS[ecosystem];
  const searchPath = searchPathOf(Deno.env.get("PATH"));
  return await present.look("findEnvironment", { ecosystem, root, ownPrefix, programs, searchPath });
}
