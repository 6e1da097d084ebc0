import { CACHE_KEPT_MS, HOUSEKEEPING_EVERY_MS } from "../base/limits.ts";
import type { Session } from "../core/session.ts";
import { pruneRunFiles } from "../evidence/prune_run_files.ts";
import { packHomeWithoutRemote } from "../share/pack_home.ts";
import { trimJournal } from "../sharing/trim_journal.ts";
import { forgetCommitted } from "../sharing/uncommitted.ts";
import { confined, listFolder } from "../store/files.ts";
import { removeOlder } from "../store/prune.ts";

/** What a write that was killed leaves behind. */
const TEMPORARY_FILE = /^\.cockpit-\w+\.tmp$/;

/** The steps that remove what is old and no longer needed. */
export const PRUNING: ((session: Session) => void | Promise<void>)[] = [
  ({ workspace }) => trimJournal(workspace),
  forgetCommitted,
  packHomeWithoutRemote,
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
