// Committing a change does not report it. So each content that this worktree committed is kept, with the content that
// it replaced. It counts as unreported whenever HEAD holds it, even after a checkout away and back, or a rebase.

import { UNREPORTED_COMMITS_PER_FILE_MAX } from "../../base/limits.ts";
import type { TreeChange } from "../../git/diffs.ts";
import type { BlobId } from "../../git/objects.ts";
import type { Move } from "../../git/reflog.ts";
import type { AcceptedVersions } from "./accepted_versions.ts";
import { editsInMerge } from "./edits_in_merge.ts";
import type { GitView } from "./git_view.ts";

export interface CommittedEdit {
  blob: BlobId;
  before: BlobId;
}

/** Where a rebase that has not finished began. */
export type Rebase = Pick<Move, "from" | "to">;

export class UnreportedCommits {
  /** The files that the followed commits changed. */
  readonly committed = new Set<string>();

  constructor(
    readonly byPath: Map<string, CommittedEdit[]>,
    public rebase: Rebase | null,
    private readonly view: GitView,
    private readonly accepted: AcceptedVersions,
  ) {}

  /** The committed edit that gave a file this content, unless it has been reported since. */
  unreported(path: string, blob: BlobId): CommittedEdit | undefined {
    const edit = this.byPath.get(path)?.findLast((edit) => edit.blob === blob);
    return edit && !this.accepted.covers(path, edit.before, blob) ? edit : undefined;
  }

  /** Takes in the moves of HEAD, oldest first. */
  async follow(moves: readonly Move[]): Promise<void> {
    // Consecutive commits are gathered, so that one git call reads them all.
    let commits: Move[] = [];
    for (const move of moves) {
      if (move.kind === "commit") commits.push(move);
      else if (move.kind === "rebase start") this.rebase = move;
      else if (move.kind !== "arrival" || move.byHand) {
        await this.addCommits(commits);
        commits = [];
        await this.followCombination(move);
      }
    }
    await this.addCommits(commits);
    this.forgetReported();
  }

  /** A merge, a cherry-pick or a step of a rebase. */
  private async followCombination({ kind, from, to, byHand }: Move): Promise<void> {
    if (byHand) this.addChanges(await editsInMerge(this.view, to));
    if (kind === "merge") await this.followMerge(from, `${to}^2`, to);
    if (kind === "rebase finish" && this.rebase) await this.followMerge(this.rebase.from, this.rebase.to, to);
  }

  private forgetReported(): void {
    for (const [path, edits] of this.byPath) {
      const unreported = edits.filter(({ blob }) => this.unreported(path, blob));
      if (unreported.length > 0) this.byPath.set(path, unreported.slice(-UNREPORTED_COMMITS_PER_FILE_MAX));
      else this.byPath.delete(path);
    }
  }

  private async addCommits(commits: readonly Move[]): Promise<void> {
    this.addChanges(await this.view.changes(commits));
  }

  private addChanges(changes: readonly TreeChange[]): void {
    for (const [path, before, after] of changes) {
      this.committed.add(path);
      const earlier = this.unreported(path, before);
      this.add(path, { blob: after, before: earlier ? earlier.before : before });
    }
  }

  /**
   * If a merge or rebase combined an unreported edit with the other side's, the result is unreported too, and is
   * compared with the other side's content.
   */
  private async followMerge(ours: string | null, theirs: string, result: string): Promise<void> {
    if (this.byPath.size === 0) return;
    const trees = await Promise.all([ours, theirs, result].map((commit) => this.view.tree(commit)));
    for (const path of this.byPath.keys()) {
      const [left = null, right = null, blob = null] = trees.map((tree) => tree.get(path));
      if (blob === left || blob === right || this.unreported(path, blob)) continue;
      if (this.unreported(path, left)) this.add(path, { blob, before: right });
      else if (this.unreported(path, right)) this.add(path, { blob, before: left });
    }
  }

  private add(path: string, edit: CommittedEdit): void {
    const others = this.byPath.get(path)?.filter(({ blob }) => blob !== edit.blob) ?? [];
    this.byPath.set(path, [...others, edit]);
  }
}
