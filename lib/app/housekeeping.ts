// Bounds what grows on disk. It runs after a write now and then, never after a read, and its failure fails no call.

import { CACHE_KEPT_MS, HOUSEKEEPING_EVERY_MS, PACK_EVERY_EVENTS } from "../base/limits.ts";
import type { Session } from "../core/session.ts";
import { perWorkspace, type Workspace } from "../core/workspace.ts";
import { pruneRunFiles } from "../evidence/prune_run_files.ts";
import { packWithoutHook } from "../sharing/pack_ledger.ts";
import { trimJournal } from "../sharing/trim_journal.ts";
import { forgetCommitted } from "../sharing/uncommitted.ts";
import { confined, listFolder } from "../store/files.ts";
import { lastClockOf } from "../store/ledger/file_name.ts";
import { filesIn, newestFolder } from "../store/ledger/listing.ts";
import { removeOlder } from "../store/prune.ts";

/** When the ledger was last packed, by its clock, and when the rest was last pruned. */
type LastDone = { packedClock: number; prunedMs: number };

type Step = (session: Session) => void | Promise<void>;

const CACHE = ["housekeeping", 1] as const;

/** What a write that was killed leaves behind. */
const TEMPORARY_FILE = /^\.cockpit-\w+\.tmp$/;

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
  if (isPackDue) steps.push(packWithoutHook);
  if (isPruneDue) steps.push(...PRUNING);
  for (const step of steps) await Promise.try(() => step(session)).catch(() => {});
}

function newestClock({ ledger: { ownListing } }: Workspace): number {
  const files = filesIn(ownListing, newestFolder(Object.keys(ownListing)) ?? "");
  const newest = files.findLast((file) => lastClockOf(file) !== Infinity);
  return newest ? lastClockOf(newest) : 0;
}

const PRUNING: Step[] = [
  ({ workspace }) => trimJournal(workspace),
  forgetCommitted,
  async (session) => (await import("../share/pack_home.ts")).packHomeWithoutRemote(session),
  pruneRunFiles,
  pruneCaches,
];

/** Caches are named by agent, by question and by the version that wrote them, so some are never used again. */
function pruneCaches({ workspace: { local, shared, nowMs } }: Session): void {
  const own = confined(`${local}/cache`, "write");
  const ofClone = confined(`${shared}/cache`, "write");
  const inside = (folder: string): string[] =>
    listFolder(folder).filter(({ isDirectory }) => isDirectory).map(({ name }) => `${folder}/${name}`);
  // Those that worktrees share have fixed names, and are bounded by the ledger and the source.
  for (const folder of [own, ...inside(own)]) removeOlder(folder, nowMs() - CACHE_KEPT_MS);
  for (const folder of [local, own, ...inside(own), shared, ...inside(ofClone)]) {
    removeOlder(folder, nowMs() - HOUSEKEEPING_EVERY_MS, TEMPORARY_FILE);
  }
}
