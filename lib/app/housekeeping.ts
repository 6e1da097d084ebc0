// Bounds what grows on disk. It runs after a write now and then, never after a read, and its failure fails no call.

import { HOUSEKEEPING_EVERY_MS, PACK_EVERY_EVENTS } from "../base/limits.ts";
import type { Session } from "../core/session.ts";
import { perWorkspace, type Workspace } from "../core/workspace.ts";
import { lastClockOf } from "../store/ledger/file_name.ts";
import { filesIn, newestFolder } from "../store/ledger/listing.ts";

/** When the ledger was last packed, by its clock, and when the rest was last pruned. */
type LastDone = { packedClock: number; prunedMs: number };

type Step = (session: Session) => void | Promise<void>;

const CACHE = ["housekeeping", 1] as const;

const remembered = perWorkspace(({ cache }) => ({ last: cache.read<LastDone>(...CACHE) }));

export async function keepHouse(session: Session): Promise<void> {
  if (session.call.isRead) return;
  const { workspace } = session;
  const now = { packedClock: newestClock(workspace), prunedMs: workspace.nowMs() };
  const known = remembered(workspace);
  const last = known.last ?? now;
  // Either can go back: the ledger's clock with a checkout, and the time when it is corrected.
  const isPackDue = Math.abs(now.packedClock - last.packedClock) >= PACK_EVERY_EVENTS;
  const isPruneDue = Math.abs(now.prunedMs - last.prunedMs) >= HOUSEKEEPING_EVERY_MS;
  if (known.last && !isPackDue && !isPruneDue) return;
  // Noted before the work, so that a step which keeps failing is not tried at every write.
  known.last = {
    packedClock: isPackDue ? now.packedClock : last.packedClock,
    prunedMs: isPruneDue ? now.prunedMs : last.prunedMs,
  };
  workspace.cache.write(...CACHE, known.last);
  const steps: Step[] = [];
  if (isPackDue) steps.push((await import("../sharing/pack_ledger.ts")).packWithoutHook);
  if (isPruneDue) steps.push(...(await import("./pruning.ts")).PRUNING);
  for (const step of steps) await Promise.try(() => step(session)).catch(() => {});
}

function newestClock({ ledger: { ownListing } }: Workspace): number {
  const files = filesIn(ownListing, newestFolder(Object.keys(ownListing)) ?? "");
  const newest = files.findLast((file) => lastClockOf(file) !== Infinity);
  return newest ? lastClockOf(newest) : 0;
}
