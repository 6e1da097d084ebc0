import { CACHE_KEPT_MS, HOUSEKEEPING_EVERY_MS } from "../base/limits.ts";
import type { Session } from "../core/session.ts";
import { pruneRunFiles } from "../evidence/prune_run_files.ts";
import { packHomeWithoutRemote } from "../share/pack_home.ts";
import { trimJournal } from "../sharing/trim_journal.ts";
import { forgetCommitted } from "../sharing/uncommitted.ts";
import { confined, listFolder } from "../store/files.ts";
import { removeOlder } from "../store/prune.ts";
import { TEMPORARY_NAME } from "../store/temporary_files.ts";

/** The steps that remove what is old and no longer needed. */
export const PRUNING: ((session: Session) => void | Promise<void>)[] = [
  ({ workspace }) => trimJournal(workspace),
  forgetCommitted,
  packHomeWithoutRemote,
  pruneRunFiles,
  pruneCaches,
  pruneTemporaryFiles,
];

/** Caches are named by agent, by question and by the version that wrote them, so some are never used again. */
function pruneCaches({ workspace: { local, nowMs } }: Session): void {
  // Those that worktrees share have fixed names, and are bounded by the ledger and the source.
  const caches = confined(`${local}/cache`, "write");
  const inside = listFolder(caches).filter(({ isDirectory }) => isDirectory).map(({ name }) => `${caches}/${name}`);
  for (const folder of [caches, ...inside]) removeOlder(folder, nowMs() - CACHE_KEPT_MS);
}

/** Removes what killed writes left behind. A recent file may belong to a write that is still going. */
function pruneTemporaryFiles({ workspace: { local, shared, nowMs } }: Session): void {
  for (const folder of [local, shared]) {
    removeOlder(confined(folder, "write"), nowMs() - HOUSEKEEPING_EVERY_MS, TEMPORARY_NAME);
  }
}
