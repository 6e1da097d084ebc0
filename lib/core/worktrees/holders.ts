// Finds which worktree, branch or stash still holds an event. Git does the looking: the sandbox keeps this process out
// of other worktrees.

import { dirname, join, relative } from "pathe";
import { git as runGit, tryGit } from "../../git/git.ts";
import { currentBranch, readGitFile, type Repository } from "../../git/repository.ts";
import { listFolder } from "../../store/files.ts";
import { lastClockOfFolder } from "../../store/ledger/file_name.ts";
import type { EventPosition } from "../../store/ledger/event.ts";
import type { Workspace } from "../workspace.ts";

/** Where something is kept, as a path in the git directory: `refs/heads/main`, or a detached worktree's `HEAD`. */
export type Place = string;

export function siblingsOf({ commonDir, dir: own }: Repository): Repository[] {
  const linked = listFolder(`${commonDir}/worktrees`).flatMap(({ name }) => {
    const dir = `${commonDir}/worktrees/${name}`;
    const dotGit = readGitFile(`${dir}/gitdir`);
    return dotGit ? [{ top: dirname(dotGit.startsWith(".") ? join(dir, dotGit) : dotGit), dir, commonDir }] : [];
  });
  return [{ top: dirname(commonDir), dir: commonDir, commonDir }, ...linked].filter(({ dir }) => dir !== own);
}

/** The place that holds each of these events, where any does, leaving this worktree's own files aside. */
export async function findHolders(workspace: Workspace, events: readonly EventPosition[]): Promise<Map<string, Place>> {
  const git = workspace.git!;
  const ledger = relative(git.top, workspace.ledger.root);
  const oldest = events.reduce((least, { clock }) => Math.min(least, clock), Infinity);
  const older = Object.keys(workspace.ledger.listing).filter((folder) => lastClockOfFolder(folder) < oldest);
  const paths = ["--", ledger, ...older.map((folder) => `:!${ledger}/${folder}`)];
  const holders = new Map<string, Place>();
  const wanted = new Set(events.map(({ id }) => id));
  async function search(place: Place, before: string[], after: string[]): Promise<void> {
    if (holders.size === wanted.size) return;
    const grep = [
      "grep",
      "--no-color",
      "--no-line-number",
      "--no-column",
      "-h",
      "-o",
      "-E",
      "-e",
      '"id":"ev-[0-9a-z]+","clock"',
    ];
    const { text } = await tryGit(git.top, [...before, ...grep, ...after, ...paths]);
    for (const [id] of text.matchAll(/ev-\w+/g)) if (wanted.has(id) && !holders.has(id)) holders.set(id, place);
  }
  for (const worktree of siblingsOf(git)) {
    const branch = await currentBranch(worktree);
    await search(branch ? `refs/heads/${branch}` : join(relative(git.commonDir, worktree.dir), "HEAD"), [
      "-C",
      worktree.top,
    ], ["--no-index"]);
  }
  if (holders.size === wanted.size) return holders;
  const refs = await runGit(git.top, ["for-each-ref", "--sort=-committerdate", "--format=%(refname)", "refs/heads"]);
  for (const ref of refs.split("\n").filter(Boolean)) await search(ref, [], [ref]);
  const stashes = await tryGit(git.top, ["rev-list", "--walk-reflogs", "--parents", "refs/stash"]);
  for (const [stash, , , untracked] of stashes.text.split("\n").filter(Boolean).map((line) => line.split(" "))) {
    await search("refs/stash", [], untracked ? [stash!, untracked] : [stash!]);
  }
  return holders;
}
