// What the state.md of another worktree says that neither this worktree's file nor any event does.

import { CockpitError } from "../base/errors.ts";
import type { Session } from "../core/session.ts";
import { linesAddedSince } from "../git/history.ts";
import { readBlobTexts } from "../git/objects.ts";
import { mergeBase } from "../git/refs.ts";
import { applyEvents } from "../store/ledger/ledger.ts";
import { boardLog } from "./board_log.ts";
import { type BoardState, type BoardTask, updatedFields } from "./board_state.ts";
import { BOARD_EVENTS } from "./events.ts";
import { withoutCriterionMark } from "./format/task_body.ts";
import { type CommentFields, NO_FIELDS } from "./format/task_comments.ts";
import { parseTaskLine, type TaskLine } from "./format/task_line.ts";
import { changesBetween, type HandChange, showsChange } from "./hand_changes.ts";
import { criteriaTexts } from "./task.ts";

/** What a worktree has done since it parted from this one. */
export interface SiblingNews {
  /** Those that it has added or ticked. */
  tasks: BoardTask[];
  changes: HandChange[];
  /** Those that it has rewritten, by hand or by a call. */
  notes: { id: string; notes: string }[];
}

/** This worktree's file alone, and with the siblings' events. */
export type KnownBoards = { own: BoardState; known: BoardState };

/** The board of a worktree or a branch, whose last commit is `revision`. */
type SiblingFile = { revision: string; branch: string; path: string; text: string };

export const NO_NEWS: SiblingNews = { tasks: [], changes: [], notes: [] };

const BLANK_TASK: CommentFields & Pick<BoardTask, "criteria" | "notes"> = { ...NO_FIELDS, criteria: [], notes: "" };

export async function compareSibling(session: Session, file: SiblingFile, boards: KnownBoards): Promise<SiblingNews> {
  try {
    return await newsIn(session, file, boards);
  } catch (error) {
    // A file in the middle of a merge cannot be parsed, and must not fail a call in this worktree.
    if (error instanceof CockpitError) return NO_NEWS;
    throw error;
  }
}

function isAhead(task: BoardTask, other: { completed: boolean } | undefined): boolean {
  return !other || (task.completed && !other.completed);
}

function addedByEvents(session: Session): Set<string> {
  const events = session.unmerged(["task.added", "task.copied", "task.restored"]);
  return new Set(events.flatMap(({ data }) => "tasks" in data ? data.tasks : [data]).map(({ id }) => id));
}

/** The sibling's tasks that may hold news: those that are new or ticked there, and those whose fields or notes differ. */
function unexplained(
  session: Session,
  theirs: BoardTask[],
  { own, known }: KnownBoards,
): { ahead: BoardTask[]; differing: BoardTask[] } {
  const added = addedByEvents(session);
  // An event that only notes or updates a task puts it on the board without its other fields.
  const isKnownInFull = (id: string): boolean => own.byId.has(id) || added.has(id);
  const ahead = theirs.filter((task) => !isKnownInFull(task.id) || isAhead(task, known.byId.get(task.id)));
  const differing = theirs.filter((task) => {
    const shown = isKnownInFull(task.id) && known.byId.get(task.id);
    if (!shown || shown.completed) return false;
    return !shown.notes.includes(task.notes) || changesBetween(task.id, shown, task).length > 0;
  });
  return { ahead, differing };
}

async function newsIn(session: Session, file: SiblingFile, boards: KnownBoards): Promise<SiblingNews> {
  const { revision, branch, path, text } = file;
  const { own } = boards;
  const git = session.workspace.git!;
  const theirs = [...boardLog.markdown.read(text, path).byId.values()];
  const { ahead, differing } = unexplained(session, theirs, boards);
  const commit = ahead.length + differing.length > 0 ? await mergeBase(git.top, "HEAD", revision) : undefined;
  if (commit === undefined) return NO_NEWS;

  const [[baseText], addedLines] = await Promise.all([
    readBlobTexts(git.top, [`${commit}:${path}`]),
    linesAddedSince(git, commit, path),
  ]);
  const base = boardLog.markdown.read(baseText!, path);
  const history = new OwnHistory(addedLines, own);
  // Their file as it would be if nobody had typed in it. An edit's notes show here only for a task that this file lacks.
  const events = session.unmerged(BOARD_EVENTS).filter((event) =>
    event.branch === branch && !(event.type === "task.edited" && own.byId.has(event.data.id))
  );
  const untyped = applyEvents(boardLog, { ...base, byId: new Map(base.byId) }, events);
  const before = (id: string): typeof BLANK_TASK => untyped.byId.get(id) ?? BLANK_TASK;
  // What it has merged from a third branch is told by that branch's events, which may since have changed it again.
  const thirdUpdates = session.unmerged(["task.updated"]).filter((event) => event.branch !== branch);
  const isMergedIn = (task: BoardTask, change: HandChange): boolean =>
    thirdUpdates.some(({ data }) =>
      data.id === task.id && change.field in data && showsChange(updatedFields(task, data), change)
    );
  return {
    tasks: ahead.filter((task) => isAhead(task, base.byId.get(task.id)) && !history.hasHad(task)),
    changes: differing.flatMap((task) =>
      changesBetween(task.id, before(task.id), task).filter((change) =>
        !history.hasShown(task, change) && !isMergedIn(task, change)
      )
    ),
    notes: differing.filter(({ id, notes }) => notes !== before(id).notes).map(({ id, notes }) => ({ id, notes })),
  };
}

/**
 * The task lines that this branch has committed since the merge base. If one of them had a sibling's change, and this
 * file no longer does, the change was undone here on purpose. The merge base alone cannot show that, because a squash
 * merge brings in a sibling's work without moving it.
 */
class OwnHistory {
  private readonly linesByTask: Map<string, TaskLine[]>;
  private readonly removedCriteria: Set<string | undefined>;

  constructor(addedLines: readonly string[], own: BoardState) {
    const lines = addedLines.flatMap((line) => parseTaskLine(line.trim()) ?? []);
    this.linesByTask = Map.groupBy(lines, ({ inlineId, text }) => inlineId ?? text);
    // A criterion's line does not name its task, so one that some task still has tells nothing.
    const present = new Set([...own.byId.values()].flatMap(criteriaTexts));
    this.removedCriteria = new Set(lines.map(({ text }) => withoutCriterionMark(text))).difference(present);
  }

  hasHad(task: BoardTask): boolean {
    return this.linesOf(task).some((line) => !isAhead(task, line));
  }

  hasShown(task: BoardTask, change: HandChange): boolean {
    if (change.field === "criteria") return this.removedCriteria.has(change.to!);
    return this.linesOf(task).some((line) => showsChange({ ...line, criteria: [] }, change));
  }

  private linesOf({ id, text }: BoardTask): TaskLine[] {
    return this.linesByTask.get(id) ?? this.linesByTask.get(text) ?? [];
  }
}
