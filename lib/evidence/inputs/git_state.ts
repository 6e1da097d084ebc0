// The parts of git's own state that a command can ask about. A check that asked is repeated once one has changed.

import { join, relative } from "pathe";
import { hashText } from "../../base/hash.ts";
import { localConfigText } from "../../git/config.ts";
import { listTracked } from "../../git/listings.ts";
import { currentBranch, currentCommit, listRefs } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { type Dirty, readStatus } from "../../git/status.ts";
import { isSkippedPath } from "../../store/walk_tree.ts";
import type { GitTopic, RunRecord } from "../runs/run_record.ts";
import type { Present } from "./present.ts";

/** The hash of a topic on which there is nothing to say, such as the changes in a clean tree: that of `[]`. */
export const NOTHING = "4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945";

const NAMES: Record<GitTopic, string> = {
  head: "the commit or the branch",
  tags: "the tags",
  refs: "a branch or a tag",
  changes: "the uncommitted changes",
  tracked: "the list of tracked files",
  config: "the configuration",
};

/** By paths from the root. The board is left out, since recording a run changes it. */
export function uncommittedChanges(git: Repository, present: Present): Promise<[path: string, change: Dirty][]> {
  return present.once("uncommitted changes", async () => {
    const except = relative(git.top, join(present.root, ".context"));
    const { dirty } = await readStatus(git, { folder: ".", except, hookIndex: false });
    return Array.from(
      dirty,
      ([path, change]): [string, Dirty] => [relative(present.root, join(git.top, path)), change],
    );
  });
}

async function describeChanges(git: Repository, present: Present): Promise<unknown[]> {
  const changes = await uncommittedChanges(git, present);
  // Of an untracked file git tells only the name.
  const edited = new Set(changes.filter(([, { edited, staged }]) => edited && staged).map(([path]) => path));
  const hashes = await present.hashAll([...edited]);
  return changes.map(([path, { head, staged }]) => [path, head, staged, edited.has(path) && hashes.get(path)]);
}

async function describe(topic: GitTopic, git: Repository, present: Present): Promise<unknown[]> {
  switch (topic) {
    case "head":
      return [await currentCommit(git), await currentBranch(git)];
    case "tags":
      return await listRefs(git, ["refs/tags"]);
    case "refs":
      return await listRefs(git, ["refs/heads", "refs/remotes", "refs/tags"]);
    case "changes":
      return await describeChanges(git, present);
    case "tracked":
      return (await listTracked(git.top, ["."])).filter((path) => !isSkippedPath(path));
    case "config":
      return [localConfigText(git)];
  }
}

export function hashGitState(topic: GitTopic, present: Present): Promise<string> {
  const { git } = present.workspace;
  return present.once(
    `git state ${topic}`,
    async () => git ? hashText(JSON.stringify(await describe(topic, git, present))) : NOTHING,
  );
}

/** In words, the first thing that the run asked git about and that has changed since. */
export async function changedGitState({ gitState = {} }: RunRecord, present: Present): Promise<string | undefined> {
  for (const topic of Object.keys(NAMES) as GitTopic[]) {
    const recorded = gitState[topic];
    if (recorded === undefined || present.keys.matches(recorded, await hashGitState(topic, present))) continue;
    return `it asks git about ${NAMES[topic]}, which changed`;
  }
}
