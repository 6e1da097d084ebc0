import type { Session } from "../core/session.ts";
import { recallFile } from "../sharing/markdown_state.ts";
import { applyEvents } from "../store/ledger/ledger.ts";
import { inLedgerOrder } from "../store/ledger/event.ts";
import { archivedIds } from "./archive/archived.ts";
import { hasComeBack } from "./archive/move.ts";
import { boardLog } from "./board_log.ts";
import { type BoardState, type BoardTask, inListOrder, readBoardState } from "./board_state.ts";
import { AWAITED_MERGES } from "./deliveries.ts";
import { BOARD_EVENTS, type BoardEvent } from "./events.ts";
import { BoardFiles } from "./files.ts";
import type { StateFile } from "./format/state_file.ts";
import { CLEARED_BLOCKERS, LAST_HANDOVER, OWN_UPDATES, REOPENED_ELSEWHERE } from "./projections.ts";
import {
  addTypedTasks,
  applyHandEdits,
  type HandEdits,
  handEditsOfSiblings,
  readSiblingFiles,
} from "./sibling_files.ts";
import type { KnownBoards } from "./sibling_news.ts";
import { sideHandover } from "./side_handover.ts";
import { boardPath } from "./starter.ts";

/** The board as a session sees it. Its parts are shared between calls, so copy before changing one. */
export interface Board extends BoardState {
  /** In the order of the list, so a parent comes before its sub-tasks. */
  tasks: BoardTask[];
}

const boardsByFile = new WeakMap<StateFile, Board>();

function ownBoard(file: StateFile): Board {
  return boardsByFile.getOrInsertComputed(file, () => {
    const state = readBoardState(file);
    return { ...state, tasks: [...state.byId.values()] };
  });
}

function boardOf(state: BoardState): Board {
  const tasks = inListOrder(state);
  return { ...state, tasks, byId: new Map(tasks.map((task) => [task.id, task])) };
}

/** With what other worktrees have done, or as it was at a past event. */
export async function loadBoard(session: Session, files = new BoardFiles(session.workspace)): Promise<Board> {
  const board = await session.fact<Board | Promise<Board>>({
    look() {
      const own = withSideHandover(session, ownBoard(files.state()));
      return withoutArchivedTasks(session, files, withSiblings(session, own, handEditsOfSiblings(session.workspace)));
    },
    recall: async (_, at) => boardOf(await recallFile(session, boardLog, boardPath(session.workspace, "state"), at)),
  });
  return withoutClearedBlockers(session, withUndeliveredTasks(session, board));
}

/** A merge may have brought an archived task back into the file, and a sibling's events may still mention one. */
function withoutArchivedTasks(session: Session, files: BoardFiles, board: Board): Board {
  const archived = archivedIds(session);
  if (archived.size === 0 || !board.tasks.some(({ id }) => archived.has(id))) return board;
  const file = files.state();
  function isGone(id: string): boolean {
    const inFile = file.byId.get(id);
    if (!inFile) return archived.has(id);
    // A write starts by taking such lines out, so what its file has is meant to be there.
    return !files.isWriting && hasComeBack(archived, inFile);
  }
  return boardOf({ ...board, byId: new Map([...board.byId].filter(([id]) => !isGone(id))) });
}

function withoutClearedBlockers(session: Session, board: Board): Board {
  if (board.blockers.length === 0) return board;
  const cleared = session.fold(CLEARED_BLOCKERS);
  return { ...board, blockers: board.blockers.filter((text) => !cleared.has(text)) };
}

/** Looks for what other worktrees have done to their tasks without an event. It starts git if there are any. */
export function checkSiblingFiles(session: Session): Promise<void> {
  function boards(): KnownBoards {
    const own = ownBoard(new BoardFiles(session.workspace).state());
    return { own, known: withSiblings(session, own, []) };
  }
  return session.fact({ look: () => readSiblingFiles(session, boards), recall: () => Promise.resolve() });
}

/** On a shared board a task is ticked everywhere at once, though its code may not be in this tree. That outlasts an undo. */
function withUndeliveredTasks(session: Session, board: Board): Board {
  const awaited = session.fold(AWAITED_MERGES);
  if (awaited.size === 0) return board;
  const tasks = board.tasks.map((task) => {
    return task.completed && awaited.has(task.id) ? { ...task, unmerged: awaited.get(task.id)!.branch } : task;
  });
  return { ...board, tasks, byId: new Map(tasks.map((task) => [task.id, task])) };
}

function withSideHandover(session: Session, own: Board): Board {
  const handover = sideHandover(session, own.handover);
  return handover ? { ...own, handover } : own;
}

function withSiblings(session: Session, own: Board, handEdits: readonly HandEdits[]): Board {
  const events = session.unmerged(BOARD_EVENTS);
  if (events.length === 0 && handEdits.length === 0) return own;
  const shown = events.filter((event) => !waitsForMerge(session, own, event));
  const start = { ...own, byId: new Map(own.byId) };
  // Tasks that were typed by hand go in first, because an event that notes or edits one does not hold all of it.
  addTypedTasks(session, start, handEdits);
  const state = applyEvents(boardLog, start, withOwnLaterUpdates(session, shown));
  applyHandEdits(session, state, handEdits);
  markRemovedElsewhere(state, own, events);
  return boardOf(state);
}

/** A task of this file that a sibling deleted stays listed, but is not handed out. */
function markRemovedElsewhere({ byId }: BoardState, own: Board, events: readonly BoardEvent[]): void {
  function mark(id: string, removedOn: string | undefined): void {
    if (own.byId.has(id)) byId.set(id, { ...byId.get(id)!, removedOn });
  }
  for (const { type, data, branch } of events) {
    if (type === "task.removed") data.ids.forEach((id) => mark(id, branch));
    if (type === "task.restored") data.tasks.forEach(({ id }) => mark(id, undefined));
  }
}

/** A sibling's update of a task must not undo a later one that was made here. */
function withOwnLaterUpdates(session: Session, events: BoardEvent[]): BoardEvent[] {
  const firstClocks = new Map<string, number>();
  for (const { type, data, clock } of events) if (type === "task.updated") firstClocks.getOrInsert(data.id, clock);
  if (firstClocks.size === 0) return events;
  const later = session.fold(OWN_UPDATES).filter(({ data, clock }) => clock > (firstClocks.get(data.id) ?? Infinity));
  return inLedgerOrder([...events, ...later]);
}

/**
 * Whether a sibling's event shows here only after a merge. A sibling may add to this worktree's board and finish its
 * tasks, but may not take back what this worktree's file says.
 */
function waitsForMerge(session: Session, own: Board, event: BoardEvent): boolean {
  switch (event.type) {
    case "milestone.set":
    case "task.archived":
      return true;
    // A tick is about the sibling's code, which this tree does not have.
    case "task.ticked":
      return true;
    case "task.edited":
      return own.byId.has(event.data.id);
    case "task.removed":
      return event.data.ids.some((id) => own.byId.has(id));
    case "task.done":
    case "task.dropped":
      return event.clock < (session.fold(REOPENED_ELSEWHERE).get(event.data.id) ?? 0);
    case "task.reopened":
      return own.byId.get(event.data.id)?.completed ?? false;
    case "blocker.removed":
      return own.blockers.includes(event.data.text);
    case "handover.left":
      return event.time < (session.fold(LAST_HANDOVER).last?.time ?? "");
    default:
      return false;
  }
}
