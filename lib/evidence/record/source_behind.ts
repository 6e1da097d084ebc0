import { EXAMPLE_PATHS_MAX } from "../../base/limits.ts";
import { extensionOf } from "../../base/paths.ts";
import { isSource } from "../../code/language.ts";
import { isProse, type TreePlan } from "../inputs/trees.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { ranBuildTool } from "./build_products.ts";
import type { FinishedRun } from "./finished_run.ts";
import { outdatedProduct } from "./outdated_product.ts";
import type { UsedProduct } from "./used_products.ts";

type SourceBehind = Pick<RunRecord, "madeFromSource" | "usedBuildTool" | "notRebuilt"> & { trees: TreePlan[] };

/** The source that a run rests on because it used code that was made from it. */
export async function sourceBehind(products: UsedProduct[], finished: FinishedRun): Promise<SourceBehind> {
  const usedBuildTool = ranBuildTool(finished) || undefined;
  if (products.length === 0) return { trees: [], usedBuildTool };
  const notRebuilt = usedBuildTool ? undefined : outdatedProduct(products, await projectFiles(finished), finished);
  const trees = await allSource(finished);
  const names = [...new Set(products.map(({ name }) => name))];
  const madeFromSource = trees.length > 0 ? names.slice(0, EXAMPLE_PATHS_MAX) : undefined;
  return { madeFromSource, trees, usedBuildTool, notRebuilt };
}

/** What a cache may have spared a run from reading: any source, and prose of a kind that it looked at. */
export async function sourceBehindCaches(finished: FinishedRun): Promise<TreePlan[]> {
  const prose = finished.observation.touches.entries()
    .filter(([path, { inside, looked, read }]) => inside && looked && !read && finished.before.stats.has(path))
    .map(([path]) => path).filter(isProse);
  const extensions = [...new Set(prose.map(extensionOf))].sort();
  const proseTrees: TreePlan[] = extensions.length > 0 ? [{ folder: ".", select: { extensions }, assumed: true }] : [];
  return [...await allSource(finished), ...proseTrees];
}

async function allSource(finished: FinishedRun): Promise<TreePlan[]> {
  const { earlier, observation, redirected } = finished;
  // With a blind spot, every file counts already.
  if (observation.blindSpots.size > 0) return [];
  const results = new Set(
    earlier.flatMap(({ outputs = {} }) => Object.keys(outputs).filter((path) => !outputs[path]!.guessed)),
  );
  const files = await projectFiles(finished);
  const except = [...files.filter((path) => results.has(path) && !isSource(path)), ...redirected].sort();
  const select = canAskGit(finished) ? "source" : "all";
  return [{ folder: ".", select, assumed: true, ...except.length > 0 && { except } }];
}

function canAskGit({ present, git }: FinishedRun): boolean {
  return !!present.workspace.git && !git.refusal;
}

async function projectFiles(finished: FinishedRun): Promise<string[]> {
  return canAskGit(finished) ? await finished.present.unignoredFiles() : finished.present.filesBelow(".");
}
