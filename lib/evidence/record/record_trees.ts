import { basename } from "pathe";
import { CROWDED_FOLDER_ENTRIES_MIN } from "../../base/limits.ts";
import { childOf, isWithin, parentOf } from "../../base/paths.ts";
import { keepCopy } from "../inputs/copies.ts";
import type { Ignored } from "../inputs/ignored.ts";
import { manifestOf, type Members } from "../inputs/manifest.ts";
import { membersOf, type TreePlan } from "../inputs/trees.ts";
import { countsNamesOnly, type RunRecord, succeeded, type TreeInput } from "../runs/run_record.ts";
import { textOfCommand } from "./command_scripts.ts";
import { type FinishedRun, isSameCommand } from "./finished_run.ts";
import { PrivateFiles } from "./publish_hashes.ts";
import { changedSinceStart } from "./record_inputs.ts";
import type { Outputs } from "./record_outputs.ts";

/** A tree as it is stored, with what it held. */
export type MeasuredTree = { tree: TreeInput; members: Members; changedDuring: string[] };

/** What stands in for all that the observers could not see, if anything. */
export function assumedTrees(finished: FinishedRun, { foreign }: Outputs): TreePlan[] {
  const { observation, before, redirected, unread, present } = finished;
  if (!observation.mayWriteUnseen) return [];
  const newcomers = [...foreign].filter((path) => !before.stats.has(path));
  const except = [...new Set([...newcomers, ...redirected, ...unread, ...madeDownstream(finished)])].sort();
  const select = observation.blindSpots.size > 0 ? "all" : "data";
  const folders = [...new Set([".", present.top])];
  return folders.map((folder) => ({ folder, select, assumed: true, ...except.length > 0 && { except } }));
}

/**
 * Files that later steps made after this command had first succeeded without them. Counting them as read would make
 * each step of a pipeline rest on the next, and none could ever be renewed.
 */
function madeDownstream(finished: FinishedRun): string[] {
  const { earlier } = finished;
  const first = earlier.findIndex((run) => succeeded(run) && isSameCommand(run, finished));
  if (first < 0) return [];
  const existed = new Set(earlier.slice(0, first + 1).flatMap((run) => Object.keys(run.outputs ?? {})));
  const ours = new Set<string>();
  const downstream = new Set<string>();
  const made: string[] = [];
  for (const run of earlier.slice(first)) {
    const created = Object.entries(run.outputs ?? {}).filter(([, { how }]) => how === "created").map(([path]) => path);
    if (isSameCommand(run, finished)) {
      downstream.add(run.id);
      for (const path of created) ours.add(path);
    } else if (run.observers.includes("tree") || run.upstream?.some((edge) => downstream.has(edge.run))) {
      downstream.add(run.id);
      made.push(...created, ...Object.keys(run.disputed ?? {}));
    }
  }
  const script = textOfCommand(finished);
  return made.filter((path) => !existed.has(path) && !ours.has(path) && !script.includes(basename(path)));
}

/** Git keeps no empty folder, so a clone lacks it just as it lacks what is ignored. */
export function emptyFoldersListed(plans: TreePlan[], { present }: FinishedRun): string[] {
  return plans.filter(({ select }) => select === "listing").flatMap(({ folder }) => {
    const folders = present.entries(folder).filter(({ isDirectory }) => isDirectory);
    return folders.map(({ name }) => childOf(folder, name)).filter((path) => present.entries(path).length === 0);
  });
}

type Measuring = { finished: FinishedRun; outputs: Outputs; ignored: Ignored; privateFiles: PrivateFiles };

/** Keeps the manifest of these members, and gives its hash as it may be published. */
async function keepManifest(members: Members, plan: TreePlan, { finished, privateFiles }: Measuring): Promise<string> {
  const hash = await keepCopy(finished.present.root, manifestOf(members));
  // A crowded folder that the run read is a data set, which another clone should be able to verify.
  const isDataSet = !plan.assumed && members.length >= CROWDED_FOLDER_ENTRIES_MIN;
  const isPrivate = ([path, hash]: Members[number]): boolean =>
    isDataSet ? privateFiles.isSecret(path) : privateFiles.has(path, hash);
  return !countsNamesOnly(plan.select) && members.some(isPrivate) ? privateFiles.key(hash) : hash;
}

export async function measureTree(
  plan: TreePlan,
  measuring: Measuring,
): Promise<MeasuredTree> {
  const { finished, outputs, ignored } = measuring;
  const { present, before } = finished;
  const members = await membersOf(plan, outputs satisfies Partial<RunRecord>, present);
  const parts = Object.groupBy(members, ([path]) => ignored.entryFor(path) ? "ignored" : "kept");
  const tree: TreeInput = {
    ...plan,
    count: members.length,
    hash: await keepManifest(parts.kept ?? [], plan, measuring),
    ...parts.ignored && { ignoredHash: await keepManifest(parts.ignored, plan, measuring) },
  };
  const others = members.map(([path]) => path).filter((path) => !outputs.own.has(path));
  const changedDuring = countsNamesOnly(plan.select)
    ? others.filter((path) => !before.stats.has(path) && changedSinceStart(path, finished))
    : others.filter((path) => changedSinceStart(path, finished));
  if (plan.select === "listing" || plan.select === "names") {
    const isListed = (path: string) =>
      plan.select === "names" ? isWithin(plan.folder, path) : parentOf(path) === plan.folder;
    const now = new Set(others);
    const gone = before.stats.keys().filter((path) => isListed(path) && !now.has(path) && !outputs.own.has(path));
    changedDuring.push(...gone.filter((path) => !present.exists(path)));
  }
  return { tree, members, changedDuring };
}
