import { relative } from "pathe";
import { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { changesBetween, type TreeChange } from "../../git/diffs.ts";
import { blobIdsOfFiles, listTree } from "../../git/objects.ts";
import type { Repository } from "../../git/repository.ts";
import { type Dirty, readStatus, type Status } from "../../git/status.ts";
import { isSkippedPath } from "../../store/walk_tree.ts";

/** What git knows of the workspace's own files, by paths relative to the workspace. */
export class GitView {
  private readonly prefix: string;
  private readonly statuses = new Map<boolean, Promise<Status>>();

  constructor(readonly workspace: Workspace, readonly repository: Repository) {
    this.prefix = repository.top === workspace.root ? "" : `${relative(repository.top, workspace.root)}/`;
  }

  /** With `hookIndex`, "staged" means what the commit in progress will hold. Git is asked once, so change nothing in it. */
  status({ hookIndex = false } = {}): Promise<Status> {
    return this.statuses.getOrInsertComputed(hookIndex, () => this.readStatus(hookIndex));
  }

  private async readStatus(hookIndex: boolean): Promise<Status> {
    const scope = { folder: this.prefix || ".", except: `${this.prefix}.context`, hookIndex };
    const status = await readStatus(this.repository, scope);
    const dirty = new Map<string, Dirty>();
    for (const [gitPath, entry] of status.dirty) {
      const path = this.own(gitPath);
      if (path) dirty.set(path, entry.from ? { ...entry, from: this.own(entry.from) } : entry);
    }
    return { head: status.head, dirty };
  }

  /** Every file of a commit; none if git no longer has the commit. */
  async tree(commit: string | null): Promise<Map<string, string>> {
    const blobs = new Map<string, string>();
    for (const entry of commit ? await listTree(this.repository, commit) : []) {
      const path = this.own(entry.path);
      if (path) blobs.set(path, entry.id);
    }
    return blobs;
  }

  /** What each step from one commit to another changed, in order. A step from null is a first commit. */
  async changes(steps: readonly { from: string | null; to: string }[]): Promise<TreeChange[]> {
    return (await changesBetween(this.repository, steps)).flatMap(([gitPath, before, after]): TreeChange[] => {
      const path = this.own(gitPath);
      return path ? [[path, before, after]] : [];
    });
  }

  /** The ids that these regular files would get if they were added now; undefined for one that git cannot read. */
  hashFiles(paths: readonly string[]): Promise<(string | undefined)[]> {
    return blobIdsOfFiles(this.repository.top, paths.map((path) => this.prefix + path));
  }

  /** Undefined for another project's file, a nested repository, a package, a cache or one of cockpit's own. */
  private own(gitPath: string): string | undefined {
    const path = gitPath.slice(this.prefix.length);
    return gitPath.startsWith(this.prefix) && !path.endsWith("/") && !isSkippedPath(path) ? path : undefined;
  }
}

function newView({ workspace }: Session): GitView | undefined {
  return workspace.git && new GitView(workspace, workspace.git);
}

/** One for each look at the disk. Undefined outside a repository. */
export function gitViewOf(session: Session): GitView | undefined {
  return session.once(newView);
}
