import type { MarkdownKind } from "../core/record_kind.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { appendEntry, startThread } from "./format/append.ts";
import { parseThread } from "./format/parse.ts";
import { type Entry, isBefore, type Thread } from "./format/thread.ts";
import { addEntries } from "./merge.ts";
import { locateTopic } from "./storage/locate.ts";
import { ThreadFile } from "./storage/thread_file.ts";

export interface ThreadEventData {
  topic: string;
  entry_id: string;
  /** As they stood after the entry. */
  ball: string;
  status: string;
  /** Only for threads that are kept with the board. The ledger is published, and threads kept elsewhere may be private. */
  entry?: Entry;
}

declare module "../store/ledger/event.ts" {
  interface EventData {
    "thread.said": ThreadEventData;
    "thread.acknowledged": ThreadEventData;
    "thread.handed_off": ThreadEventData;
    "thread.status_set": ThreadEventData;
  }
}

export type ThreadEvent = LedgerEvent<"thread.">;

const VERBS: Record<ThreadEvent["type"], string> = {
  "thread.said": "wrote in",
  "thread.acknowledged": "acknowledged",
  "thread.handed_off": "handed off",
  "thread.status_set": "set the status of",
};

/** The topic is known once an event has told it. */
type ThreadState = Thread & { topic?: string };

/** The state is that of one thread, so apply only the events of its topic. */
export const threadLog: MarkdownKind<ThreadState, "thread."> = {
  name: "threads",
  version: 1,
  idPrefix: "entry",
  scope: "everyone",
  types: ["thread."],
  initial: () => parseThread(""),

  apply(thread, { data: { topic, entry, ball, status } }) {
    if (!entry) return;
    if (thread.entries.length === 0 && thread.ball === "") Object.assign(thread, { ball, status });
    thread.topic = topic;
    addEntry(thread, entry);
  },

  describe({ type, data: { topic, entry, ball, status } }) {
    return `${VERBS[type]} ${topic}${entry ? `: ${entry.title}` : ""} (${status}, ball: ${ball})`;
  },
  subjectOf: ({ data }) => data.topic,

  markdown: {
    fileOf({ data }, { board }) {
      const folder = `${board}/threads`;
      return data.entry && `${folder}/${locateTopic(folder, data.topic)}`;
    },
    read: (text, path) => new ThreadFile(path, { text }).thread,
    write(text, path, { topic = "", ball, status, entries }) {
      const written = new Set(new ThreadFile(path, { text }).thread.entries.map(({ id }) => id));
      const missing = entries.filter(({ id }) => !written.has(id));
      if (missing.length === 0) return text;
      const header = startThread({ topic, ball, status, created: missing[0]!.time });
      return addEntries(text, missing.reduce(appendEntry, header));
    },
    keyOf: ({ data }) => data.entry_id,
    recordOf: ({ entries }, { data }) => entries.some(({ id }) => id === data.entry_id),
  },
};

/** Puts an entry in its place. The last one to set the ball or the status decides it, as it does in a merge. */
export function addEntry(thread: Thread, entry: Entry): void {
  if (thread.entries.some(({ id }) => id === entry.id)) return;
  const place = thread.entries.findLastIndex((other) => isBefore(other, entry)) + 1;
  const later = thread.entries.slice(place);
  thread.entries = thread.entries.toSpliced(place, 0, entry);
  if (later.length === 0) thread.updated = entry.time;
  for (const key of ["ball", "status"] as const) {
    const value = entry[key];
    if (value !== undefined && later.every((other) => other[key] === undefined)) thread[key] = value;
  }
}
