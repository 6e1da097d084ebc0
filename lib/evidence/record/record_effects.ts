import { relative } from "pathe";
import { EXAMPLE_PATHS_MAX, NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { childOf } from "../../base/paths.ts";
import { visibleEntries } from "../../store/walk_tree.ts";
import type { FinishedRun } from "./finished_run.ts";
import { keepSmallFiles } from "../inputs/copies.ts";
import { Ignored } from "../inputs/ignored.ts";
import { recordOutside, withoutHome } from "../inputs/outside.ts";
import { recordInputs } from "./record_inputs.ts";
import { recordOutputs } from "./record_outputs.ts";
import { assumedTree, type MeasuredTree, measureTree } from "./record_trees.ts";
import { countsNamesOnly, type RunRecord } from "../runs/run_record.ts";
import type { GitFacts } from "../execute/surroundings.ts";
import { recordToolchain } from "../inputs/toolchain.ts";
import { type TreePlan } from "../inputs/trees.ts";
import { findUpstream } from "./upstream.ts";

/** The part of a run's record that says what it rests on and what it left behind. */
export async function recordEffects(finished: FinishedRun, git: GitFacts, deps: TreePlan[]) {
  const { observation, present, before, invocation, startedMs } = finished;
  const outputs = await recordOutputs(finished);
  const { read, trees: seenTrees, changedDuring, ...inputs } = await recordInputs(finished, outputs);
  const outside = await recordOutside(observation, { startedMs, read }, present);
  const plans = [...seenTrees, ...deps, ...assumedTree(finished, outputs)];
  const ignored = Ignored.compact([...git.ignored, ...emptyFoldersListed(plans, finished), ...before.packages]);
  const measured: MeasuredTree[] = [];
  for (const plan of plans) measured.push(await measureTree(plan, { finished, outputs, ignored }));

  const contents = (assumed: boolean) =>
    measured.filter(({ tree }) => !countsNamesOnly(tree.select) && !!tree.assumed === assumed)
      .flatMap(({ members }) => members).filter(([path]) => !outputs.own.has(path));
  const toolchain = await recordToolchain(observation, { ...invocation, packageFolders: before.packages }, present);
  const used = [
    ...Object.keys({ ...inputs.code, ...inputs.files, ...toolchain.lockFiles }),
    ...inputs.present,
    ...measured.flatMap(({ members }) => members.map(([path]) => path)),
  ];
  await keepSmallFiles(present.root, [
    ...Object.entries({ ...outputs.outputs, ...inputs.code }).map(([path, { hash }]): [string, string] => [path, hash]),
    ...Object.entries(inputs.files),
    ...contents(true).length <= NAMED_INPUTS_MAX ? contents(true) : [],
  ]);
  const { own: _own, foreign: _foreign, doubtful, ...written } = outputs;
  const changed = [
    ...changedDuring,
    ...doubtful,
    ...outside.changedDuring,
    ...measured.flatMap((tree) => tree.changedDuring),
  ];
  return {
    observers: [...observation.observers, ...observation.mayWriteUnseen ? ["tree" as const] : []].sort(),
    blindSpots: blindSpotsOf(finished),
    ...inputs,
    trees: measured.map(({ tree }) => tree),
    ignored: [...new Set(used.flatMap((path) => ignored.entryFor(path) ?? []))].sort(),
    ...outside,
    toolchain,
    variables: [...observation.variables].sort(),
    upstream: findUpstream(finished, new Map([...contents(false), ...read]), new Map(contents(true))),
    changedDuring: [...new Set(changed)].slice(0, NAMED_INPUTS_MAX),
    foreignCode: foreignCodeOf(finished, git),
    ...written,
  } satisfies Partial<RunRecord>;
}

function blindSpotsOf({ observation: { blindSpots, nativeCode } }: FinishedRun): string[] {
  const native = [...nativeCode].slice(0, EXAMPLE_PATHS_MAX).join(", ");
  return blindSpots.size === 0 && native
    ? [`${native} can read files unseen`]
    : [...blindSpots].slice(0, EXAMPLE_PATHS_MAX);
}

/** Git keeps no empty folder, so a clone lacks it just as it lacks what is ignored. */
function emptyFoldersListed(plans: TreePlan[], { present }: FinishedRun): string[] {
  return plans.filter(({ select }) => select === "listing").flatMap(({ folder }) => {
    const folders = present.entries(folder).filter(({ isDirectory }) => isDirectory).map(({ name }) =>
      childOf(folder, name)
    );
    return folders.filter((path) => visibleEntries(`${present.root}/${path}`).length === 0);
  });
}

function foreignCodeOf({ observation, before, present }: FinishedRun, git: GitFacts): string[] {
  const siblings = git.worktrees.filter((path) => relative(present.root, path).startsWith(".."));
  return observation.loadedFrom([...before.worktrees, ...siblings]).slice(0, EXAMPLE_PATHS_MAX).map(withoutHome);
}
