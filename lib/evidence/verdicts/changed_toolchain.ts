import { resolve } from "pathe";
import { isAbsolute } from "../../platform/paths.ts";
import { searchPathOf } from "../../platform/search_path.ts";
import { withoutHome } from "../../platform/user.ts";
import type { Ignored } from "../inputs/ignored.ts";
import type { Present } from "../inputs/present.ts";
import { hasHash } from "../inputs/stored_hashes.ts";
import { programName } from "../observe/programs.ts";
import { hashPackages } from "../packages/all_packages.ts";
import { hashPins } from "../packages/lock_files.ts";
import type { Environment, Program, RunRecord } from "../runs/run_record.ts";
import { type Change, changedFile, NOW_EXISTS, stale, unverified } from "./input_change.ts";

const INTERPRETERS = { python: ["python", "python3"], r: ["Rscript"] };

/** How the programs, packages and lock files that a run used differ now. */
export async function changedToolchain(run: RunRecord, present: Present, ignored: Ignored): Promise<Change[]> {
  const { programs = [], environments = [], lockFiles = {}, pins = {}, packages = {} } = run.toolchain ?? {};
  const changes: Change[] = [];
  for (const environment of environments) {
    changes.push(...await changedPackages(environment, run, present), ...await newModules(environment, run, present));
  }
  for (const program of programs) {
    changes.push(...await present.once(`program ${JSON.stringify(program)}`, () => changedProgram(program, present)));
  }
  const hashes = await present.hashAll(Object.keys(lockFiles));
  for (const [path, recorded] of Object.entries(lockFiles)) {
    if (await hasHash(path, recorded, present)) continue;
    changes.push(...changedFile(path, recorded, hashes.get(path), { keys: present.keys, ignored }));
  }
  const loaded = environments.flatMap(({ packages }) => Object.keys(packages));
  for (const [path, recorded] of Object.entries(pins)) {
    const hash = present.once(`pins ${path} ${loaded}`, () => hashPins(present.workspace, path, environments));
    changes.push(...changedFile(path, recorded, hash, { keys: present.keys, ignored }));
  }
  for (const [folder, recorded] of Object.entries(packages)) {
    // Nothing shows that the run used this folder, so a clone that lacks it says nothing against the run.
    const hash = hashPackages(folder, present) ?? recorded;
    if (hash !== recorded) changes.push(stale(folder, `the packages installed in ${folder} changed`));
  }
  return changes;
}

async function changedPackages(environment: Environment, run: RunRecord, present: Present): Promise<Change[]> {
  const { ecosystem, id, packages } = environment;
  const names = Object.keys(packages);
  if (names.length === 0) return [];
  const versionsIn = (folders: string[]): Promise<(string | null)[]> =>
    present.look("installedVersions", { ecosystem, folders, names });
  let versions = await versionsIn(present.watched.environments[id]?.map((it) => resolve(present.root, it)) ?? []);
  const isWhereItRan = versions.some(Boolean);
  if (!isWhereItRan) {
    // Native libraries differ from one machine to the next, so only those that the run really used are compared.
    if (ecosystem === "conda") return [];
    versions = await versionsIn(await foldersFoundHere(environment, run, present));
  }
  return names.flatMap((name, at) => {
    const was = packages[name];
    const now = versions[at];
    const shown = name.replace(/^.*\/node_modules\//, "");
    const subject = `package ${shown}`;
    if (now) return now === was ? [] : stale(subject, `the package ${shown} was ${was}, and is now ${now}`);
    return isWhereItRan
      ? stale(subject, `the package ${shown} was ${was}, and is now gone`)
      : unverified(subject, `the run used the package ${shown} ${was}, which is not in the environment found here`);
  });
}

/** The modules that the project tried to import, did without, and would now find. */
async function newModules(environment: Environment, run: RunRecord, present: Present): Promise<Change[]> {
  if (!environment.missing) return [];
  const folders = present.watched.environments[environment.id]?.map((folder) => resolve(present.root, folder)) ??
    await foldersFoundHere(environment, run, present);
  const found = await present.look("findModules", { folders, names: environment.missing });
  return found.map((name) => stale(`package ${name}`, `the module ${name} ${NOW_EXISTS}`));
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

/** Programs differ from one machine to the next, so only the clone that started one compares it. */
async function changedProgram({ name, id, version }: Program, present: Present): Promise<Change[]> {
  const watched = present.watched.programs[id];
  if (!watched) return [];
  const path = resolve(present.root, watched.path);
  const subject = withoutHome(watched.path);
  const found = await present.look("findProgram", { program: path });
  if (!found) {
    return isAbsolute(watched.path) ? [unverified(subject, `${subject}, which the run started, is gone`)] : [];
  }
  const now = found.stamp === watched.stamp
    ? watched.version
    : await present.look("readProgramVersion", { path, name });
  if (now === version) return [];
  const isNumbered = now !== undefined && /^\d/.test(now);
  return [stale(subject, isNumbered ? `${name} was ${version}, and is now ${now}` : `${subject} was replaced`)];
}
