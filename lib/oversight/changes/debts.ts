// Committing a change does not report it. A debt is content that this worktree committed, with the content that it
// replaced. It is owed whenever HEAD holds it, so neither a checkout away and back nor a rebase gets rid of it.

import { DEBTS_PER_FILE_MAX } from "../../base/limits.ts";
import type { Accounts } from "./accounts.ts";
import type { BlobId, GitView, TreeChange } from "./git_view.ts";
import type { Move } from "./reflog.ts";
import { slippedInto } from "./slipped_in.ts";

export interface Debt {
  blob: BlobId;
  before: BlobId;
}

/** Where a rebase that has not finished began. */
export type Rebase = Pick<Move, "from" | "to">;

export class Debts {
  /** The files that the followed commits changed. */
  readonly committed = new Set<string>();

  constructor(
    readonly byPath: Map<string, Debt[]>,
    public rebase: Rebase | null,
    private readonly view: GitView,
    private readonly accounts: Accounts,
  ) {}

  /** The debt that this content of a file is, unless it has been reported since. */
  unpaid(path: string, blob: BlobId): Debt | undefined {
    const debt = this.byPath.get(path)?.findLast((debt) => debt.blob === blob);
    return debt && !this.accounts.covers(path, debt.before, blob) ? debt : undefined;
  }

  async follow(moves: readonly Move[]): Promise<void> {
    let commits: Move[] = [];
    for (const move of moves) {
      if (move.kind === "commit") commits.push(move);
      else if (move.kind === "rebase start") this.rebase = move;
      else if (move.kind !== "arrival" || move.byHand) {
        await this.incur(commits);
        commits = [];
        if (move.byHand) this.owe(await slippedInto(this.view, move.to));
        if (move.kind === "merge") await this.carry(move.from, `${move.to}^2`, move.to);
        else if (move.kind === "rebase finish" && this.rebase) {
          await this.carry(this.rebase.from, this.rebase.to, move.to);
        }
      }
    }
    await this.incur(commits);
    for (const [path, debts] of this.byPath) {
      const unpaid = debts.filter(({ blob }) => this.unpaid(path, blob)).slice(-DEBTS_PER_FILE_MAX);
      if (unpaid.length > 0) this.byPath.set(path, unpaid);
      else this.byPath.delete(path);
    }
  }

  private async incur(commits: readonly Move[]): Promise<void> {
    this.owe(await this.view.changes(commits));
  }

  private owe(changes: readonly TreeChange[]): void {
    for (const [path, before, after] of changes) {
      this.committed.add(path);
      const earlier = this.unpaid(path, before);
      this.add(path, { blob: after, before: earlier ? earlier.before : before });
    }
  }

  /** Where a merge or rebase blended an unreported change with the other side's, the blend is owed against that side. */
  private async carry(ours: string | null, theirs: string, result: string): Promise<void> {
    if (this.byPath.size === 0) return;
    const trees = await Promise.all([ours, theirs, result].map((commit) => this.view.tree(commit)));
    for (const path of this.byPath.keys()) {
      const [left = null, right = null, blob = null] = trees.map((tree) => tree.get(path));
      if (blob === left || blob === right || this.unpaid(path, blob)) continue;
      if (this.unpaid(path, left)) this.add(path, { blob, before: right });
      else if (this.unpaid(path, right)) this.add(path, { blob, before: left });
    }
  }

  private add(path: string, debt: Debt): void {
    this.byPath.set(path, [...this.byPath.get(path)?.filter(({ blob }) => blob !== debt.blob) ?? [], debt]);
  }
}
