// Deleted tasks stay in the ledger, with all that is needed to put them back.

import type { Session } from "../../core/session.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
import { archivedIds } from "../archive/archived.ts";
import type { Board } from "../board.ts";
import type { CutBlock } from "../format/task_place.ts";

export interface Deletion {
  block: CutBlock;
  actor: string;
  time: string;
}

/** By the id of the task that was named. Deleting it again replaces the earlier deletion. */
const DELETIONS: Projection<Map<string, Deletion>, "task.removed"> = {
  name: "task-deletions",
  version: 1,
  types: ["task.removed"],
  initial: () => new Map(),
  apply(deletions, { data, actor, time }) {
    deletions.delete(data.id);
    deletions.set(data.id, { block: data, actor, time });
  },
};

/** The latest deletion of each task that was ever deleted, alone or under another. Newest first. */
export function lastDeletions(session: Session): Map<string, Deletion> {
  const byTask = new Map<string, Deletion>();
  for (const deletion of [...session.fold(DELETIONS).values()].reverse()) {
    for (const id of deletion.block.ids) byTask.getOrInsert(id, deletion);
  }
  return byTask;
}

/** Those of `lastDeletions` that have not been undone. */
export function deletionsInForce(session: Session, { byId }: Board): Map<string, Deletion> {
  const archived = archivedIds(session);
  const isGone = (id: string): boolean => !byId.has(id) && !archived.has(id);
  return new Map([...lastDeletions(session)].filter(([id, { block }]) => isGone(id) && isGone(block.id)));
}
