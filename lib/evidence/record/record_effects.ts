import { relative } from "pathe";
import { EXAMPLE_PATHS_MAX, NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { leavesRoot } from "../../base/paths.ts";
import { withoutHome } from "../../platform/user.ts";
import { keepSmallFiles } from "../inputs/copies.ts";
import { Ignored } from "../inputs/ignored.ts";
import type { TreePlan } from "../inputs/trees.ts";
import { countsNamesOnly, type RunRecord } from "../runs/run_record.ts";
import { forgetEmptyLocks } from "./empty_locks.ts";
import type { FinishedRun } from "./finished_run.ts";
import { knewSecrets } from "./private_inputs.ts";
import { keyPrivateInputs, keyPrivateOutputs, PrivateFiles } from "./publish_hashes.ts";
import { recordAbsent } from "./record_absent.ts";
import { coverageTrees } from "./record_coverage.ts";
import { recordInputs } from "./record_inputs.ts";
import { recordOutputs } from "./record_outputs.ts";
import { recordOutside } from "./record_outside.ts";
import { declareParts } from "./record_parts.ts";
import { recordPackages } from "./record_packages.ts";
import { recordToolchain } from "./record_toolchain.ts";
import { assumedTrees, emptyFoldersListed, guessesOf, type MeasuredTree, measureTree } from "./record_trees.ts";
import { sourceBehind } from "./source_behind.ts";
import { findUpstream } from "./upstream.ts";
import { usedProducts } from "./used_products.ts";
import { addFilesPointedAt } from "./within_reach.ts";

/** The part of a run's record that says what it rests on and what it left behind. */
export async function recordEffects(finished: FinishedRun, deps: TreePlan[]): Promise<Partial<RunRecord>> {
  const { observation, present, before, git } = finished;
  const privateFiles = await PrivateFiles.of(finished);
  const packages = await recordPackages(finished);
  const unowned = Object.groupBy(
    packages.unowned,
    (path) => observation.places.spell(path).inside ? "inside" : "outside",
  );
  for (const path of unowned.inside ?? []) observation.readInPackages(path);

  forgetEmptyLocks(finished);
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
  const { read: readOutside, ...outside } = await recordOutside(finished, unowned.outside ?? []);
  const products = await usedProducts(read, packages.local, finished);
  const { trees: sourceTrees, ...source } = await sourceBehind(products, finished);
  const narrowed = [...declared.keys()].filter((path) => inputs.parts[path]);
  const assumed = assumedTrees(finished, outputs, narrowed);
  const plans = [...seenTrees, ...deps, ...assumed, ...sourceTrees, ...coverageTrees(finished)];
  const ignored = Ignored.compact([...git.ignored, ...emptyFoldersListed(plans, finished), ...before.packages]);
  const measured: MeasuredTree[] = [];
  for (const plan of plans) {
    measured.push(await measureTree(plan, { finished, outputs, ignored, privateFiles, guesses }));
  }

  const inSeenTrees = filesInTrees(measured.filter(({ tree }) => !tree.assumed), outputs.own);
  const inAssumedTrees = filesInTrees(measured.filter(({ tree }) => tree.assumed), outputs.own);
  const toolchain = await recordToolchain(finished, packages.environments);
  const used = [
    ...Object.keys({ ...inputs.code, ...inputs.files, ...toolchain.lockFiles, ...toolchain.pins }),
    ...inputs.present,
    ...measured.flatMap(({ members }) => members.map(([path]) => path)),
  ];
  await keepSmallFiles(present.root, [
    ...Object.entries({ ...outputs.outputs, ...inputs.code }).map(([path, { hash }]): [string, string] => [path, hash]),
    ...Object.entries(inputs.files),
    ...inAssumedTrees.length <= NAMED_INPUTS_MAX ? inAssumedTrees : [],
  ]);
  const { own: _own, foreign: _foreign, doubtful, ...written } = outputs;
  const changed = [
    ...changedDuring,
    ...doubtful,
    ...outside.changedDuring,
    ...packages.changedDuring,
    ...measured.flatMap((tree) => tree.changedDuring),
  ];
  const effects = {
    observers: [...observation.observers, ...observation.mayWriteUnseen ? ["tree" as const] : []].sort(),
    blindSpots: blindSpotsOf(finished),
    ...inputs,
    trees: measured.map(({ tree }) => tree),
    ...source,
    gitRefusal: git.refusal ? true : undefined,
    ignored: [...new Set(used.flatMap((path) => ignored.entryFor(path) ?? []))].sort(),
    ...outside,
    toolchain,
    variables: [...observation.variables].sort(),
    upstream: findUpstream(finished, new Map([...inSeenTrees, ...read, ...readOutside]), new Map(inAssumedTrees)),
    changedDuring: [...new Set(changed)].slice(0, NAMED_INPUTS_MAX),
    foreignCode: foreignCodeOf(finished),
    ...written,
  } satisfies Partial<RunRecord>;
  keyPrivateInputs(effects, privateFiles);
  keyPrivateOutputs(effects, privateFiles, knewSecrets(effects, finished));
  return { ...effects, ...await recordAbsent(effects, finished) };
}

/** The files whose content counts in these trees, with their hashes, less those that the run wrote. */
function filesInTrees(trees: MeasuredTree[], written: Set<string>): [path: string, hash: string][] {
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
