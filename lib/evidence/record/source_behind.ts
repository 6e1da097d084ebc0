import { EXAMPLE_PATHS_MAX } from "../../base/limits.ts";
import { isSource } from "../../code/language.ts";
import type { TreePlan } from "../inputs/trees.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { ranBuildTool } from "./build_products.ts";
import type { FinishedRun } from "./finished_run.ts";
import { outdatedProduct } from "./outdated_product.ts";
import type { UsedProduct } from "./used_products.ts";

type SourceBehind = Pick<RunRecord, "madeFromSource" | "usedBuildTool" | "notRebuilt"> & { trees: TreePlan[] };

/** The source that a run rests on because it used code that was made from it. */
export async function sourceBehind(products: UsedProduct[], finished: FinishedRun): Promise<SourceBehind> {
  const { earlier, observation, present, git } = finished;
  const usedBuildTool = ranBuildTool(finished) || undefined;
  if (products.length === 0) return { trees: [], usedBuildTool };
  const canAskGit = present.workspace.git && !git.refusal;
  const files = canAskGit ? await present.unignoredFiles() : present.filesBelow(".");
  const notRebuilt = usedBuildTool ? undefined : outdatedProduct(products, files, finished);
  // With a blind spot, every file counts already.
  if (observation.blindSpots.size > 0) return { trees: [], usedBuildTool, notRebuilt };

  const madeFromSource = products.slice(0, EXAMPLE_PATHS_MAX).map(({ name }) => name);
  const results = new Set(
    earlier.flatMap(({ outputs = {} }) => Object.keys(outputs).filter((path) => !outputs[path]!.guessed)),
  );
  const except = [...files.filter((path) => results.has(path) && !isSource(path)), ...finished.redirected].sort();
  const tree: TreePlan = { folder: ".", select: canAskGit ? "source" : "all", assumed: true };
  return { madeFromSource, trees: [{ ...tree, ...except.length > 0 && { except } }], usedBuildTool, notRebuilt };
}
