import { resolve } from "pathe";
import { isAbsolute } from "../../platform/paths.ts";
import { withoutHome } from "../../platform/user.ts";
import type { Ignored } from "../inputs/ignored.ts";
import type { Present } from "../inputs/present.ts";
import { hasHash } from "../inputs/stored_hashes.ts";
import { hashPackages } from "../packages/all_packages.ts";
import { hashPins } from "../packages/lock_files.ts";
import type { Program, RunRecord } from "../runs/run_record.ts";
import { changedEnvironment } from "./changed_environment.ts";
import { type Change, changedFile, stale, unverified } from "./input_change.ts";

/** How the programs, packages and lock files that a run used differ now. */
export async function changedToolchain(run: RunRecord, present: Present, ignored: Ignored): Promise<Change[]> {
  const { programs = [], environments = [], lockFiles = {}, pins = {}, packages = {} } = run.toolchain ?? {};
  const changes: Change[] = [];
  for (const environment of environments) changes.push(...await changedEnvironment(environment, run, present));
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
    const hash = await hashPackages(folder, present) ?? recorded;
    if (hash !== recorded) changes.push(stale(folder, `the packages installed in ${folder} changed`));
  }
  return changes;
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
