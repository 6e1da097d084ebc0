// For a person who oversees several agents: the files that more than one of them has changed.

import { isWithin } from "../base/paths.ts";
import type { Session } from "../core/session.ts";
import { currentBranch, currentCommit } from "../git/refs.ts";
import { lastSharedCommit, trunkRefs, uncommittedFiles, unmergedFiles } from "../git/unmerged_files.ts";
import { fromGitRoot, fromWorkspaceRoot } from "./changed_files.ts";
import type { Collision, Overlap } from "./wording.ts";

/** The files that two or more places have changed. This worktree is one of the places. */
export async function findCollisions(session: Session, overlaps: readonly Overlap[]): Promise<Collision[]> {
  if (overlaps.length === 0) return [];
  const sidesByPath = new Map<string, Collision["sides"]>();
  for (const { agent, branch, files, more_files } of overlaps) {
    for (const path of [...files.map((file) => file.path), ...more_files]) {
      sidesByPath.getOrInsert(path, []).push({ agent, branch });
    }
  }
  const here = { agent: null, branch: await currentBranch(session.workspace.git!) };
  for (const path of await changedHere(session)) sidesByPath.get(path)?.push(here);
  return [...sidesByPath].filter(([, sides]) => sides.length > 1).map(([path, sides]) => ({ path, sides }));
}

/** What this worktree has not committed, and what its branch has committed that no trunk has. */
async function changedHere(session: Session): Promise<Set<string>> {
  const git = session.workspace.git!;
  const folder = fromGitRoot(session, ".");
  const [head, trunks, uncommitted] = await Promise.all([
    currentCommit(git),
    trunkRefs(git),
    uncommittedFiles(git, [folder]),
  ]);
  const base = head && trunks.length > 0 && await lastSharedCommit(git, head, trunks);
  const committed = base ? await unmergedFiles(git, { base, tip: head, head: base }) : [];
  const own = [...uncommitted, ...committed].filter((path) => isWithin(folder, path));
  return new Set(own.map((path) => fromWorkspaceRoot(session, path)));
}
