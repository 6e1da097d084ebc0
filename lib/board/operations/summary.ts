import { basename, relative } from "pathe";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import type { Workspace } from "../../core/workspace.ts";
import { findCommits } from "../../git/history.ts";
import { currentBranch, currentCommit } from "../../git/refs.ts";
import { BoardFiles, writeBoard } from "../files.ts";
import { handoverHeading } from "../format/handover.ts";
import { milestoneLine } from "../format/milestone.ts";
import { boardPath, missingBoardFiles } from "../starter.ts";
import { Tasks } from "../tasks/views.ts";
import { AT } from "./list_tasks.ts";

export const boardSummary = defineOperation({
  name: "board",
  summary: "Show the project's facts and rules, the milestone, blockers and handover",
  effect: "read",
  input: { at: AT },
  cli: { example: "cockpit board" },
  async run({ at }, present) {
    const session = sessionAt(present, at);
    const { root, git } = session.workspace;
    const tasks = await Tasks.load(session);
    const { milestone, blockers, handover } = tasks.board;
    const counts = { total: tasks.board.tasks.length, ready: 0, held: 0, blocked: 0, done: 0, dropped: 0 };
    for (const task of tasks.board.tasks) counts[tasks.stateOf(task)]++;
    // Dropped tasks are no part of the work, so they must not hold its progress below 100%.
    counts.total -= counts.dropped;
    const project = new BoardFiles(session.workspace).project();
    return {
      workspace: root,
      path: boardPath(session.workspace, "state"),
      branch: git ? await currentBranch(git) : null,
      commit: git ? (await currentCommit(git))?.slice(0, 7) ?? null : null,
      project: { ...project, project_name: project.project_name || basename(root) },
      milestone,
      counts,
      blockers,
      handover,
    };
  },
  render: ({ path, project, milestone, counts, blockers, handover }) =>
    [
      [project.project_name, project.project_goal].filter(Boolean).join(": "),
      project.tech_stack.length > 0 && `Stack: ${project.tech_stack.join(", ")}`,
      project.run_command && `Run: ${project.run_command}`,
      project.test_command && `Test: ${project.test_command}`,
      ...project.critical_rules.map((rule) => `Rule: ${rule}`),
      milestoneLine(milestone),
      `Tasks: ${counts.ready} ready, ${counts.held} held, ${counts.blocked} blocked, ${counts.done} done` +
      (counts.dropped > 0 ? `, ${counts.dropped} dropped` : ""),
      `File: ${path}`,
      ...blockers.map((blocker) => `Blocker: ${blocker}`),
      handover && `${handoverHeading(handover)}\n${handover.body}`,
    ].filter(Boolean).join("\n"),
});

/** Untracked files of the same names would make git refuse to check out or merge that branch. */
async function areOnAnotherBranch({ root, git }: Workspace, paths: string[]): Promise<boolean> {
  const search = { revisions: ["--branches", "--remotes", "^HEAD"], paths: paths.map((path) => relative(root, path)) };
  return git !== undefined && (await findCommits(root, { ...search, count: 1 })).length > 0;
}

/** For `serve`, so that a person who opens the board finds files to edit. */
export const createBoard = defineOperation({
  name: "board create",
  summary: "Create the board's missing files",
  effect: "write",
  input: {},
  http: false,
  async run(_input, session) {
    const created = missingBoardFiles(session.workspace).map(({ path }) => path);
    if (created.length === 0 || await areOnAnotherBranch(session.workspace, created)) return { created: [] };
    await writeBoard(session, () => {});
    return { created };
  },
  render: ({ created }) => created.join("\n"),
});
