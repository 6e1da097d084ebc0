import { Session } from "../core/session.ts";
import { readState } from "../sharing/sync/target.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { type BoardSyncState, readRemoteState, unpushedLedgerFiles } from "./remote_state.ts";

const CACHE_NAME = "riding-files";
const CACHE_VERSION = 1;

/**
 * An agent's sandbox may push its own branch and no other. So the board's unpushed events are copied into the code's
 * ledger, where a clone that can push will find them: at each commit, which may come before a refusal is known, and at
 * each write once one is. The caller must hold the write lock.
 */
export function copyToCodeLedger({ workspace, call }: Session): void {
  const { context, cache } = workspace;
  const home = workspace.home!;
  if (home.settings.isPrivate || call.isRead) return;
  const isCommit = call.input.hook === "git";
  if (!isCommit && !(readState(home) as BoardSyncState).isRefused) return;
  // The commit hook packs the copies into one file, so their names cannot tell which were made.
  const copied = new Set(cache.read<string[]>(CACHE_NAME, CACHE_VERSION));
  const unpushed = unpushedLedgerFiles(workspace, readRemoteState(home).listing);
  for (const path of unpushed.filter((path) => !copied.has(path))) {
    writeAtomic(`${context}/${path}`, readText(`${home.folder}/${path}`)!);
  }
  cache.write(CACHE_NAME, CACHE_VERSION, unpushed);
  workspace.ledger.refresh();
}
