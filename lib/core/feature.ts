import type { LedgerEvent } from "../store/ledger/event.ts";
import type { AnyOperation } from "./operation.ts";
import type { Grants } from "./sandbox.ts";
import type { Caller, Session } from "./session.ts";
import type { Transaction } from "./transaction.ts";
import type { Workspace } from "./workspace.ts";

type Maybe<T> = T | Promise<T>;

/** What a feature adds to cockpit. Features meet through these members, so none has to import another. */
export interface Feature {
  operations: readonly AnyOperation[];
  /** Folders outside the workspace that the user's environment or local git settings name. */
  grants?(workspace: Workspace): Maybe<Partial<Grants>>;
  /** Throws to refuse another feature's write. Called under the write lock, and by `session.admit()`. */
  admit?(call: Call, session: Session): Maybe<void>;
  /** What the caller must hear in its next reply, whatever it asked. Called after every call, so keep it cheap. */
  notices?(session: Session): Maybe<string[]>;
  /** Work that goes on for as long as `mcp` or `serve` runs, until `caller.signal` aborts. It must not delay start-up. */
  background?(caller: Caller): void;
  /** Adds to any feature's write, in the same transaction. */
  accompany?(transaction: Transaction, session: Session): void;
  /** Makes its files say again what these lost events said. `recover` puts the events themselves back. */
  restore?(events: readonly LedgerEvent[], transaction: Transaction, session: Session): Maybe<void>;
  /** Its part of the overview. */
  brief?(session: Session): Maybe<Brief>;
  /** The record that an id or a unique prefix names, if it is one of this feature's. */
  show?(id: string, session: Session): Maybe<Shown | undefined>;
  /** Its records, for search. */
  records?(session: Session): Maybe<RecordGroup[]>;
  /** Its files, as MCP resources. */
  resources?(session: Session): Maybe<Resource[]>;
  /** One line for the log, if the event is one of this feature's. */
  describe?(event: LedgerEvent): string | undefined;
  health?(session: Session): Maybe<HealthCheck[]>;
  /** Tasks that must not be started, by id, each with the reason. */
  taskObstacles?(session: Session): Maybe<ReadonlyMap<string, string>>;
  /** Its records that rest on runs or claims. */
  dependents?(session: Session): Maybe<Dependent[]>;
  /** The full id of the run or claim that `id` names. Throws unless something may rest on it now. */
  resolveGround?(id: string, session: Session): Maybe<string>;
  /** Whether each of these runs and claims still bears what rests on it. */
  groundsHold?(ids: readonly string[], session: Session): Maybe<ReadonlyMap<string, boolean>>;
}

export interface Call {
  /** The operation's name. */
  operation: string;
  input: Record<string, unknown>;
}

export interface Brief {
  /** Keys that it adds to `status --json`. */
  facts: object;
  sections: BriefSection[];
}

export interface BriefSection {
  /**
   * Lower comes first. 0 damage; 10 a decision that waits; 20 stale claims; 30 unreported changes; 40 your turn;
   * 50 what you hold; 60 milestone and blockers; 70 ready tasks; 80 handover; 90 and up, background.
   */
  urgency: number;
  /** A section without one only offers its next call. */
  title: string;
  /** As many as fit are shown, each on one line. */
  items?: string[];
  /** The number of items there are, if `items` holds only the first. */
  total?: number;
  /** The call that deals with this section, as each kind of caller would make it. The most urgent one ends the brief. */
  next?: { cli: string; mcp: string };
}

export interface Dependent {
  id: string;
  kind: string;
  label: string;
  rests_on: string[];
}

export interface Shown {
  kind: string;
  id: string;
  text: string;
  record: object;
}

export interface SearchRecord {
  kind: string;
  id: string;
  title: string;
  body: string;
  author?: string;
  status?: string;
  /** ISO 8601, or a date. */
  time?: string;
  /** For a thread entry, its thread. */
  topic?: string;
}

/** Records that change together, such as those of one file. They are loaded only when `version` has changed. */
export interface RecordGroup {
  key: string;
  /** Differs whenever the records do, in any process. Undefined when that cannot be told without loading them. */
  version: string | undefined;
  load(): Maybe<SearchRecord[]>;
}

export interface Resource {
  uri: string;
  name: string;
  description: string;
  read(): Maybe<string>;
}

export interface HealthCheck {
  name: string;
  ok: boolean;
  detail: string;
  /** What to do. On a check that is ok, it is advice. */
  fix?: string;
}
