import type { LiveFact } from "../core/session.ts";
import { perWorkspace } from "../core/workspace.ts";
import { recentCheckouts } from "../git/reflog.ts";
import { branchesAtHead, currentBranch, headStamp } from "../git/refs.ts";

const known = perWorkspace(() => ({ stamp: "", answer: false }));

/** Whether someone checked out an old commit to look at it. A worktree that starts detached, or detaches at a branch's tip, does not count. */
export const ON_OLD_COMMIT: LiveFact<Promise<boolean>> = {
  async look({ workspace }) {
    const { git } = workspace;
    if (!git || await currentBranch(git) !== null) return false;
    const last = known(workspace);
    const stamp = headStamp(git);
    if (last.stamp !== stamp) {
      const [[checkout], branches] = await Promise.all([recentCheckouts(git, 1), branchesAtHead(git)]);
      last.stamp = stamp;
      last.answer = checkout !== undefined && !["HEAD", ...branches].includes(checkout.to);
    }
    return last.answer;
  },
  recall: () => Promise.resolve(false),
};
