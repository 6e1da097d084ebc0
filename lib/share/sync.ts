import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import type { Caller } from "../core/session.ts";
import { keepPulling, syncWithRetries } from "../sharing/sync/background.ts";
import type { SyncTarget } from "../sharing/sync/target.ts";
import { CALLER } from "../threads/operations/arguments.ts";
import { openHome } from "../threads/storage/open_home.ts";
import { renderSyncStatus, type SyncStatus, syncStatusOf } from "../threads/sync/sync_status.ts";
import { threadsTarget } from "../threads/sync/threads_target.ts";
import { boardStatusOf, renderBoardStatus, unpushedEvents } from "./board_status.ts";
import { boardTarget } from "./board_target.ts";

const LOCAL_ONLY: SyncStatus = { remote: null, pending: 0, pending_topics: [], last_sync: null, problem: null };

async function targetsOf(caller: Caller): Promise<SyncTarget[]> {
  const { remote } = await openHome(caller.workspace);
  const targets = [boardTarget(caller), remote && threadsTarget(caller.workspace, remote)];
  return targets.filter((target) => target !== undefined);
}

/** For `mcp` and `serve`: keeps whatever has a remote fresh for as long as the process lives. */
export function syncInBackground(caller: Caller): void {
  targetsOf(caller).then((targets) => {
    for (const target of targets) keepPulling(caller.workspace, target, false);
  }, () => {
    // The failure shows in the reply to the first call that needs those files.
  });
}

export const sync = defineOperation({
  name: "sync",
  summary: "Exchange a shared board, and threads that have a remote, with that remote now",
  effect: "write",
  input: {
    status: field.flag("Only say what is pending"),
    retry: field.flag("Try again for a while if it fails"),
    code_path: CALLER.code_path,
  },
  cli: { example: "cockpit sync" },
  mcp: { tool: "cockpit_sync", set: "all", omit: ["retry"] },
  async run({ status, retry, code_path }, session) {
    const { workspace, caller, progress } = session;
    const home = await openHome(workspace, code_path);
    const { syncNow } = await import("../sharing/sync/sync_now.ts");
    const targets = status ? [] : await targetsOf(caller);
    const ticking = setInterval(() => progress("Exchanging with the remote"), 500);
    const syncOne = retry ? syncWithRetries : syncNow;
    await Promise.all(targets.map((target) => syncOne(workspace, target))).finally(() => clearInterval(ticking));
    session.refresh();
    const threads = home.remote && syncStatusOf(home, home.remote);
    const board = boardStatusOf(workspace);
    const problem = board?.problem ?? threads?.problem ?? null;
    const pending = (board?.pending ?? 0) + (threads?.pending ?? 0);
    return {
      ...LOCAL_ONLY,
      ...board,
      ...threads,
      pending,
      problem,
      board,
      threads,
      unpushed: unpushedEvents(session),
      failed: !status && problem !== null,
    };
  },
  render({ board, threads }) {
    const parts = [board && renderBoardStatus(board), threads && renderSyncStatus(threads)].filter(Boolean);
    return parts.join("\n") || "The board and its threads are local-only: no remote is set, so nothing is pending.\n" +
        "`cockpit share` syncs them all. For threads alone: git config --local cockpit.threadsRemote URL";
  },
  exitCode: ({ failed }) => Number(failed),
});
