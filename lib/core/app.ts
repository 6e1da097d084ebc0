import type { LedgerEvent } from "../store/ledger/event.ts";
import type { Feature } from "./feature.ts";
import type { RecordKind } from "./record_kind.ts";
import type { Session } from "./session.ts";
import type { Transaction } from "./transaction.ts";

/** What core needs from the layers above it. `lib/app/app.ts` puts it together, and a front end passes it in. */
export interface App {
  features: readonly Feature[];
  kinds: readonly RecordKind[];
  sharing: Sharing;
  proofs: Proofs;
  /** Throws to refuse the session's call. Called under the write lock, and by `session.admit()`. */
  admit(session: Session): Promise<void>;
  /** Adds to a write the files that a workspace starts with, where they are missing. */
  createMissingFiles(transaction: Transaction, session: Session): void;
  /** Runs after every call, so keep it cheap. Gives what the caller must hear in its reply, whatever it asked. */
  afterCall(session: Session): Promise<string[]>;
}

/** How one worktree's records meet those of the others. */
export interface Sharing {
  /** Learns what git has done since the last call. It starts git only when something has moved. */
  beforeCall(session: Session): Promise<void>;
  /** The events for everyone that this worktree lacks, oldest first, each with its `branch`. */
  unmerged(session: Session): readonly LedgerEvent[];
  /** Under the write lock, with the files still as they were. */
  beforeCommit(transaction: Transaction, session: Session): Promise<void>;
  /** Under the write lock, once the write is durable. It must not fail. */
  afterCommit(transaction: Transaction, session: Session): Promise<void>;
}

/** Runs and claims, for the features that cite them without knowing how they are judged. */
export interface Proofs {
  /** The full id of the run or claim that `typed` names. Throws unless something may rest on it now. */
  resolve(typed: string, session: Session): Promise<string>;
  /** Those of these runs and claims that still bear what rests on them. */
  valid(ids: readonly string[], session: Session): Promise<Set<string>>;
}
