import { CockpitError } from "../../base/errors.ts";
import { matchId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { archivedIds, blockToRestore, findArchived } from "../archive/archived.ts";
import type { BoardFiles } from "../files.ts";
import { finishOf } from "../finishes.ts";
import type { Finish } from "../finishing.ts";
import { type CutBlock, putBack } from "../format/task_place.ts";
import { recordOf, taskInFile } from "../task.ts";
import { lastDeletions } from "./deleted.ts";
import { blockDeletedByHand } from "./deleted_by_hand.ts";

/** The latest deletion or archiving of the task that `typed` names. */
export function findCutBlock(session: Session, files: BoardFiles, typed: string): CutBlock | undefined {
  const archived = findArchived(session, typed);
  if (archived) return blockToRestore(session, archived);
  const cutByHand = blockDeletedByHand(session, files.state().byId, typed);
  if (cutByHand) return cutByHand;
  return matchId(Array.from(lastDeletions(session), ([id, { block }]) => ({ id, block })), typed)?.block;
}

/** Puts a block back, after its parent if that has gone too. Gives the blocks that it put back, outermost first. */
export function restoreBlock(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  block: CutBlock,
  inner: readonly string[] = [],
): CutBlock[] {
  const { id, text, parent } = block;
  if (files.state().byId.get(id)?.line.inlineId === id) {
    throw new CockpitError("conflict", `${id} is on the board already`, "There is nothing to restore");
  }
  // Tasks may have been nested the other way round before.
  const isParentGone = parent !== null && !files.state().byId.has(parent) && !inner.includes(parent);
  const above = isParentGone ? findCutBlock(session, files, parent) : undefined;
  const isAboveGone = above && !files.state().byId.has(above.id);
  const outer = isAboveGone ? restoreBlock(session, files, transaction, above, [...inner, ...block.ids]) : [];
  if (outer.some(({ ids }) => ids.includes(id))) return outer;

  const before = files.state();
  files.edit("state", putBack(before, block));
  const restored = files.state().tasks.filter((task) => !before.byId.has(task.id));
  const tasks = restored.map((task) => recordOf(taskInFile(files.state(), task)));
  const finishes = block.ids.filter((id) => archivedIds(session).has(id))
    .map((id): [string, Finish] => [id, finishOf(session, id)]);
  transaction.record("task.restored", { id, text, tasks, ...finishes.length > 0 && { finishes } });
  return [...outer, block];
}
