import { CockpitError } from "../../base/errors.ts";
import type { Workspace } from "../../core/workspace.ts";
import { gitList, tryGit } from "../../git/git.ts";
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
    const [{ reviewFile }, former] = await Promise.all([
      import("./review_file.ts"),
      formerPath ? tryGit(root, ["cat-file", "blob", `${commit}:./${formerPath}`]) : undefined,
    ]);
    const findings = await reviewFile({ path, after, before: former?.code === 0 ? former.stdout : undefined }, all);
    reviewed.files++;
    if (findings) reviewed.findings.push(...findings);
    else reviewed.unparsed.push(path);
  }
  return reviewed;
}

export async function baseCommit({ root, git }: Workspace, base: string | undefined): Promise<string | undefined> {
  const args = base ? ["merge-base", "--end-of-options", base, "HEAD"] : ["rev-parse", "-q", "--verify", "HEAD"];
  const commit = git && (await tryGit(root, args)).text.trim();
  if (commit || !base) return commit || undefined;
  throw new CockpitError("not_found", `HEAD shares no commit with "${base}"`, "Name a branch or commit, such as main");
}

/** Each changed path, with the path that it had at `commit` if it had one. */
export async function changedSince(root: string, commit: string): Promise<Map<string, string | undefined>> {
  const [fields, untracked] = await Promise.all([
    gitList(root, ["diff", "-z", "--name-status", "--find-renames", "--relative", commit, "--"]),
    gitList(root, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  const changed = new Map<string, string | undefined>(untracked.map((path) => [path, undefined]));
  for (let at = 0; at < fields.length;) {
    const [status, former] = [fields[at++]!, fields[at++]!];
    const path = status.startsWith("R") ? fields[at++]! : former;
    changed.set(path, status === "A" ? undefined : former);
  }
  return new Map([...changed].filter(([path]) => !isSkippedPath(path)));
}
