import { CockpitError } from "../../base/errors.ts";
import { isWithin, parentOf } from "../../base/paths.ts";
import { PARSED_DATA_BYTES_MAX } from "../../base/limits.ts";
import { shortList } from "../../base/fit.ts";
import { parseParts } from "../../code/parts/parse_parts.ts";
import { hashOfPart } from "../../code/parts/parts.ts";
import { readSource } from "../../code/source_cache.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { statIfPresent } from "../../store/files.ts";
import { splitKey } from "../inputs/dependency_key.ts";
import type { Present } from "../inputs/present.ts";
import { membersOf, type TreePlan } from "../inputs/trees.ts";

/** The trees that `--dep` declares, from globs, files and folders relative to the root. */
export async function planDependencies(patterns: string[], present: Present): Promise<TreePlan[]> {
  const plans: TreePlan[] = [];
  for (const pattern of patterns) {
    if (isAbsolute(pattern) || (!isWithin(".", pattern) && !isWithin(present.top, pattern))) {
      const hint = "Data outside is seen when it is read; for reads that cannot be seen, use `cockpit allow PATH`";
      throw new CockpitError("refused", `The dependency "${pattern}" is outside the repository`, hint);
    }
    const part = splitKey(pattern, present.root);
    const plan = await planOf(part?.path ?? pattern, present.root);
    if ((await membersOf(plan, {}, present)).length === 0) {
      throw new CockpitError(
        "not_found",
        `No file matches the dependency "${pattern}"`,
        "Check the path, and quote a glob",
      );
    }
    // A part of a file is recorded with the files that the run read.
    if (part) await requireKey(part, present);
    else plans.push(plan);
  }
  return plans;
}

async function requireKey({ path, key }: { path: string; key: string }, { root }: Present): Promise<void> {
  const bytes = readSource(root, path);
  const parts = bytes && await parseParts(path, bytes);
  if (!parts) {
    const limit = `${PARSED_DATA_BYTES_MAX >> 10} KB`;
    const message = `"${path}" cannot be split by key: it is not one file of valid data up to ${limit}`;
    throw new CockpitError("refused", message, `Name the whole file, with --dep ${path}`);
  }
  if (key !== "" && hashOfPart(parts, key)) return;
  const keys = shortList(Object.keys(parts.tree?.keys ?? {}), 8) || "none";
  throw new CockpitError(
    "not_found",
    `"${path}" has no key "${key}"`,
    `Its keys are "${keys}". Join nested keys with dots`,
  );
}

async function planOf(pattern: string, root: string): Promise<TreePlan> {
  const info = statIfPresent(`${root}/${pattern}`);
  if (info?.isDirectory) return { folder: pattern, select: "all" };
  if (info) return { folder: parentOf(pattern), select: { glob: pattern.replace(/[^\w/.-]/g, "\\$&") } };
  const { default: picomatch } = await import("picomatch");
  const { base } = picomatch.scan(pattern);
  return { folder: base || ".", select: { glob: pattern } };
}
