import { PULL_EVERY_MS } from "../../base/limits.ts";
import type { Workspace } from "../../core/workspace.ts";
import { headMovedAtMs } from "../../git/refs.ts";
import type { SyncTarget } from "../../sharing/sync/target.ts";
import type { Remote } from "../storage/home.ts";

export function threadsTarget(workspace: Workspace, remote: Remote): SyncTarget {
  return {
    store: remote.store,
    pollMs: PULL_EVERY_MS,
    // A checkout or a merge changes which threads a paired branch should show.
    outdatedAtMs: () => remote.codeBranch === undefined ? undefined : headMovedAtMs(workspace.git!),
    open: async (state) => (await import("./exchange_threads.ts")).openExchange(workspace, state),
  };
}
