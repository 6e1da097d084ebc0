import { basename, normalize, relative } from "pathe";
import { BUSY_TREE_MS, EDIT_SETTLE_MS, EDIT_WINDOW_MS, PROMPT_EDITS_MAX } from "../../base/limits.ts";
import { sleep } from "../../base/wait.ts";
import { isFolder, type Workspace } from "../../core/workspace.ts";
import { WATCHES_WHOLE_TREES } from "../../platform/file_system.ts";
import { isSkippedPath } from "../../store/walk_tree.ts";
import { foldersToWatch } from "./folders.ts";
import { Relevance } from "./relevance.ts";

/**
 * Calls `changed` when a file of the project has changed, and once when it has begun to watch. Nothing is polled.
 * On Linux a recursive watch costs a kernel watch for every folder, packages included, so folders are chosen one by one.
 */
export class SourceWatcher implements Disposable {
  private readonly relevance: Relevance;
  private readonly touched = new Set<string>();
  private watcher: Deno.FsWatcher | undefined;
  private listening: Promise<void> | undefined;
  /** The watched folders, joined, to tell whether a new listing differs. */
  private folders = "";
  private foldersOutdated = true;
  private recordsOutdated = true;
  private busy = false;
  private stopped = false;
  /** When edits were last announced. Many in a short time mean a build or a checkout, which is announced less often. */
  private recentMs: number[] = [];

  constructor(private readonly workspace: Workspace, private readonly changed: () => void) {
    this.relevance = new Relevance(workspace);
    this.work();
  }

  /** A new run may have used files that were of no interest so far. */
  recordsChanged(): void {
    this.recordsOutdated = true;
    this.work();
  }

  [Symbol.dispose](): void {
    this.stopped = true;
    this.watcher?.close();
  }

  private async work(): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    while (!this.stopped && (this.touched.size > 0 || this.recordsOutdated || this.foldersOutdated)) {
      await sleep(this.pauseMs());
      // When in doubt, say that something changed: reading again is harmless, and reports the failure.
      await this.step().catch(() => this.changed());
    }
    this.busy = false;
  }

  private pauseMs(): number {
    const now = performance.now();
    this.recentMs = this.recentMs.filter((then) => now - then < EDIT_WINDOW_MS);
    return this.recentMs.length > PROMPT_EDITS_MAX ? BUSY_TREE_MS : EDIT_SETTLE_MS;
  }

  private async step(): Promise<void> {
    const { relevance, workspace: { root }, recordsOutdated } = this;
    const paths = [...this.touched];
    let rewatch = this.foldersOutdated;
    this.touched.clear();
    this.recordsOutdated = false;
    this.foldersOutdated = false;

    if (paths.some((path) => basename(path) === ".gitignore")) {
      relevance.forgetIgnoreRules();
      rewatch = true;
    }
    const ignored = await relevance.ignored(paths.filter((path) => !relevance.usedByRuns(path)));
    const edited = paths.filter((path) => !ignored.has(path));
    if (edited.length > 0) {
      this.recentMs.push(performance.now());
      this.changed();
    }
    if (recordsOutdated && relevance.learnRuns()) rewatch = true;
    if (!rewatch && !edited.some((path) => isFolder(`${root}/${path}`))) return;
    await this.watch();
    // For what was written in a new folder before it was watched.
    this.changed();
  }

  private async watch(): Promise<void> {
    const { root } = this.workspace;
    const recursive = WATCHES_WHOLE_TREES;
    const folders = recursive ? ["."] : await foldersToWatch(root, this.relevance);
    // A folder made inside a new one, after it was listed and before it is watched, shows only in another listing.
    if (folders.join() !== this.folders) this.foldersOutdated = true;
    this.folders = folders.join();
    // The old one must end first: Deno shares one watch for each path, which is dead if the folder was removed and made again.
    this.watcher?.close();
    this.watcher = undefined;
    await this.listening;
    if (this.stopped) return;
    this.watcher = Deno.watchFs(folders.map((folder) => `${root}/${folder}`).filter(isFolder), { recursive });
    this.listening = this.listen(this.watcher).catch(() => this.changed());
  }

  private async listen(watcher: Deno.FsWatcher): Promise<void> {
    for await (const { kind, flag, paths } of watcher) {
      if (kind === "access") continue;
      if (flag === "rescan") this.foldersOutdated = true;
      const touched = paths.map((path) => relative(this.workspace.root, normalize(path)));
      for (const path of touched) if (path && !isSkippedPath(path)) this.touched.add(path);
      this.work();
    }
  }
}
