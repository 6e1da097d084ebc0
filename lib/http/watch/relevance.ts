import { IGNORE_ANSWERS_MAX } from "../../base/limits.ts";
import { ancestry } from "../../base/paths.ts";
import type { Workspace } from "../../core/workspace.ts";
import { runHistory } from "../../evidence/runs/run_history.ts";
import { ignoredAmong } from "../../git/listings.ts";

/** Which paths can change a verdict or be an unreported change: all that git does not ignore, and what runs used. */
export class Relevance {
  /** The files that runs read, looked for or wrote. */
  readonly files = new Set<string>();
  /** The folders that runs read whole. */
  readonly trees = new Set<string>();
  private readonly knownRuns = new Set<string>();
  private readonly ignoredByPath = new Map<string, boolean>();

  constructor(private readonly workspace: Workspace) {}

  /** Takes in the runs recorded since the last call. True if they used anything new. */
  learnRuns(): boolean {
    const sizeBefore = this.files.size + this.trees.size;
    this.workspace.ledger.refresh();
    for (const run of this.workspace.ledger.fold(runHistory)) {
      if (this.knownRuns.has(run.id)) continue;
      this.knownRuns.add(run.id);
      const named = Object.keys({ ...run.code, ...run.files, ...run.outputs });
      for (const path of [...named, ...run.absent ?? [], ...run.present ?? []]) this.files.add(path);
      for (const { folder } of run.trees ?? []) this.trees.add(folder);
    }
    return this.files.size + this.trees.size > sizeBefore;
  }

  usedByRuns(path: string): boolean {
    return this.files.has(path) || this.trees.has(".") || ancestry(path).some((above) => this.trees.has(above));
  }

  /** Those of `paths` that git ignores. */
  async ignored(paths: readonly string[]): Promise<Set<string>> {
    const { ignoredByPath, workspace } = this;
    if (ignoredByPath.size > IGNORE_ANSWERS_MAX) ignoredByPath.clear();
    const unknown = paths.filter((path) => !ignoredByPath.has(path));
    if (workspace.git) {
      const ignored = await ignoredAmong(workspace.root, unknown);
      for (const path of unknown) ignoredByPath.set(path, ignored.has(path));
    }
    return new Set(paths.filter((path) => ignoredByPath.get(path)));
  }

  forgetIgnoreRules(): void {
    this.ignoredByPath.clear();
  }
}
