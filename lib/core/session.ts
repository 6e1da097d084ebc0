import { CockpitError } from "../base/errors.ts";
import { WRITE_ATTEMPTS_MAX } from "../base/limits.ts";
import { makeLocalFolder } from "../store/cache.ts";
import { compareEvents, type LedgerEvent } from "../store/ledger/event.ts";
import type { Projection } from "../store/ledger/ledger.ts";
import { withLock } from "../store/lock.ts";
import type { Actor } from "./actor.ts";
import type { Call, Feature } from "./feature.ts";
import { appendToJournal } from "./worktrees/journal.ts";
import { Transaction } from "./transaction.ts";
import { checkSiblings, type UnmergedEvent, unmergedEvents } from "./worktrees/unmerged.ts";
import type { Workspace } from "./workspace.ts";

/** What a front end knows about a call. */
export interface Caller {
  workspace: Workspace;
  actor: Actor;
  features: readonly Feature[];
  /** Where relative paths in the call start. The workspace's root by default. */
  cwd?: string;
  /** True under `--json`, when standard output belongs to the result alone. */
  json?: boolean;
  /** The size that the reply must keep to, where there is one. For an operation that does its own paging. */
  replyBytes?: number;
  /** Aborted when the caller cancels or leaves. */
  signal?: AbortSignal;
  /** Tells the caller how a long call is going. */
  progress?: (message: string) => void;
}

/** One call's view of the workspace, and its only way to write. */
export class Session {
  readonly workspace: Workspace;
  readonly actor: Actor;
  readonly features: readonly Feature[];
  readonly cwd: string;
  readonly signal: AbortSignal;
  readonly progress: (message: string) => void;
  private readonly memos = new Map<object, unknown>();

  /** With `past`, the session sees the ledger as it stood just after that event. */
  constructor(readonly caller: Caller, readonly call: Call, readonly past?: LedgerEvent) {
    ({ workspace: this.workspace, actor: this.actor, features: this.features } = caller);
    this.cwd = caller.cwd ?? caller.workspace.root;
    this.signal = caller.signal ?? new AbortController().signal;
    this.progress = caller.progress ?? (() => {});
  }

  /** Looks at the disk again. Needed only after waiting: each call and each write starts fresh. */
  refresh(): void {
    this.workspace.ledger.refresh();
    this.memos.clear();
  }

  /** What `make` gives, made once for each look at the disk, however many features ask. */
  once<T>(make: (session: Session) => T): T {
    if (!this.memos.has(make)) this.memos.set(make, make(this));
    return this.memos.get(make) as T;
  }

  /** Asks every feature at once, and joins the answers of those that have one. */
  async gather<T>(ask: (feature: Feature) => T | Promise<T> | undefined): Promise<T[]> {
    // Each in a promise of its own: if one threw at once, the failure of an earlier one would go unhandled.
    const answers = await Promise.all(this.features.map(async (feature) => await ask(feature)));
    return answers.filter((answer) => answer !== undefined) as T[];
  }

  /** The state of a projection over this worktree's ledger. Never change it. */
  fold<State>(projection: Projection<State>): State {
    const { past, workspace: { ledger } } = this;
    if (!past) return ledger.fold(projection);
    const state = projection.initial();
    for (const event of ledger.events(projection.types)) {
      if (compareEvents(event, past) <= 0) projection.apply(state, event);
    }
    return state;
  }

  /** Events of sibling worktrees that this one has not merged, oldest first. Runs and claims are never among them. */
  unmerged(): Promise<readonly UnmergedEvent[]> {
    return this.past ? Promise.resolve([]) : this.once(unmergedEvents);
  }

  /** Finds out whether siblings have undone any of that, which takes git. True if there was anything to look for. */
  async checkSiblings(): Promise<boolean> {
    const looked = !this.past && await checkSiblings(this.workspace);
    if (looked) this.memos.clear();
    return looked;
  }

  /** Applies every feature's rules to this call. `write` does so itself; call it before slow work that a rule may forbid. */
  async admit(): Promise<void> {
    for (const feature of this.features) await feature.admit?.(this.call, this);
  }

  /**
   * The one write path: lock, reread, pass the rules, run `body`, replace files, record events. Never wait inside it.
   * `admit: false` is for what must be recorded whatever the rules now say, such as the end of a run.
   */
  write<T>(body: (transaction: Transaction) => T | Promise<T>, { admit = true } = {}): Promise<T> {
    const { workspace } = this;
    makeLocalFolder(workspace.local);
    return withLock(`${workspace.local}/write.lock`, async () => {
      for (let attempt = 1; attempt <= WRITE_ATTEMPTS_MAX; attempt++) {
        this.refresh();
        if (admit) await this.admit();
        const transaction = new Transaction(workspace, this.actor, await this.head());
        const result = await body(transaction);
        if (admit && transaction.sealed.length > 0) {
          for (const feature of this.features) feature.accompany?.(transaction, this);
        }
        if (!transaction.commit()) continue;
        await appendToJournal(workspace, transaction.sealed);
        this.refresh();
        for (const followUp of transaction.followUps) await followUp();
        return result;
      }
      throw new CockpitError("conflict", "Another program keeps rewriting the file", "Let it finish, then retry");
    });
  }

  private async head(): Promise<{ clock: number; prev: string | null }> {
    const [own] = this.workspace.ledger.newestFirst();
    // An answer must sort after its question, even if that is still on another branch.
    const sibling = (await this.unmerged()).at(-1);
    return { clock: Math.max(own?.clock ?? 0, sibling?.clock ?? 0), prev: own?.hash ?? null };
  }
}
