// Archived tasks live in the ledger, which cannot conflict in a merge and which a call does not read again. Every call
// needs their ids, so those are kept apart from the tasks themselves.

import { abbreviates, matchId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
import { parseState, type StateFile } from "../format/state_file.ts";
import { type CutBlock, cutOut } from "../format/task_place.ts";
import { type Task, taskInFile } from "../task.ts";
import { IdSet, noIds, type ReadonlyIdSet, type StoredIds } from "./id_set.ts";

type Index = {
  ids: StoredIds;
  /** How often each task was reopened or restored. */
  returns: Record<string, number>;
  /** The hash of the last event that was applied. */
  last: string;
};

type Change = "task.archived" | "task.reopened" | "task.restored";

const ARCHIVE_INDEX: Projection<Index, Change> = {
  name: "archive-index",
  version: 2,
  types: ["task.archived", "task.reopened", "task.restored"],
  initial: () => ({ ids: noIds(), returns: {}, last: "" }),
  apply(index, { type, data, hash }) {
    const ids = new IdSet(index.ids);
    index.last = hash;
    if (type === "task.archived") {
      // If another branch reopened the task meanwhile, that wins, whichever event sorts first.
      for (const id of data.ids) if (countIn(index.returns, id) <= countIn(data.returns ?? {}, id)) ids.add(id);
      return;
    }
    for (const { id } of type === "task.restored" ? data.tasks : [data]) {
      ids.delete(id);
      index.returns[id] = countIn(index.returns, id) + 1;
    }
  },
};

function countIn(counts: Record<string, number>, id: string): number {
  return Object.hasOwn(counts, id) ? counts[id]! : 0;
}

export function archivedIds(session: Session): ReadonlyIdSet {
  return new IdSet(session.fold(ARCHIVE_INDEX).ids);
}

/** Differs whenever the archive does. */
export function archiveVersion(session: Session): string {
  const { ids, last } = session.fold(ARCHIVE_INDEX);
  return `${ids.size} ${last}`;
}

/** How often each of these tasks has been reopened or restored, as far as this worktree knows. Undefined if none was. */
export function returnsOf(session: Session, ids: readonly string[]): Record<string, number> | undefined {
  const { returns } = session.fold(ARCHIVE_INDEX);
  const returned = ids.filter((id) => countIn(returns, id) > 0);
  return returned.length > 0 ? Object.fromEntries(returned.map((id) => [id, returns[id]!])) : undefined;
}

/** By their tasks' ids. A block that is recorded again replaces its earlier version. */
const ARCHIVED_BLOCKS: Projection<Map<string, CutBlock>, "task.archived"> = {
  name: "archived-blocks",
  version: 1,
  types: ["task.archived"],
  initial: () => new Map(),
  apply(blocks, { data }) {
    blocks.delete(data.ids.join());
    blocks.set(data.ids.join(), data);
  },
};

/** `block` is what it was archived in: a task with all that was under it, as the file had it. */
export type ArchivedTask = Task & { depth: number; block: CutBlock };

/** A block as a board of its own. Take its tasks' ids from `block.ids`: one made from a text may depend on the rest. */
export function parseBlock({ lines }: CutBlock): StateFile {
  return parseState(`## Tasks\n${lines.join("\n")}`, "the archive");
}

const parsedBlocks = new WeakMap<CutBlock, ArchivedTask[]>();

/** A server lists the same blocks again at every change, so each is parsed once. */
export function tasksIn(block: CutBlock): readonly ArchivedTask[] {
  return parsedBlocks.getOrInsertComputed(block, readTasksIn);
}

function readTasksIn(block: CutBlock): ArchivedTask[] {
  const file = parseBlock(block);
  const idOf = new Map(file.tasks.map((task, at) => [task, block.ids[at] ?? task.id]));
  return file.tasks.map((task) => {
    const parent = task.above ? idOf.get(task.above)! : block.parent;
    return { ...taskInFile(file, task), id: idOf.get(task)!, parent, depth: task.depth, block };
  });
}

/** What restoring a task puts back: its block, or only its own part if the rest is on the board again. */
export function blockToRestore(session: Session, { id, parent, block }: ArchivedTask): CutBlock {
  if (archivedIds(session).has(block.id)) return block;
  const file = parseBlock(block);
  const at = block.ids.indexOf(id);
  const part = cutOut(file, [file.tasks[at]!])[0]!;
  return { ...part, id, ids: block.ids.slice(at, at + part.ids.length), parent };
}

/** All of them, or only those with these ids, in the order in which they were archived. */
export function archivedTasks(session: Session, only?: readonly string[]): Map<string, ArchivedTask> {
  const archived = archivedIds(session);
  const wanted = only ? new Set(only.filter((id) => archived.has(id))) : archived;
  const tasks = new Map<string, ArchivedTask>();
  if (wanted.size === 0) return tasks;
  for (const block of session.fold(ARCHIVED_BLOCKS).values()) {
    if (!block.ids.some((id) => wanted.has(id))) continue;
    for (const task of tasksIn(block)) if (wanted.has(task.id)) tasks.set(task.id, task);
  }
  return tasks;
}

/** The archived task that `typed` names, in full or by the start of its id. */
export function findArchived(session: Session, typed: string): ArchivedTask | undefined {
  const candidates = archivedIds(session).values().filter((id) => abbreviates(typed, id)).map((id) => ({ id }));
  const id = matchId(candidates, typed)?.id;
  return id === undefined ? undefined : archivedTasks(session, [id]).get(id);
}
