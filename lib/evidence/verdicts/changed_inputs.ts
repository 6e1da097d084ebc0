import { childOf } from "../../base/paths.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { Ignored } from "../inputs/ignored.ts";
import type { Present } from "../inputs/present.ts";
import { storedHashes } from "../inputs/stored_hashes.ts";
import { isDoubtful, type RunRecord } from "../runs/run_record.ts";
import { allowForRunsInProgress } from "./being_written.ts";
import { changedCode } from "./changed_code.ts";
import { changedKinds } from "./changed_kinds.ts";
import { changedParts } from "./changed_parts.ts";
import { absentPaths, changedOutside } from "./changed_outside.ts";
import { changedToolchain } from "./changed_toolchain.ts";
import { changedTree } from "./changed_tree.ts";
import {
  type Change,
  changedFile,
  fileChange,
  IF_IT_IS_AN_OUTPUT,
  LACKED_TRACE,
  NOW_EXISTS,
  stale,
  staleFile,
  UNSEEN_PATH,
  unverified,
  unverifiedUntilRerun,
} from "./input_change.ts";
import { harmlessWriters } from "./rewritten_inputs.ts";
import type { RunIndex } from "./run_index.ts";

export type { Change };

/** How the things that a run itself used differ now. Says nothing of the runs upstream of it. */
export async function changedInputs(run: RunRecord, present: Present, history: RunIndex): Promise<Change[]> {
  const ignored = new Ignored(run.ignored);
  const hintFor = (path: string): string => isDoubtful(run, path) ? `; ${IF_IT_IS_AN_OUTPUT}` : "";
  const changes = [
    ...run.inputsUnknown ? [stale(".", `what ${run.id} used could not be recorded`)] : [],
    ...run.lackedTrace ? [unverifiedUntilRerun(".", `${run.id} ${LACKED_TRACE}`)] : [],
    ...notRebuilt(run),
    ...(run.changedDuring ?? []).map((path) => stale(path, `${path} changed during the run${hintFor(path)}`)),
    ...await changedCode(run, present, ignored),
    ...await changedFiles(run, present, ignored, history),
    ...changedPresence(run, present, ignored),
    ...changedKinds(run, present),
    ...await changedOutside(run, present, history),
    ...await changedToolchain(run, present, ignored),
  ];
  for (const tree of run.trees ?? []) changes.push(...await changedTree(tree, { run, present, ignored, history }));
  // Of several ways in which one file or function shows as changed, the first is kept.
  const byInput = Map.groupBy(changes, ({ path, unit }) => `${path}\0${unit}`);
  const distinct = Array.from(byInput.values(), ([first]) => first!);
  if (run.unseenPathIn) distinct.push(unverified(".", `${run.unseenPathIn} ${UNSEEN_PATH}`));
  return await allowForRunsInProgress(distinct, present, history);
}

function notRebuilt({ notRebuilt }: RunRecord): Change[] {
  if (!notRebuilt) return [];
  const { product, source } = notRebuilt;
  const fix = "build it again, with `cockpit run` if there is nothing to do";
  return [stale(source, `${source} is newer than ${product}, which the run used; ${fix}`)];
}

async function changedFiles(run: RunRecord, present: Present, ignored: Ignored, history: RunIndex): Promise<Change[]> {
  const { keys } = present;
  const hashes = await present.hashAll(Object.keys(run.files ?? {}));
  const differing = Object.entries(run.files ?? {}).filter(([path, recorded]) =>
    !keys.matches(recorded, hashes.get(path))
  );
  const stored = await storedHashes(differing.map(([path]) => path), present);
  const changes: Change[] = [];
  for (const [path, recorded] of differing) {
    const hash = hashes.get(path);
    // A notebook's code is compared even if a later run of the same command wrote the file.
    const isState = hash && run.outputs?.[path] && !run.parts?.[path];
    const writers = isState ? [run, ...harmlessWriters(run, path, history.after(run, history.writers(path)))] : [];
    const isAsRunsLeftIt = writers.some(({ outputs }) => keys.matches(outputs![path]!.hash, hash));
    if (isAsRunsLeftIt || keys.matches(recorded, stored.get(path))) continue;
    changes.push(...await changedParts(run, path, present) ?? changedFile(path, recorded, hash, { keys, ignored }));
  }
  return changes;
}

function changedPresence(run: RunRecord, present: Present, ignored: Ignored): Change[] {
  const appeared = absentPaths(run, present).filter((path) => !isAbsolute(path) && present.exists(path));
  for (const [folder, names] of Object.entries(run.absentModules ?? {})) {
    appeared.push(...modulesNamed(folder, new Set(names), present));
  }
  return [
    ...appeared.map((path) => staleFile(path, `${path} ${NOW_EXISTS}`)),
    ...(run.present ?? []).filter((path) => !present.exists(path)).map((path) => fileChange(path, undefined, ignored)),
  ];
}

/** The entries of a folder that Python would import under one of these names. */
export function modulesNamed(folder: string, names: Set<string>, present: Present): string[] {
  const isModule = (name: string): boolean => /\.(pyc?|pyd|so)$/.test(name);
  return present.entries(folder).flatMap(({ name, isFile }) => {
    if (!names.has(name.split(".")[0]!)) return [];
    const path = childOf(folder, name);
    if (isModule(name)) return path;
    const isPackage = !isFile && present.entries(path).some((entry) => isModule(entry.name));
    return isPackage ? path : [];
  });
}
