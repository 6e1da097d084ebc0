import { basename, join } from "pathe";
import { isWithin, parentOf } from "../../base/paths.ts";
import { type FinishedRun, isSameCommand } from "./finished_run.ts";
import { keepCopy } from "../inputs/copies.ts";
import type { Ignored } from "../inputs/ignored.ts";
import { changedSinceStart } from "./record_inputs.ts";
import type { Outputs } from "./record_outputs.ts";
import { countsNamesOnly, type RunRecord, succeeded, type TreeInput } from "../runs/run_record.ts";
import { isSource, manifestOf, type Members, membersOf, type TreePlan } from "../inputs/trees.ts";

/** A tree as it is stored, with what it held. */
export type MeasuredTree = { tree: TreeInput; members: Members; changedDuring: string[] };

/** What stands in for all that the observers could not see, if anything. */
export function assumedTree(finished: FinishedRun, { foreign }: Outputs): TreePlan[] {
  const { observation, before, redirected } = finished;
  if (!observation.mayWriteUnseen) return [];
  const newcomers = [...foreign].filter((path) => !before.stats.has(path));
  const except = [...new Set([...newcomers, ...redirected, ...madeDownstream(finished)])].sort();
  const select = observation.blindSpots.size > 0 ? "all" : "data";
  return [{ folder: ".", select, assumed: true, ...except.length > 0 && { except } }];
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

/** The command's words, the scripts that they name and the source that it loaded: a file named there may be read. */
function textOfCommand({ invocation, observation, before, present }: FinishedRun): string {
  const words = invocation.command.flatMap((word) => word.split(/\s+/));
  const scripts = [...words.map((word) => join(invocation.folder, word)), ...observation.executions.keys()]
    .filter((path) => isSource(path) && before.stats.get(path)?.isFile && present.exists(path));
  return [...words, ...scripts.map((path) => Deno.readTextFileSync(`${present.root}/${path}`))].join("\n");
}

export async function measureTree(
  plan: TreePlan,
  { finished, outputs, ignored }: { finished: FinishedRun; outputs: Outputs; ignored: Ignored },
): Promise<MeasuredTree> {
  const { present, before } = finished;
  const members = await membersOf(plan, outputs satisfies Partial<RunRecord>, present);
  const parts = Object.groupBy(members, ([path]) => ignored.entryFor(path) ? "ignored" : "kept");
  const tree: TreeInput = {
    ...plan,
    count: members.length,
    hash: await keepCopy(present.root, manifestOf(parts.kept ?? [])),
    ...parts.ignored && { ignoredHash: await keepCopy(present.root, manifestOf(parts.ignored)) },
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
