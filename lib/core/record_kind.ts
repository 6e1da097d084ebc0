import { type EventSelector, type LedgerEvent, selects } from "../store/ledger/event.ts";
import type { Projection } from "../store/ledger/ledger.ts";
import type { Scope, Session } from "./session.ts";
import type { Workspace } from "./workspace.ts";

type Maybe<T> = T | Promise<T>;

/**
 * One kind of record, such as a task or a claim. Its `apply` is the only code that says what its events mean: the
 * present state, the view of other worktrees, replay and recovery all fold that one function over different events.
 */
export interface RecordKind<State = unknown, Selector extends EventSelector = EventSelector>
  extends Projection<State, Selector> {
  /** What its ids start with, such as "task". */
  idPrefix?: string;
  scope: Scope;
  /** Events that say nothing once their moment has passed, so that losing one is no loss. */
  fleeting?: readonly EventSelector[];
  /** Of all the events that commits removed, those of this kind that nothing misses. A revert may take them along. */
  expendable?(removed: readonly LedgerEvent[], session: Session): Maybe<LedgerEvent[]>;
  /** Events that settle a record which may be on another branch. That branch takes a copy, so they merge together. */
  replies?: readonly EventSelector[];
  /** Set if a Markdown file is the truth about these records, and the events are its history. */
  markdown?: MarkdownForm<State, LedgerEvent<Selector>>;
  /** One line for the log. */
  describe(event: LedgerEvent<Selector>): string;
  /** What an event is about, for the log. By default it is the `id` in its data. */
  subjectOf?(event: LedgerEvent<Selector>): string;
}

/** A kind whose truth is a Markdown file. */
export interface MarkdownKind<State, Selector extends EventSelector = EventSelector>
  extends RecordKind<State, Selector> {
  markdown: MarkdownForm<State, LedgerEvent<Selector>>;
}

/** How the state of a kind is written in a file that people edit too. */
export interface MarkdownForm<State, Event> {
  /** The tracked file that an event changed; undefined if it changed none. */
  fileOf(event: Event, workspace: Workspace): string | undefined;
  /** What the text says, as a new state that `apply` may change. */
  read(text: string, path: string): State;
  /** The text, changed only where it differs from the state. */
  write(text: string, path: string, state: State): string;
  /** The same for all events about one record. */
  keyOf(event: Event): string;
  /** The record that an event is about, as the state has it: one value, a list of its fields, or null. Compared as JSON. */
  recordOf(state: State, event: Event): unknown;
  /** Whether that record has served its purpose, so that a person may well delete it. */
  isFinished?(state: State, event: Event): boolean;
}

const kindsByType = new WeakMap<readonly RecordKind[], Map<string, RecordKind | undefined>>();

/** The first kind that reads a type is the one that it belongs to. Undefined for a type that a later version added. */
export function kindOfEvent(kinds: readonly RecordKind[], type: string): RecordKind | undefined {
  const known = kindsByType.getOrInsertComputed(kinds, () => new Map());
  return known.getOrInsertComputed(type, () => kinds.find(({ types }) => selects(types, type)));
}

/** Signs the events that nobody asked for, such as a break that a read noticed. */
export const AUTOMATIC_ACTOR = "cockpit";

/** Whether losing an event is no loss. What cockpit noticed by itself, it will notice again if it still holds. */
export function isFleeting(kinds: readonly RecordKind[], { type, actor }: LedgerEvent): boolean {
  return actor === AUTOMATIC_ACTOR || selects(kindOfEvent(kinds, type)?.fleeting ?? [], type);
}

/** The id of the record that an event is about, if it names one. */
export function recordIdOf({ data }: LedgerEvent): string | undefined {
  return "id" in data ? data.id : undefined;
}
