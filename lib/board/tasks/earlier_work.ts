// What the next holder of a task needs to know of those before it.

import { relative } from "pathe";
import { noneIfUnavailable } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { CLOCK_SLACK_MS, TASK_FILES_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import type { Workspace } from "../../core/workspace.ts";
import { committedOn, worktreeOn } from "../../git/branch_work.ts";
import { isObjectId } from "../../git/objects.ts";
import { currentBranch } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { readStatus } from "../../git/status.ts";
import { statIfPresent } from "../../store/files.ts";
import { isSkippedPath } from "../../store/walk_tree.ts";
import type { Handover } from "../format/handover.ts";
import { mainBranches } from "../side_handover.ts";
import type { Task } from "../task.ts";
import { type Attempt, historyOf } from "./history.ts";

export type EarlierWork = {
  /** Those who held the task, oldest first. */
  held_by?: string[];
  /** The last branch on which someone worked on it. */
  branch?: string;
  /** What they changed; the first ones, if there are very many. */
  files?: string[];
  /** The last one whose author held the task. */
  handover?: Handover;
};

/** What is not committed yet in a worktree's copy of the workspace. */
async function uncommittedIn({ git, root, context }: Workspace, worktree: Repository): Promise<string[]> {
  const folder = relative(git!.top, root) || ".";
  const except = relative(git!.top, context);
  const { dirty } = await readStatus(worktree, { folder, except, hookIndex: false });
  return [...dirty.keys()].map((path) => relative(root, `${git!.top}/${path}`));
}

/** What has changed where the attempt was made, since it began. Without `branch`, that is this worktree. */
async function changedDuring(session: Session, { commit, time }: Attempt, branch?: string): Promise<string[]> {
  const { git, root } = session.workspace;
  if (!git || !isObjectId(commit)) return [];
  // A rebase puts the main branch's commits under a side branch, and they are not the task's work.
  const main = await mainBranches(git);
  const isSide = !main.includes(branch ?? await currentBranch(git) ?? "");
  const upstream = isSide ? main.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]) : [];
  const worktree = branch === undefined ? git : await worktreeOn(git, branch);
  const [committed, uncommitted] = await Promise.all([
    committedOn(root, branch, [commit!, ...upstream]),
    worktree ? uncommittedIn(session.workspace, worktree).catch(noneIfUnavailable) : [],
  ]);
  function isOlder(path: string): boolean {
    const modified = worktree === git ? statIfPresent(`${root}/${path}`)?.mtime : undefined;
    return modified ? modified.getTime() < Date.parse(time) - CLOCK_SLACK_MS : false;
  }
  const paths = new Set([...committed, ...uncommitted.filter((path) => !isOlder(path))]);
  return [...paths].filter((path) => !isSkippedPath(path)).sort().slice(0, TASK_FILES_MAX);
}

/** Records that the caller lets go of a task, with the files that it changed here, which git could not tell later. */
export async function recordRelease(
  session: Session,
  transaction: Transaction,
  { id, text }: Pick<Task, "id" | "text">,
): Promise<void> {
  const attempt = historyOf(session, id).attempts.at(-1);
  transaction.record("task.released", { id, text, files: attempt && await changedDuring(session, attempt) });
}

export async function earlierWork(session: Session, taskId: string): Promise<EarlierWork> {
  const { attempts, handover } = historyOf(session, taskId);
  const files = new Set<string>();
  let branch: string | undefined;
  for (const attempt of attempts) {
    // A holder that died recorded nothing, so its branch and its worktree are looked at.
    const isUnrecorded = attempt.files === undefined && attempt.end !== "done" && attempt.branch !== undefined;
    const changed = isUnrecorded ? await changedDuring(session, attempt, attempt.branch) : attempt.files ?? [];
    // Someone who took the task and changed nothing must not hide the branch that has the work.
    if (changed.length > 0 || files.size === 0) branch = attempt.branch;
    for (const path of changed) files.add(path);
  }
  return {
    ...attempts.length > 0 && { held_by: [...new Set(attempts.map(({ actor }) => actor))] },
    ...branch && { branch },
    ...files.size > 0 && { files: [...files].slice(0, TASK_FILES_MAX) },
    ...handover && { handover: { author: handover.author, timestamp: handover.timestamp, body: handover.body } },
  };
}

export function earlierWorkLines({ held_by, branch, files, handover }: EarlierWork): string[] {
  return [
    ...held_by ? [`Worked on by ${shortList(held_by)}${branch ? `, on the branch ${branch}` : ""}`] : [],
    ...files ? [`Already changed: ${shortList(files)}`] : [],
    ...handover ? [`Handover from ${handover.author}, ${handover.timestamp}:`, handover.body] : [],
  ];
}
