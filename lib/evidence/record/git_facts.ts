import { asCockpitError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import type { Workspace } from "../../core/workspace.ts";
import { listIgnored } from "../../git/listings.ts";
import { listWorktrees } from "../../git/worktrees.ts";
import { listFolder } from "../../store/files.ts";
import { topOf } from "../inputs/present.ts";

export type GitFacts = {
  /** Relative to the root. */
  ignored: string[];
  /** The absolute paths of all the other worktrees. */
  worktrees: string[];
  /** What git said in place of an answer, as for a repository that another user owns. Any file may then be ignored. */
  refusal?: string;
};

export async function gitFactsOf(workspace: Workspace): Promise<GitFacts> {
  const { root, git } = workspace;
  if (!git) return { ignored: [], worktrees: [] };
  try {
    const ignored = await listIgnored(root, topOf(workspace));
    const worktrees = listFolder(`${git.commonDir}/worktrees`).length > 0 ? await listWorktrees(root) : [];
    return { ignored, worktrees: worktrees.filter((path) => path !== git.top) };
  } catch (error) {
    const { code, message } = asCockpitError(error);
    if (code !== "unavailable") throw error;
    return { ignored: [], worktrees: [], refusal: oneLine(message) };
  }
}
