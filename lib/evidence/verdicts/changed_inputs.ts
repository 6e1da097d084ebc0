import { childOf } from "../../base/paths.ts";
import { cachedUnits } from "../../code/source_cache.ts";
import { changedUnits } from "../../code/units.ts";
import type { RunIndex } from "./run_index.ts";
import { changedTree } from "./changed_tree.ts";
import { Ignored } from "../inputs/ignored.ts";
import { type Change, fileChange, IF_IT_IS_AN_OUTPUT, stale, unverified } from "./input_change.ts";
import { recordedHere } from "../execute/invocation.ts";
import { measureOutside, withHome } from "../inputs/outside.ts";
import type { Present } from "../inputs/present.ts";
import { isDoubtful, type RunRecord } from "../runs/run_record.ts";
import { hashPackages } from "../inputs/toolchain.ts";

export type { Change };

/** How the things that a run itself used differ now. Says nothing of the runs upstream of it. */
export async function changedInputs(run: RunRecord, present: Present, history: RunIndex): Promise<Change[]> {
  const ignored = new Ignored(run.ignored);
  const unless = (path: string) => isDoubtful(run, path) ? `; ${IF_IT_IS_AN_OUTPUT}` : "";
  const changes = [
    ...(run.changedDuring ?? []).map((path) => stale(path, `${path} changed during the run${unless(path)}`)),
    ...await changedCode(run, present, ignored),
    ...await changedFiles(run, present, ignored, history),
    ...changedPresence(run, present, ignored),
    ...await changedOutside(run, present),
    ...await changedToolchain(run, present, ignored),
  ];
  for (const tree of run.trees ?? []) changes.push(...await changedTree(tree, { run, present, ignored, history }));
  return [...new Map(changes.reverse().map((change) => [`${change.path}\0${change.unit}`, change])).values()].reverse();
}

async function changedCode(run: RunRecord, present: Present, ignored: Ignored): Promise<Change[]> {
  const hashes = await present.hashAll(Object.keys(run.code ?? {}));
  const changes: Change[] = [];
  for (const [path, recorded] of Object.entries(run.code ?? {})) {
    const hash = hashes.get(path);
    if (hash === recorded.hash) continue;
    const source = hash && await present.once(`units ${path}`, () => cachedUnits(present.root, path, hash));
    if (!source) changes.push(fileChange(path, hash, ignored));
    else {
      const units = changedUnits(recorded.units, source);
      changes.push(...units.map((unit) => ({ ...stale(path, `${unit} in ${path} changed`), unit })));
    }
  }
  return changes;
}

async function changedFiles(run: RunRecord, present: Present, ignored: Ignored, history: RunIndex) {
  const hashes = await present.hashAll(Object.keys(run.files ?? {}));
  return Object.entries(run.files ?? {}).flatMap(([path, recorded]) => {
    const hash = hashes.get(path);
    // A file that the run read and then wrote has moved on by design, and may move on with each later run.
    const movedOn = () =>
      run.outputs?.[path] &&
      [run, ...history.after(run, history.writers(path))].some((it) => it.outputs?.[path]?.hash === hash);
    return hash === recorded || hash && movedOn() ? [] : fileChange(path, hash, ignored);
  });
}

function changedPresence(run: RunRecord, present: Present, ignored: Ignored): Change[] {
  const appeared = (run.absent ?? []).filter((path) => present.exists(path));
  for (const [folder, names] of Object.entries(run.absentModules ?? {})) {
    appeared.push(...modulesNamed(folder, new Set(names), present));
  }
  return [
    ...appeared.map((path) => stale(path, `${path} now exists; the run looked for it and found none`)),
    ...(run.present ?? []).filter((path) => !present.exists(path)).map((path) => fileChange(path, undefined, ignored)),
  ];
}

/** The entries of a folder that Python would import under one of these names. */
export function modulesNamed(folder: string, names: Set<string>, present: Present): string[] {
  const isModule = (name: string) => /\.(pyc?|pyd|so)$/.test(name);
  return present.entries(folder).flatMap(({ name, isFile }) => {
    if (!names.has(name.split(".")[0]!)) return [];
    const path = childOf(folder, name);
    return isModule(name) || !isFile && present.entries(path).some((entry) => isModule(entry.name)) ? path : [];
  });
}

async function changedOutside(run: RunRecord, present: Present): Promise<Change[]> {
  const changes: Change[] = [];
  for (const [name, recorded] of Object.entries(run.outside ?? {})) {
    const path = withHome(name);
    if (!present.isGranted(path)) {
      changes.push(unverified(name, `${name} is outside the repository; grant it with \`cockpit allow ${name}\``));
      continue;
    }
    const now = await present.once(`outside ${path}`, () => measureOutside(path, present));
    if (!now) changes.push(unverified(name, `${name} is not on this machine`));
    else if (recorded === null && !recordedHere(present.root, run.id)) {
      changes.push(unverified(name, `${name} was not granted when the run read it; run it again`));
    } // Granted since: there is no hash, but a file that has not been touched since is what the run read.
    else if (recorded === null ? now.changedMs > Date.parse(run.startedAt) : now.hash !== recorded) {
      changes.push(stale(name, `${name} changed`));
    }
  }
  return changes;
}

async function changedToolchain({ toolchain }: RunRecord, present: Present, ignored: Ignored): Promise<Change[]> {
  const locks = Object.entries(toolchain?.lockFiles ?? {});
  const hashes = await present.hashAll(locks.map(([path]) => path));
  // A clone that has installed nothing says nothing against the run.
  const reinstalled = Object.entries(toolchain?.packages ?? {})
    .filter(([folder, recorded]) => (hashPackages(folder, present) ?? recorded) !== recorded);
  return [
    ...locks.filter(([path, hash]) => hashes.get(path) !== hash).map(([path]) =>
      fileChange(path, hashes.get(path), ignored)
    ),
    ...reinstalled.map(([folder]) => stale(folder, `the packages installed in ${folder} changed`)),
  ];
}
