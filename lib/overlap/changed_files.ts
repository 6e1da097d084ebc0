import { join, relative } from "pathe";
import { isWithin } from "../base/paths.ts";
import { historyOf } from "../board/tasks/history.ts";
import type { Session } from "../core/session.ts";
import { isMerged } from "../git/diffs.ts";
import { isObjectId } from "../git/objects.ts";
import { currentBranch, currentCommit, resolveRevision } from "../git/refs.ts";
import { lastSharedCommit, trunkRefs, uncommittedFiles, unmergedFiles } from "../git/unmerged_files.ts";
import { headRefOf } from "../git/worktrees.ts";
import type { OtherAgent } from "./other_agents.ts";

/** What an agent has changed and not merged. */
export interface ChangedFiles {
  agent: OtherAgent;
  branch: string | null;
  /** The commit from which its changes are measured. */
  base: string;
  /** From the workspace's root, sorted. */
  paths: string[];
}

/** A path as git spells it, which differs where the workspace is a folder of the repository. */
export function fromGitRoot({ workspace: { git, root } }: Session, path: string): string {
  return join(relative(git!.top, root), path);
}

/** The reverse of `fromGitRoot`. Given paths that are not absolute, `relative` would ask for the working folder each time. */
export function fromWorkspaceRoot({ workspace: { git, root } }: Session, pathInGit: string): string {
  return relative(root, join(git!.top, pathInGit));
}

const trunksOf = ({ workspace }: Session): Promise<string[]> => trunkRefs(workspace.git!);

/** The agent's unmerged changes at or below the `wanted` paths. Undefined if it has none there. */
export async function changedFiles(
  session: Session,
  agent: OtherAgent,
  wanted: readonly string[],
): Promise<ChangedFiles | undefined> {
  const git = session.workspace.git!;
  const { place } = agent;
  const pathsInGit = wanted.map((path) => fromGitRoot(session, path));
  const records = fromGitRoot(session, ".context");
  const isWanted = (path: string): boolean =>
    !isWithin(records, path) && pathsInGit.some((folder) => isWithin(folder, path));
  const [head, tip, branch, uncommitted] = await Promise.all([
    currentCommit(git),
    tipOf(session, agent),
    typeof place === "string" ? place.replace(/^refs\/\w+\//, "") : currentBranch(place),
    typeof place === "string" ? [] : uncommittedFiles(place, pathsInGit),
  ]);
  if (!head || !tip) return undefined;
  const base = await lastSharedCommit(git, tip, [head, ...await mergedRevisions(session, agent, branch)]);
  if (!base) return undefined;
  const committed = (await unmergedFiles(git, { base, tip, head })).filter(isWanted);
  // A squash or a rebase leaves the branch's own commits behind, though its work is here.
  const isCopied = committed.length > 0 && await isMerged(git.top, tip, records);
  const paths = new Set([...isCopied ? [] : committed, ...uncommitted.filter(isWanted)]);
  if (paths.size === 0) return undefined;
  const fromRoot = [...paths].map((path) => fromWorkspaceRoot(session, path));
  return { agent, branch, base: isCopied ? tip : base, paths: fromRoot.sort() };
}

function tipOf({ workspace }: Session, { place }: OtherAgent): Promise<string | undefined> {
  const { top } = workspace.git!;
  if (typeof place === "string") return resolveRevision(top, place);
  return resolveRevision(top, place.dir === place.commonDir ? "main-worktree/HEAD" : headRefOf(place));
}

/** Revisions whose commits are not the agent's own work. This worktree may be too far behind to have them. */
async function mergedRevisions(session: Session, { tasks }: OtherAgent, branch: string | null): Promise<string[]> {
  const trunks = await session.once(trunksOf);
  const own = `refs/heads/${branch}`;
  if (!trunks.includes(own) || tasks.length === 0) return trunks;
  // It commits straight to the trunk, so only the start of its task tells its commits from earlier ones.
  const start = historyOf(session, tasks[0]!).attempts.at(-1)?.commit;
  return isObjectId(start) ? [...trunks.filter((ref) => ref !== own), start] : trunks;
}
