import { EXAMPLE_PATHS_MAX } from "../../base/limits.ts";
import { isSource } from "../../code/language.ts";
import type { TreePlan } from "../inputs/trees.ts";
import { isMadeFromSource, ranBuildTool } from "./build_products.ts";
import type { FinishedRun } from "./finished_run.ts";

type SourceBehind = {
  /** The first few files that made the source count. */
  examples: string[];
  trees: TreePlan[];
  usedBuildTool?: true;
};

/**
 * The source that a run rests on because it used code that was made from it. Where a recorded run made that code, its
 * record says what from, unless a build tool has since judged the code up to date in its place.
 */
export async function sourceBehind(
  read: Map<string, string | undefined>,
  finished: FinishedRun,
): Promise<SourceBehind> {
  const { earlier, observation, present, git } = finished;
  const usedBuildTool = ranBuildTool(finished) || undefined;
  const wasMadeByRun = (path: string, hash: string | undefined): boolean =>
    earlier.some(({ outputs }) => hash !== undefined && outputs?.[path]?.hash === hash && !outputs[path].guessed);
  const made = [...read].filter(([path, hash]) =>
    isMadeFromSource(path, finished) && (usedBuildTool || !wasMadeByRun(path, hash))
  );
  // With a blind spot, every file counts already.
  if (made.length === 0 || observation.blindSpots.size > 0) return { examples: [], trees: [], usedBuildTool };

  const examples = made.slice(0, EXAMPLE_PATHS_MAX).map(([path]) => path);
  const results = new Set(
    earlier.flatMap(({ outputs = {} }) => Object.keys(outputs).filter((path) => !outputs[path]!.guessed)),
  );
  const canAskGit = present.workspace.git && !git.refusal;
  const files = canAskGit ? await present.unignoredFiles() : present.filesBelow(".");
  const except = [...files.filter((path) => results.has(path) && !isSource(path)), ...finished.redirected].sort();
  const tree: TreePlan = { folder: ".", select: canAskGit ? "source" : "all", assumed: true };
  return { examples, trees: [{ ...tree, ...except.length > 0 && { except } }], usedBuildTool };
}
