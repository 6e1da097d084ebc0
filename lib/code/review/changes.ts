import { CockpitError } from "../../base/errors.ts";
import type { Workspace } from "../../core/workspace.ts";
import { changesOnDisk } from "../../git/diffs.ts";
import { listUntracked } from "../../git/listings.ts";
import { readCommitted } from "../../git/objects.ts";
import { mergeBase, resolveRevision } from "../../git/refs.ts";
import { isSkippedPath } from "../../store/walk_tree.ts";
import { sourcePaths } from "../graph/load_graph.ts";
import { languageOf } from "../language.ts";
import { readSource } from "../source_cache.ts";
import type { Finding } from "./finding.ts";

export interface Scope {
  /** Compare with the commit where HEAD left this ref, rather than with HEAD. */
  base?: string | undefined;
  /** Every line of every source file. */
  all?: boolean | undefined;
}

export interface Reviewed {
  findings: Finding[];
  /** The number of source files looked at. */
  files: number;
  /** Those of them that do not parse. */
  unparsed: string[];
}

/** Applies the built-in rules to what changed. With no commit to compare with, every line is new. */
export async function reviewChanges(workspace: Workspace, { base, all }: Scope): Promise<Reviewed> {
  const { root } = workspace;
  const commit = await baseCommit(workspace, base);
  const changed = commit ? await changedSince(root, commit) : undefined;
  const paths = changed && !all ? [...changed.keys()].filter(languageOf).sort() : await sourcePaths(workspace);
  const reviewed: Reviewed = { findings: [], files: 0, unparsed: [] };
  for (const path of paths) {
    const after = readSource(root, path);
    if (!after) continue;
    const formerPath = changed?.get(path);
    const [{ reviewFile }, before] = await Promise.all([
      import("./review_file.ts"),
      formerPath ? readCommitted(root, commit!, formerPath) : undefined,
    ]);
    const findings = await reviewFile({ path, after, before }, all);
    reviewed.files++;
    if (findings) reviewed.findings.push(...findings);
    else reviewed.unparsed.push(path);
  }
  return reviewed;
}

export async function baseCommit({ root, git }: Workspace, base: string | undefined): Promise<string | undefined> {
  const commit = git && await (base ? mergeBase(root, base, "HEAD") : resolveRevision(root, "HEAD"));
  if (commit || !base) return commit;
  throw new CockpitError("not_found", `HEAD shares no commit with "${base}"`, "Name a branch or commit, such as main");
}

/** Each changed path, with the path that it had at `commit` if it had one. */
export async function changedSince(root: string, commit: string): Promise<Map<string, string | undefined>> {
  const [tracked, untracked] = await Promise.all([changesOnDisk(root, commit), listUntracked(root)]);
  const changed = new Map<string, string | undefined>(untracked.map((path) => [path, undefined]));
  for (const { path, formerPath } of tracked) changed.set(path, formerPath);
  return new Map([...changed].filter(([path]) => !isSkippedPath(path)));
}
