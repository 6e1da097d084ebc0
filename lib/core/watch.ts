import { normalize } from "pathe";
import { isWithin } from "../base/paths.ts";
import { ifPresent } from "../store/files.ts";
import { grantsInForce } from "./sandbox.ts";
import type { Workspace } from "./workspace.ts";

/** The parts of `.context/.local/` that hold records. */
const LOCAL_RECORDS = /^\/(shared\/|noticed\/|running\/[^/]+$)/;
const BRANCH_FILES = /\/(HEAD|packed-refs|refs\/heads\/.*)$/;

/** Files that change with any call, even a read. Reporting them would make each refresh cause the next. */
function isBookkeeping(path: string, shared: string): boolean {
  if (path.endsWith(".tmp") || path.endsWith(".lock") || path.includes("/shared/holders")) return true;
  return ["holders", "cache", "board-sync/.git"].some((folder) => path.startsWith(`${shared}/${folder}`));
}

/**
 * Calls `changed` with each path that changes among the records: board, threads, ledger, leases, siblings' journals
 * and the checked-out branch, and any other folder that the process may write. Nothing is polled.
 */
export function watchRecords(workspace: Workspace, changed: (path: string) => void): Disposable {
  const { root, context, local, shared, git } = workspace;
  const elsewhere =
    grantsInForce()?.write.filter((path) => ![root, git?.top, git?.dir, git?.commonDir].includes(path)) ?? [];
  const inGit = git ? [`${git.commonDir}/cockpit`, `${git.commonDir}/cockpit-threads`] : [];
  const trees = [...new Set([context, ...inGit, ...elsewhere])];
  // The parents show a tree being made or removed, as by a checkout; the refs show a sibling's branch going.
  const folders = [...new Set([root, ...git ? [git.dir, git.commonDir, `${git.commonDir}/refs/heads`] : []])];
  function matters(path: string): boolean {
    if (isBookkeeping(path, shared)) return false;
    if (path.startsWith(local)) return LOCAL_RECORDS.test(path.slice(local.length));
    return trees.some((tree) => isWithin(tree, path)) || BRANCH_FILES.test(path);
  }
  const watchers = new Map<string, Deno.FsWatcher>();
  let stopped = false;

  async function watch(folder: string, recursive: boolean): Promise<void> {
    watchers.get(folder)?.close();
    watchers.delete(folder);
    const watcher = stopped ? undefined : ifPresent(() => Deno.watchFs(folder, { recursive }));
    if (!watcher) return;
    watchers.set(folder, watcher);
    for await (const event of watcher) {
      if (event.kind === "access") continue;
      if (event.flag === "rescan") changed(folder);
      for (const path of event.paths.map(normalize)) {
        if (!recursive && trees.includes(path) && event.kind !== "modify") start(path, true);
        if (matters(path)) changed(path);
      }
    }
  }
  function start(folder: string, recursive: boolean): void {
    // A folder can vanish under its watcher; its parent reports the next one.
    watch(folder, recursive).catch(() => {});
  }

  for (const folder of folders) start(folder, false);
  for (const tree of trees) start(tree, true);
  return {
    [Symbol.dispose]() {
      stopped = true;
      for (const watcher of watchers.values()) watcher.close();
      watchers.clear();
    },
  };
}
