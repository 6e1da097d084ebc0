import { basename } from "pathe";
import { CROWDED_FOLDER_ENTRIES_MIN } from "../../base/limits.ts";
import { ancestry, isWithin, parentOf } from "../../base/paths.ts";
import { keepCopy } from "../inputs/copies.ts";
import { matchTest, namesMatching } from "../inputs/glob_names.ts";
import { ignorePatterns, ignoreTest } from "../inputs/ignore_setting.ts";
import type { Ignored } from "../inputs/ignored.ts";
import { manifestOf, type Members } from "../inputs/manifest.ts";
import { isMatching, membersOf, type TreePlan } from "../inputs/trees.ts";
import { countsNamesOnly, type RunRecord, succeeded, type TreeInput } from "../runs/run_record.ts";
import { RunIndex } from "../verdicts/run_index.ts";
import { textOfCommand } from "./command_scripts.ts";
import { type FinishedRun, isSameCommand } from "./finished_run.ts";
import { PrivateFiles } from "./publish_hashes.ts";
import { changedSinceStart } from "./changed_since_start.ts";
import type { Outputs } from "./record_outputs.ts";
import { statFile } from "./snapshot.ts";

/** A tree as it is stored, with what it held. */
export type MeasuredTree = { tree: TreeInput; members: Members; changedDuring: string[] };

/** What narrows a guess at what a run read. */
export type Guesses = {
  ignore: string[];
  isIgnored(path: string): boolean;
  /** Whether another run created the file. */
  isResult(path: string): boolean;
};

export async function guessesOf({ present, earlier, peers }: FinishedRun): Promise<Guesses> {
  // A mistake in the config must not cost the record of a long run. Each verdict that needs the setting reports it.
  const ignore = await ignorePatterns(present).catch(() => []);
  const history = new RunIndex(earlier);
  const isResult = (path: string): boolean =>
    ancestry(path).some((above) => history.lastCreations().has(above)) || peers.wrote(path);
  return { ignore, isIgnored: await ignoreTest(ignore), isResult };
}

/** The trees that count as read because the observers had blind spots. `narrowed` files count by their parts instead. */
export function assumedTrees(finished: FinishedRun, { foreign }: Outputs, narrowed: string[]): TreePlan[] {
  const { observation, before, redirected, unread, present } = finished;
  if (!observation.mayWriteUnseen) return [];
  const newcomers = [...foreign].filter((path) => !before.stats.has(path));
  const except = [...new Set([...newcomers, ...redirected, ...unread, ...narrowed, ...madeDownstream(finished)])]
    .sort();
  const select = observation.blindSpots.size > 0 ? "all" : "given";
  const folders = [...new Set([".", present.top])];
  return folders.map((folder) => ({ folder, select, assumed: true, ...except.length > 0 && { except } }));
}

/**
 * Files that later steps made after this command had first succeeded without them. Counting them as read would make
 * each step of a pipeline rest on the next, and none could ever be renewed.
 */
export function madeDownstream(finished: FinishedRun): string[] {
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
export function emptyFoldersListed(plans: TreePlan[], { present, before }: FinishedRun): string[] {
  return plans.flatMap(({ folder, select }) => {
    const isEmptyFolder = (path: string): boolean =>
      !before.stats.has(path) && !statFile(present.root, path) && present.entries(path).length === 0;
    if (select === "listing") return namesMatching(folder, "*", present).filter(isEmptyFolder);
    return isMatching(select) && select.matching
      ? namesMatching(folder, select.matching, present).filter(isEmptyFolder)
      : [];
  });
}

type Measuring = {
  finished: FinishedRun;
  outputs: Outputs;
  ignored: Ignored;
  privateFiles: PrivateFiles;
  guesses: Guesses;
};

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
  const { finished, outputs, ignored, guesses } = measuring;
  const { present, before } = finished;
  const isLeftOut = (path: string): boolean => {
    if (plan.assumed && guesses.isIgnored(path)) return true;
    return plan.select === "given" && (!before.stats.has(path) || guesses.isResult(path));
  };
  const members = await membersOf(plan, outputs satisfies Partial<RunRecord>, present, isLeftOut);
  const parts = Object.groupBy(members, ([path]) => ignored.entryFor(path) ? "ignored" : "kept");
  const tree: TreeInput = {
    ...plan,
    ...plan.assumed && guesses.ignore.length > 0 && { ignore: guesses.ignore },
    count: members.length,
    hash: await keepManifest(parts.kept ?? [], plan, measuring),
    ...parts.ignored && { ignoredHash: await keepManifest(parts.ignored, plan, measuring) },
  };
  const others = members.map(([path]) => path).filter((path) => !outputs.own.has(path));
  const changedDuring = countsNamesOnly(plan.select)
    ? others.filter((path) => !before.stats.has(path) && changedSinceStart(path, finished))
    : others.filter((path) => changedSinceStart(path, finished));
  const isListed = listingTest(plan);
  if (isListed) {
    const now = new Set(others);
    const gone = before.stats.keys().filter((path) => isListed(path) && !now.has(path) && !outputs.own.has(path));
    changedDuring.push(...gone.filter((path) => !present.exists(path)));
  }
  return { tree, members, changedDuring };
}

/** For a tree of names that the project itself looked through, tells whether a path would be among them. */
function listingTest({ folder, select }: TreePlan): ((path: string) => boolean) | undefined {
  if (select === "names") return (path) => isWithin(folder, path);
  if (select === "listing") return (path) => parentOf(path) === folder;
  return isMatching(select) ? matchTest(folder, select.matching) : undefined;
}
