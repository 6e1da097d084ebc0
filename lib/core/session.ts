import { asCockpitError, CockpitError } from "../base/errors.ts";
import { WRITE_ATTEMPTS_MAX } from "../base/limits.ts";
import { makeLocalFolder } from "../store/cache.ts";
import { type EventSelector, eventsOfType, inLedgerOrder, type LedgerEvent } from "../store/ledger/event.ts";
import { applyEvents, eventList, type Projection } from "../store/ledger/ledger.ts";
import { writtenBy } from "../store/ledger/past.ts";
import { acquireLock, withLock } from "../store/lock.ts";
import type { Actor } from "./actor.ts";
import { FRONT_ENDS, type FrontEnd } from "./front_end.ts";
import { Transaction } from "./transaction.ts";
import type { Workspace } from "./workspace.ts";

/**
 * What the write path needs from the layers above it. A feature that needs something of another declares a further
 * member. `lib/app/app.ts` puts it all together, and a front end passes it in.
 */
export interface App {
  sharing: Sharing;
  /** Throws to refuse the session's call. Called under the write lock, and by `session.admit()`. */
  admit(session: Session): Promise<void>;
  /** Adds to a write the files that a workspace starts with, where they are missing. */
  createMissingFiles(transaction: Transaction, session: Session): void;
}

/** How one worktree's records meet those of the others. */
export interface Sharing {
  /** Learns what git has done since the last call. It starts git only when something has moved. */
  beforeCall(session: Session): Promise<void>;
  /** The events for everyone that this worktree lacks, oldest first, each with its `branch`. */
  unmerged(session: Session): readonly LedgerEvent[];
  /** Calls `grant`, again if another clone got in first. True if no other clone can have the task that it leased. */
  confirmLease(session: Session, grant: () => Promise<{ id: string; isNew: boolean } | undefined>): Promise<boolean>;
  /** Where a file or folder of the board is kept as the remote last had it. Undefined if the board is not pushed. */
  pushedCopyOf(workspace: Workspace, pathInBoard: string): string | undefined;
  /** Under the write lock, with the files still as they were. */
  beforeCommit(transaction: Transaction, session: Session): Promise<void>;
  /** Under the write lock, once the write is durable. It must not fail. */
  afterCommit(transaction: Transaction, session: Session): Promise<void>;
}

/** What a front end knows about a call. */
export interface Caller {
  workspace: Workspace;
  actor: Actor;
  app: App;
  /** Where relative paths in the call start. The workspace's root by default. */
  cwd?: string;
  /** True under `--json`, when standard output belongs to the result alone. */
  json?: boolean;
  /** The size that the reply must keep to, where there is one. For an operation that does its own paging. */
  replyBytes?: number;
  /** Aborted when the caller cancels or leaves. */
  signal?: AbortSignal;
  /** Whether the caller has asked for the work to stop. One that left, or only tired of waiting, has not. */
  hasCancelled?(): boolean;
  /** Is shown each write that the call asked for, under the lock and just before it takes effect. */
  beforeCommit?(transaction: Transaction): void;
  /** Tells the caller how a long call is going. */
  progress?: (message: string) => void;
  /** Set where the client can show the person a form. Gives what they entered; nothing if they did not, or `withdraw` came first. */
  askPerson?(form: Form, withdraw: AbortSignal): Promise<Record<string, unknown> | undefined>;
}

export interface Form {
  message: string;
  /** Each is text, or one of its `choices`. */
  fields: Record<string, { title: string; choices?: string[]; required?: boolean }>;
}

export interface Call {
  /** The operation's name. */
  operation: string;
  input: Record<string, unknown>;
  /** The call must change nothing that git can see, so what it records stays local until the next write. */
  isRead?: boolean;
  /** What the call notices is left for a later one to record. */
  recordsNothing?: boolean;
}

/** "tree": it describes the files of one worktree, as a run does. "everyone": other worktrees see it at once. */
export type Scope = "tree" | "everyone";

/** A fact that the ledger does not hold in full, such as what a file says or who holds a task. */
export interface LiveFact<T> {
  /** Finds it out now. */
  look(session: Session): T;
  /** What can still be told of it as it was just after an event. */
  recall(session: Session, at: LedgerEvent): T;
}

/** One call's view of the workspace, and its only way to write. */
export class Session {
  readonly workspace: Workspace;
  readonly actor: Actor;
  readonly app: App;
  readonly frontEnd: FrontEnd;
  readonly cwd: string;
  readonly signal: AbortSignal;
  readonly progress: (message: string) => void;
  private readonly memos = new Map<object, unknown>();

  /** With `past`, the session sees the ledger as it stood just after that event. */
  constructor(readonly caller: Caller, readonly call: Call, private readonly past?: LedgerEvent) {
    this.workspace = caller.workspace;
    this.actor = caller.actor;
    this.app = caller.app;
    this.frontEnd = FRONT_ENDS[caller.actor.via];
    this.cwd = caller.cwd ?? caller.workspace.root;
    this.signal = caller.signal ?? new AbortController().signal;
    this.progress = caller.progress ?? (() => {});
  }

  /** Looks at the disk again. Needed only after waiting: each call and each write starts fresh. */
  refresh(): void {
    this.workspace.refresh();
    this.memos.clear();
  }

  /** What `make` gives, made once for each look at the disk, however many features ask. */
  once<T>(make: (session: Session) => T): T {
    return this.memos.getOrInsertComputed(make, () => make(this)) as T;
  }

  /** The present moment, or that of the past event. */
  nowMs(): number {
    return this.past ? Date.parse(this.past.time) : this.workspace.nowMs();
  }

  /** As it is now, or as it was at the past event. */
  fact<T>(fact: LiveFact<T>): T {
    return this.past ? fact.recall(this, this.past) : fact.look(this);
  }

  /** The state of a record kind, or of another projection, over the events that this session sees. Never change it. */
  fold<State>(projection: Projection<State> & { scope?: Scope }): State {
    const { past, workspace: { ledger } } = this;
    const { name, types, scope } = projection;
    if (!past && scope !== "everyone") return ledger.fold(projection);
    if (!this.memos.has(projection)) {
      // A sibling's event may sort before this worktree's own, so what is kept between calls is the events.
      const events = past
        ? ledger.events(types).filter(writtenBy(ledger, past))
        : inLedgerOrder([...ledger.fold(eventList(`${name}-events`, types)), ...this.unmerged(types)]);
      this.memos.set(projection, applyEvents(projection, projection.initial(), events));
    }
    return this.memos.get(projection) as State;
  }

  /** Events of other worktrees that this one has not merged, oldest first. */
  unmerged<Selector extends EventSelector>(types: readonly Selector[]): LedgerEvent<Selector>[] {
    return this.past ? [] : eventsOfType(this.once(this.app.sharing.unmerged), types);
  }

  /** Applies the rules to this call. `write` does so itself; call it before slow work that a rule may forbid. */
  admit(): Promise<void> {
    return this.app.admit(this);
  }

  /**
   * The one write path: lock, reread, pass the rules, run `body`, replace files, record events. Never wait inside it.
   * `admit: false` is for what must be recorded whatever the rules now say, such as the end of a run.
   */
  write<T>(body: (transaction: Transaction) => T | Promise<T>, { admit = true } = {}): Promise<T> {
    const { workspace, app } = this;
    makeLocalFolder(workspace.local);
    return withLock(`${workspace.local}/write.lock`, async () => {
      for (let attempt = 1; attempt <= WRITE_ATTEMPTS_MAX; attempt++) {
        this.refresh();
        using _homeLock = workspace.home && await acquireLock(workspace.home.lock);
        if (admit) await this.admit();
        const transaction = new Transaction(workspace, this.actor, this.head(), this.call.isRead ?? false);
        const result = await body(transaction);
        if (admit && transaction.changesLedger) app.createMissingFiles(transaction, this);
        await app.sharing.beforeCommit(transaction, this);
        if (admit) this.caller.beforeCommit?.(transaction);
        if (!transaction.commit()) continue;
        if (transaction.changesLedger) workspace.ledger.publishNoticed();
        this.refresh();
        await app.sharing.afterCommit(transaction, this);
        for (const followUp of transaction.followUps) await followUp();
        return result;
      }
      throw new CockpitError("conflict", "Another program keeps rewriting the file", "Let it finish, then retry");
    });
  }

  /** For what a read notices. A read must work on a full or read-only disk, so there this gives undefined. */
  async writeIfAble<T>(body: (transaction: Transaction) => T | Promise<T>): Promise<T | undefined> {
    if (this.call.recordsNothing) return undefined;
    try {
      return await this.write(body, { admit: false });
    } catch (error) {
      if (["unavailable", "forbidden"].includes(asCockpitError(error).code)) return undefined;
      throw error;
    }
  }

  private head(): { clock: number; prev: string | null } {
    const [own] = this.workspace.ledger.newestFirst();
    // An answer must sort after its question, even if that is still on another branch.
    const sibling = this.unmerged(["*"]).at(-1);
    return { clock: Math.max(own?.clock ?? 0, sibling?.clock ?? 0), prev: own?.hash ?? null };
  }
}
