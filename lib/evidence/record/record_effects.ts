import { relative } from "pathe";
import { EXAMPLE_PATHS_MAX, NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { leavesRoot } from "../../base/paths.ts";
import { withoutHome } from "../../platform/user.ts";
import { keepSmallFiles } from "../inputs/copies.ts";
import { Ignored } from "../inputs/ignored.ts";
import type { Members } from "../inputs/manifest.ts";
import type { TreePlan } from "../inputs/trees.ts";
import { countsNamesOnly, type ObserverName, type RunRecord } from "../runs/run_record.ts";
import { forgetEmptyLocks } from "./empty_locks.ts";
import { settleFailedWrites } from "./failed_writes.ts";
import type { FinishedRun } from "./finished_run.ts";
import { findNeededFolders } from "./needed_folders.ts";
import { addMissesThatCount, sortLooksBehindLinks } from "./outside_misses.ts";
import { knewSecrets } from "./private_inputs.ts";
import { keyPrivateInputs, keyPrivateOutputs, PrivateFiles } from "./publish_hashes.ts";
import { recordAbsent } from "./record_absent.ts";
import { coverageTrees } from "./record_coverage.ts";
import { recordFound } from "./record_found.ts";
import { type Inputs, recordInputs } from "./record_inputs.ts";
import { executableSource, recordKinds } from "./record_kinds.ts";
import { type Outputs, recordOutputs } from "./record_outputs.ts";
import { recordOutside } from "./record_outside.ts";
import { declareParts } from "./record_parts.ts";
import { recordPackages } from "./record_packages.ts";
import { recordToolchain } from "./record_toolchain.ts";
import { assumedTrees, emptyFoldersListed, guessesOf, type MeasuredTree, measureTree } from "./record_trees.ts";
import { sourceBehind, sourceBehindCaches } from "./source_behind.ts";
import { settleTouchedFiles } from "./touched_files.ts";
import { readTrackedPackages } from "./tracked_packages.ts";
import { findUpstream } from "./upstream.ts";
import { usedProducts } from "./used_products.ts";
import { addFilesPointedAt } from "./within_reach.ts";

/**
 * The part of a run's record that says what it rests on and what it left behind. The order of the steps matters: the
 * early ones add reads to the observation, from which `recordInputs` then works.
 */
export async function recordEffects(finished: FinishedRun, deps: TreePlan[]): Promise<Partial<RunRecord>> {
  const { observation, present, before, git } = finished;
  const privateFiles = await PrivateFiles.of(finished);
  const packages = await recordPackages(finished);
  const unownedOutside = readUnownedModules(packages.unowned, finished);
  await readTrackedPackages(finished);

  await settleFailedWrites(finished);
  await sortLooksBehindLinks(finished);
  addMissesThatCount(finished);
  const foundHere = await recordFound(finished);
  forgetEmptyLocks(finished);
  await settleTouchedFiles(finished);
  const outputs = await recordOutputs(finished);
  const guesses = await guessesOf(finished);
  addFilesPointedAt(finished, outputs, guesses);
  const declared = await declareParts(finished);
  const { read, trees: seenTrees, changedDuring, ...inputs } = await recordInputs(
    finished,
    outputs,
    privateFiles,
    declared,
  );
  const { read: readOutside, ...outside } = await recordOutside(finished, unownedOutside);
  const products = await usedProducts(read, packages.local, finished);
  const { trees: sourceTrees, ...source } = await sourceBehind(products, finished);
  const narrowed = [...declared.keys()].filter((path) => inputs.parts[path]);
  const assumed = assumedTrees(finished, outputs, narrowed);
  const plans = [...seenTrees, ...deps, ...assumed, ...sourceTrees, ...coverageTrees(finished)];
  const ignored = Ignored.compact([...git.ignored, ...emptyFoldersListed(plans, finished), ...before.packages]);
  const measured: MeasuredTree[] = [];
  async function measure(plans: TreePlan[]): Promise<void> {
    for (const plan of plans) {
      measured.push(await measureTree(plan, { finished, outputs, ignored, privateFiles, guesses }));
    }
  }
  await measure(plans);

  const inSeenTrees = filesInTrees(measured.filter(({ tree }) => !tree.assumed), outputs.own);
  const inAssumedTrees = filesInTrees(measured.filter(({ tree }) => tree.assumed), outputs.own);
  const links = findUpstream(
    finished,
    new Map([...inSeenTrees, ...read, ...readOutside]),
    new Map(inAssumedTrees),
    new Set([...outputs.own, ...Object.keys(outside.outsideOutputs ?? {})]),
  );
  if (links.reusedCaches.length > 0) await measure(await sourceBehindCaches(finished));
  const toolchain = await recordToolchain(finished, packages);
  const used = [
    ...Object.keys({ ...inputs.code, ...inputs.files, ...toolchain.lockFiles, ...toolchain.pins }),
    ...inputs.present,
    ...measured.flatMap(({ members }) => members.map(([path]) => path)),
  ];
  const countedWhole = [...Object.keys(inputs.files), ...[...inSeenTrees, ...inAssumedTrees].map(([path]) => path)];
  await keepCopies(present.root, outputs, inputs, inAssumedTrees);
  const { own: _own, foreign: _foreign, doubtful, ...written } = outputs;
  const changed = [
    ...changedDuring,
    ...doubtful,
    ...outside.changedDuring,
    ...packages.changedDuring,
    ...measured.flatMap((tree) => tree.changedDuring),
  ];
  const effects = {
    observers: observersOf(finished),
    blindSpots: blindSpotsOf(finished),
    ...inputs,
    kinds: recordKinds(inputs.present, inAssumedTrees.map(([path]) => path), outputs.own, finished),
    executable: executableSource(countedWhole, finished),
    neededFolders: findNeededFolders(used, finished),
    trees: measured.map(({ tree }) => tree),
    ...source,
    gitRefusal: git.refusal ? true : undefined,
    ignored: [...new Set(used.flatMap((path) => ignored.entryFor(path) ?? []))].sort(),
    ...outside,
    foundHere,
    toolchain,
    variables: [...observation.variables].sort(),
    ...links,
    changedDuring: [...new Set(changed)].slice(0, NAMED_INPUTS_MAX),
    foreignCode: foreignCodeOf(finished),
    ...written,
  } satisfies Partial<RunRecord>;
  keyPrivateInputs(effects, privateFiles);
  keyPrivateOutputs(effects, privateFiles, knewSecrets(effects, finished));
  return { ...effects, ...await recordAbsent(effects, finished) };
}

/** Makes inputs of the modules in the repository that belong to no package, and gives those that lie outside it. */
function readUnownedModules(paths: string[], { observation }: FinishedRun): string[] {
  const outside = [];
  for (const path of paths) {
    if (observation.places.spell(path).inside) observation.readInPackages(path);
    else outside.push(path);
  }
  return outside;
}

/** Copies let a later verdict show what changed. Room is limited, so the most useful files come first. */
async function keepCopies(
  root: string,
  { outputs }: Outputs,
  { code, files }: Pick<Inputs, "code" | "files">,
  assumed: Members,
): Promise<void> {
  const named: Members = Object.entries({ ...outputs, ...code }).map(([path, { hash }]) => [path, hash]);
  const few = assumed.length <= NAMED_INPUTS_MAX ? assumed : [];
  await keepSmallFiles(root, [...named, ...Object.entries(files), ...few]);
}

/** `tree` means that the whole repository was compared before and after, to find writes that no observer saw. */
function observersOf({ observation }: FinishedRun): ObserverName[] {
  const observers = [...observation.observers];
  if (observation.mayWriteUnseen) observers.push("tree");
  return observers.sort();
}

/** The files whose content counts in these trees, with their hashes, less those that the run wrote. */
function filesInTrees(trees: MeasuredTree[], written: Set<string>): Members {
  return trees.filter(({ tree }) => !countsNamesOnly(tree.select))
    .flatMap(({ members }) => members)
    .filter(([path]) => !written.has(path));
}

function blindSpotsOf({ observation: { blindSpots, nativeCode } }: FinishedRun): string[] {
  if (blindSpots.size > 0) return [...blindSpots].slice(0, EXAMPLE_PATHS_MAX);
  const native = [...nativeCode].slice(0, EXAMPLE_PATHS_MAX).join(", ");
  return native ? [`${native} can read files unseen`] : [];
}

function foreignCodeOf({ observation, before, present, git }: FinishedRun): string[] {
  const siblings = git.worktrees.filter((path) => leavesRoot(relative(present.root, path)));
  return observation.loadedFrom([...before.worktrees, ...siblings]).slice(0, EXAMPLE_PATHS_MAX).map(withoutHome);
}
