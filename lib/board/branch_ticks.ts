// A box that was ticked by hand in an open pull request has no event, and no worktree here has that file.

import type { Session } from "../core/session.ts";
import { linesAddedOnTips } from "../git/history.ts";
import { readBlobTexts } from "../git/objects.ts";
import { shortBranchName } from "../git/remote_branches.ts";
import { fetchedTips } from "../sharing/fetched.ts";
import { missingFromClone } from "../sharing/missing_events.ts";
import type { BoardState, BoardTask } from "./board_state.ts";
import { parseTaskLine } from "./format/task_line.ts";
import { compareSibling, type KnownBoards } from "./sibling_news.ts";

export type BranchTicks = { branch: string; tasks: BoardTask[] };

/** The tasks that are open here, and ticked by hand on a branch that no worktree has checked out. */
export async function ticksOnBranches(
  session: Session,
  path: string,
  boards: () => KnownBoards,
): Promise<BranchTicks[]> {
  const git = session.workspace.git!;
  const addedLines = await linesAddedOnTips(git, fetchedTips(session.workspace), path);
  if (addedLines.size === 0) return [];
  const known = boards();
  const open = openTasks(session, known.known);
  const openIds = new Set(open.map(({ id }) => id));
  const openTexts = new Set(open.map(({ text }) => text));
  function ticksOpenTask(addedLine: string): boolean {
    const line = parseTaskLine(addedLine.trim());
    if (!line?.completed) return false;
    return line.inlineId === undefined ? openTexts.has(line.text) : openIds.has(line.inlineId);
  }

  const found: BranchTicks[] = [];
  for (const [tip, lines] of addedLines) {
    // A clone may have hundreds of old branches, and comparing a whole board starts git three times.
    if (!lines.some(ticksOpenTask)) continue;
    const branch = shortBranchName(tip);
    const [text = ""] = await readBlobTexts(git.top, [`${tip}:${path}`]);
    const { tasks } = await compareSibling(session, { revision: tip, branch, path, text }, known);
    found.push({ branch, tasks: tasks.filter(({ id, completed }) => completed && openIds.has(id)) });
  }
  return found;
}

/** Without those that were finished in this clone and then undone, which a pushed branch may still show as done. */
function openTasks({ workspace }: Session, { byId }: BoardState): BoardTask[] {
  const finishes = missingFromClone(workspace).filter((event) =>
    event.type === "task.done" || event.type === "task.dropped"
  );
  const undone = new Set(finishes.map(({ data }) => data.id));
  return [...byId.values()].filter(({ id, completed }) => !completed && !undone.has(id));
}
