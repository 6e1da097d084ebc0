import type { BoardHome } from "../core/board_home.ts";
import type { Workspace } from "../core/workspace.ts";
import { readState } from "../sharing/sync/target.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { type BoardSyncState, readRemoteState, unpushedLedgerFiles } from "./remote_state.ts";

const CACHE_NAME = "riding-files";
const CACHE_VERSION = 1;

/**
 * An agent's sandbox may push its own branch and no other. So while the remote refuses the board, its unpushed events
 * are copied into the code's ledger, where a clone that can push will find them. Hold the write lock.
 */
export function rideWithCode(workspace: Workspace, home: BoardHome): void {
  const { context, cache, local } = workspace;
  if (home.settings.isPrivate || !(readState(home) as BoardSyncState).isRefused) return;
  // The commit hook packs the copies into one file, so their names cannot tell which were made.
  const copied = new Set(cache.read<string[]>(CACHE_NAME, CACHE_VERSION));
  const unpushed = unpushedLedgerFiles(workspace, readRemoteState(home).listing);
  for (const path of unpushed.filter((path) => !copied.has(path))) {
    writeAtomic(`${context}/${path}`, readText(`${home.folder}/${path}`)!, { scratch: local });
  }
  cache.write(CACHE_NAME, CACHE_VERSION, unpushed);
  workspace.ledger.refresh();
}
