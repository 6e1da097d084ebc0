import { EDITOR_IDLE_MS } from "../base/limits.ts";
import { printable } from "../base/text.ts";
import type { Session } from "../core/session.ts";
import { uncommittedFiles } from "../git/unmerged_files.ts";
import { editorsOf } from "../oversight/changes/editors.ts";
import { fromGitRoot } from "./changed_files.ts";
import type { Heard } from "./heard.ts";

/** A line for each of these files that another agent has lately edited in this very worktree, and not committed. */
export async function warningsInWorktree(session: Session, paths: string[], heard: Heard): Promise<string[]> {
  const { workspace, actor } = session;
  const factOf = ({ agent, path }: { agent: string; path: string }): string => `here ${agent}\n${path}`;
  // An agent and its own subagents divide the work between them. Two subagents know nothing of each other.
  const notes = editorsOf(workspace, paths)
    .filter(({ agent, parent }) => agent !== actor.name && agent !== actor.parent && parent !== actor.name)
    .filter((note) => workspace.nowMs() - note.timeMs < EDITOR_IDLE_MS && !heard.has(factOf(note)));
  if (notes.length === 0) return [];
  const uncommitted = await uncommittedFiles(workspace.git!, notes.map(({ path }) => fromGitRoot(session, path)));
  const open = notes.filter(({ path }) => uncommitted.includes(fromGitRoot(session, path)));
  heard.add(open.map(factOf));
  const lines = open.map(({ agent, path }) => printable(`${agent} has uncommitted changes in this worktree: ${path}`));
  return [...new Set(lines)];
}
