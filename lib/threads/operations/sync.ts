import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { openHome } from "../storage/open_home.ts";
import { syncWithRetries } from "../sync/background.ts";
import { renderSyncStatus, type SyncStatus, syncStatusOf } from "../sync/sync_status.ts";
import { CALLER } from "./arguments.ts";

const LOCAL_ONLY: SyncStatus = { remote: null, pending: 0, pending_topics: [], last_sync: null, problem: null };

export const sync = defineOperation({
  name: "sync",
  summary: "Exchange threads with their remote now",
  effect: "write",
  input: {
    status: field.flag("Only say what is pending"),
    retry: field.flag("Try again for a while if it fails"),
    code_path: CALLER.code_path,
  },
  cli: { example: "cockpit sync" },
  mcp: { tool: "cockpit_sync", set: "all", omit: ["retry"] },
  async run({ status, retry, code_path }, { workspace, progress }) {
    const home = await openHome(workspace, code_path);
    if (!home.remote) return { ...LOCAL_ONLY, failed: false };
    const ticking = setInterval(() => progress("Exchanging threads with their remote"), 500);
    try {
      if (retry) await syncWithRetries(workspace, home.remote);
      else if (!status) await (await import("../sync/sync_now.ts")).syncNow(workspace);
    } finally {
      clearInterval(ticking);
    }
    const syncStatus = syncStatusOf(home, home.remote);
    return { ...syncStatus, failed: !status && syncStatus.problem !== null };
  },
  render: (syncStatus) =>
    syncStatus.remote === null
      ? "Threads are local-only: no remote is set, so nothing is pending.\n" +
        "To keep them in a repository of their own: git config --local cockpit.threadsRemote URL"
      : renderSyncStatus(syncStatus),
  exitCode: ({ failed }) => Number(failed),
});
