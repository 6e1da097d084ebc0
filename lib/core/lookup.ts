// How `show` and `search` find records. This is apart from the record kinds, which every call loads.

import type { Session } from "./session.ts";

type Maybe<T> = T | Promise<T>;

declare module "./session.ts" {
  interface App {
    /** By the kind of record that each finds. */
    lookups(): Promise<Readonly<Record<string, Lookup>>>;
  }
}

/** Finds the records of one kind. */
export interface Lookup {
  /** The record that an id or a unique prefix names, if it is of this kind. */
  show(id: string, session: Session): Maybe<Shown | undefined>;
  search?(session: Session): Maybe<RecordGroup[]>;
}

/** The records that an id or a prefix may name, at most one of each kind. An exact match is the only result. */
export async function findRecords(session: Session, typed: string): Promise<Shown[]> {
  const found: Shown[] = [];
  for (const lookup of Object.values(await session.app.lookups())) {
    const shown = await lookup.show(typed, session);
    if (shown?.id === typed) return [shown];
    if (shown) found.push(shown);
  }
  return found;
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
  /** Another name that it goes by, such as a task's id in the tracker that it came from. */
  alias?: string;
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
