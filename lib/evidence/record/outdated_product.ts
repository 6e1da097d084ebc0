import { isTestFile } from "../inputs/trees.ts";
import { type RunRecord, succeeded } from "../runs/run_record.ts";
import type { FinishedRun } from "./finished_run.ts";
import type { UsedProduct } from "./used_products.ts";

/**
 * A product that is older than some of its source. A run of it says nothing of the source as it is now, though nothing
 * has changed since that run. `files` are those that git does not ignore.
 */
export function outdatedProduct(
  products: UsedProduct[],
  files: string[],
  { before, observation, earlier }: FinishedRun,
): RunRecord["notRebuilt"] {
  // Times cannot tell which source belongs to which product. A recorded build that left the product alone can.
  const lastBuild = earlier.findLast((run) => run.usedBuildTool && succeeded(run));
  const checkedMs = lastBuild ? Date.parse(lastBuild.startedAt) : 0;
  const notSeen = files.filter((path) => !observation.touches.get(path)?.read && !isTestFile(path));
  for (const ofOneKind of Map.groupBy(products, ({ sources }) => sources.source).values()) {
    // An old program may load a library that was rebuilt, so the newest counts.
    const { name, builtMs, sources } = ofOneKind.reduce((a, b) => b.builtMs > a.builtMs ? b : a);
    const isNewer = (path: string): boolean => (before.stats.get(path)?.writtenMs ?? 0) > Math.max(builtMs, checkedMs);
    const source = notSeen.find((path) => sources.test(path) && isNewer(path));
    if (source) return { product: name, source };
  }
}
