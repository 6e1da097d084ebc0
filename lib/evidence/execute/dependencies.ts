import { CockpitError } from "../../base/errors.ts";
import { isWithin, parentOf } from "../../base/paths.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { statIfPresent } from "../../store/files.ts";
import type { Present } from "../inputs/present.ts";
import { membersOf, type TreePlan } from "../inputs/trees.ts";

/** The trees that `--dep` declares, from globs, files and folders relative to the root. */
export async function planDependencies(patterns: string[], present: Present): Promise<TreePlan[]> {
  const plans: TreePlan[] = [];
  for (const pattern of patterns) {
    if (isAbsolute(pattern) || !isWithin(".", pattern) && !isWithin(present.top, pattern)) {
      const hint = "Data outside is seen when it is read; for reads that cannot be seen, use `cockpit allow PATH`";
      throw new CockpitError("refused", `The dependency "${pattern}" is outside the repository`, hint);
    }
    const plan = await planOf(pattern, present.root);
    if ((await membersOf(plan, {}, present)).length === 0) {
      throw new CockpitError(
        "not_found",
        `No file matches the dependency "${pattern}"`,
        "Check the path, and quote a glob",
      );
    }
    plans.push(plan);
  }
  return plans;
}

async function planOf(pattern: string, root: string): Promise<TreePlan> {
  const info = statIfPresent(`${root}/${pattern}`);
  if (info?.isDirectory) return { folder: pattern, select: "all" };
  if (info) return { folder: parentOf(pattern), select: { glob: pattern.replace(/[^\w/.-]/g, "\\$&") } };
  const { base } = (await import("picomatch")).default.scan(pattern);
  return { folder: base || ".", select: { glob: pattern } };
}
