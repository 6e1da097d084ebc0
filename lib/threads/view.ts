// Threads as this worktree sees them: its own files, and the entries that sibling worktrees have not merged yet.

import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Session } from "../core/session.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { writtenBy } from "../store/ledger/past.ts";
import { applyEvents } from "../store/ledger/ledger.ts";
import type { Entry, Thread } from "./format/thread.ts";
import { type DamagedFile, type ReadOptions, readThreadFile, surveyFolder } from "./storage/folder.ts";
import type { Home } from "./storage/home.ts";
import { locateTopic } from "./storage/locate.ts";
import { type Outline, outlineOf } from "./storage/outline.ts";
import type { ThreadFile } from "./storage/thread_file.ts";
import { addEntry, type ThreadEvent, threadLog } from "./thread_log.ts";
import { fileNameOf } from "./topic.ts";

export interface ThreadView {
  topic: string;
  /** Undefined for a thread that only a sibling has. */
  file: ThreadFile | undefined;
  /** With the unmerged entries. Asking for `thread` may read the file; asking for `outline` seldom does. */
  content: { thread: Thread; outline: Outline };
  /** The branch of each entry that is not in the file. */
  unmerged: ReadonlyMap<string, string>;
}

const NONE: ReadonlyMap<string, string> = new Map();

export function viewAll(session: Session, home: Home): { views: ThreadView[]; damaged: DamagedFile[] } {
  const { files, damaged } = surveyFolder(home.folder, home.cache);
  const siblings = siblingEvents(session, home);
  const byTopic = Map.groupBy(files, (file) => file.topic);
  const topics = new Set([...byTopic.keys(), ...siblings.keys()]);
  const views = Array.from(topics, (topic) => viewOf(topic, byTopic.get(topic), siblings.get(topic)));
  return { views: session.fact({ look: () => views, recall: (_, at) => viewsAt(session, views, at) }), damaged };
}

/** The thread, if there is one, and the path of the file that holds it or would. */
export function viewTopic(
  session: Session,
  home: Home,
  typed: string,
  options?: ReadOptions,
): { path: string; view: ThreadView | undefined } {
  const path = `${home.folder}/${locateTopic(home.folder, typed)}`;
  const candidates = new Set([path, `${home.folder}/${fileNameOf(typed)}`]);
  const files = Array.from(candidates, (candidate) => readThreadFile(candidate, options))
    .filter((file): file is ThreadFile => file?.isThread === true);
  const topic = files[0]?.topic ?? typed;
  const siblings = siblingEvents(session, home).get(topic);
  const exists = files.length > 0 || siblings !== undefined;
  return { path, view: exists ? viewOf(topic, files, siblings) : undefined };
}

export function unknownTopic(session: Session, home: Home, topic: string): CockpitError {
  const topics = viewAll(session, home).views.map((view) => view.topic);
  const hint = `${didYouMean(topic, topics)}\`cockpit threads\` lists the topics, and \`say\` starts a new one`;
  return new CockpitError("not_found", `Thread "${topic}" not found`, hint);
}

/** The entries that other worktrees have and this one has not merged, by topic. */
function siblingEvents(session: Session, home: Home): Map<string, ThreadEvent[]> {
  const events = home.isWithBoard ? session.unmerged(threadLog.types).filter(({ data }) => data.entry) : [];
  return Map.groupBy(events, ({ data }) => data.topic);
}

/**
 * A topic has two files if it was started here, and a merge then brought Watercooler's file for it under another name.
 * That one is continued, and the entries of both are shown.
 */
function viewOf(topic: string, files: ThreadFile[] = [], siblings: ThreadEvent[] = []): ThreadView {
  const file = files.length > 1 ? files.find(({ name }) => name !== fileNameOf(topic)) : files[0];
  // The usual case, which needs no parsing yet.
  if (file && files.length === 1 && siblings.length === 0) return { topic, file, content: file, unmerged: NONE };

  const thread = file ? { ...file.thread } : threadLog.initial();
  for (const otherFile of files.filter((each) => each !== file)) {
    for (const entry of otherFile.thread.entries) addEntry(thread, entry);
  }
  const stored = new Set(thread.entries.map(({ id }) => id));
  const absent = siblings.filter(({ data }) => !stored.has(data.entry_id));
  applyEvents(threadLog, thread, absent);
  const unmerged = new Map(absent.map(({ data, branch = "" }) => [data.entry_id, branch]));
  return { topic, file, content: { thread, outline: outlineOf(thread) }, unmerged };
}

/** The threads just after an event. An entry that has no event, as one from another tool, goes by its own time. */
function viewsAt(session: Session, views: ThreadView[], at: LedgerEvent): ThreadView[] {
  const events = new Map(session.workspace.ledger.events(threadLog.types).map((event) => [event.data.entry_id, event]));
  const wasWritten = writtenBy(session.workspace.ledger, at);
  const existed = ({ id, clock }: Entry): boolean => {
    const event = events.get(id);
    return event ? wasWritten(event) : clock <= Date.parse(at.time);
  };
  return views.flatMap((view) => {
    const { title, opening, entries: all } = view.content.thread;
    const entries = all.filter(existed);
    if (entries.length === all.length) return [view];
    const thread = { ...threadLog.initial(), title, opening };
    for (const entry of entries) addEntry(thread, entry);
    return entries.length > 0 ? [{ ...view, content: { thread, outline: outlineOf(thread) } }] : [];
  });
}
