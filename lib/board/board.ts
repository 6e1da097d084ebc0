import type { Session } from "../core/session.ts";
import type { BoardEvent, TaskRecord } from "./events.ts";
import { BoardFiles } from "./files.ts";
import { readBlockers } from "./format/blockers.ts";
import { type Handover, readHandover } from "./format/handover.ts";
import { type Milestone, readMilestone } from "./format/milestone.ts";
import type { StateFile } from "./format/state_file.ts";
import { withSiblings } from "./siblings.ts";

export interface BoardTask extends TaskRecord {
  depth: number;
  /** From 1; 0 for a task that is not in this worktree's file. */
  line_number: number;
  /** Characters of indentation. */
  indent_level: number;
  /** The sibling's branch on which it was added or finished. */
  unmerged: string | null;
  /** The sibling's branch on which it was removed. */
  removedOn?: string;
}

/** What state.md says. Its parts are shared between calls, so copy before changing one. */
export interface Board {
  milestone: Milestone;
  blockers: string[];
  handover: (Handover & { unmerged?: string }) | null;
  /** In file order, so a parent comes before its sub-tasks. */
  tasks: BoardTask[];
  byId: ReadonlyMap<string, BoardTask>;
}

const boards = new WeakMap<StateFile, Board>();

export function boardOf(file: StateFile): Board {
  if (!boards.has(file)) {
    const tasks = file.tasks.map(({ id, text, completed, after, priority, above, depth, index }): BoardTask => {
      const { number, start, textStart } = file.lines[index]!;
      const parent = above?.id ?? null;
      return {
        id,
        text,
        completed,
        parent,
        after,
        priority,
        depth,
        line_number: number,
        indent_level: textStart - start,
        unmerged: null,
      };
    });
    boards.set(
      file,
      withTasks({ milestone: readMilestone(file), blockers: readBlockers(file), handover: readHandover(file) }, tasks),
    );
  }
  return boards.get(file)!;
}

export function withTasks({ milestone, blockers, handover }: Omit<Board, "tasks" | "byId">, tasks: BoardTask[]): Board {
  const byId = new Map<string, BoardTask>();
  for (const task of tasks) byId.set(task.id, task);
  return { milestone, blockers, handover, tasks, byId };
}

/** A task known from an event alone. */
export function taskFrom(
  { id, text, completed, parent, after, priority }: TaskRecord,
  known: Board["byId"],
  unmerged: string | null,
): BoardTask {
  const above = known.get(parent ?? "");
  const depth = above ? above.depth + 1 : 0;
  return {
    id,
    text,
    completed,
    parent: above?.id ?? null,
    after,
    priority,
    depth,
    line_number: 0,
    indent_level: 2 * depth,
    unmerged,
  };
}

/** The board as this session sees it: with what sibling worktrees have done, or as it was at a past event. */
export async function loadBoard(session: Session, files = new BoardFiles(session.workspace)): Promise<Board> {
  if (session.past) return (await (await import("./replay.ts")).replayBoard(session)).board;
  return withSiblings(boardOf(files.state()), await session.unmerged() as readonly BoardEvent[], session);
}
