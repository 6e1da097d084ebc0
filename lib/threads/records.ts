// Thread entries as other parts of cockpit reach them: by id, as resources, and through search.

import { abbreviates, matchId } from "../base/ids.ts";
import type { RecordGroup, SearchRecord, Shown } from "../core/lookup.ts";
import type { Resource } from "../core/resource.ts";
import type { Session } from "../core/session.ts";
import { appendEntry, startThread } from "./format/append.ts";
import type { Thread } from "./format/thread.ts";
import { renderEntry, showEntry, type ShownEntry } from "./shown_entry.ts";
import { openHome } from "./storage/open_home.ts";
import { idsOf } from "./storage/outline.ts";
import { type ThreadView, viewAll } from "./view.ts";

async function allViews(session: Session): Promise<ThreadView[]> {
  return viewAll(session, await openHome(session.workspace)).views;
}

export type LocatedEntry = ShownEntry & { topic: string };

/** The entry that an id or a unique prefix names. */
export async function findEntry(session: Session, typed: string): Promise<LocatedEntry | undefined> {
  const candidates = (await allViews(session)).flatMap((view) => {
    const ids = idsOf(view.content.outline).filter((id) => abbreviates(typed, id));
    return ids.map((id) => ({ id, view }));
  });
  const match = matchId(candidates, typed);
  if (!match) return undefined;
  const { id, view } = match;
  const index = view.content.thread.entries.findIndex((entry) => entry.id === id);
  // The outline may come from the cache, and the file may have changed since.
  return index === -1 ? undefined : { ...showEntry(view, index), topic: view.topic };
}

const ID_OF_OTHER_KIND = /^(?!entry-)[a-z]+-/;

export async function showRecord(typed: string, session: Session): Promise<Shown | undefined> {
  // Checked first, to spare reading every thread.
  if (ID_OF_OTHER_KIND.test(typed)) return undefined;
  const entry = await findEntry(session, typed);
  if (!entry) return undefined;
  return { kind: "entry", id: entry.entry_id, text: `In ${entry.topic}:\n${renderEntry(entry)}`, record: entry };
}

/** Each thread as Markdown, with the entries of sibling worktrees after its own. */
export async function threadResources(session: Session): Promise<Resource[]> {
  return (await allViews(session)).map(({ topic, file, content, unmerged }) => ({
    uri: `cockpit://threads/${encodeURIComponent(topic)}`,
    name: topic,
    description: `Thread, ${content.outline.status}, ball: ${content.outline.ball}`,
    read() {
      const { status, ball, entries } = content.thread;
      const own = file?.text ?? startThread({ topic, status, ball, created: entries[0]!.time });
      return entries.filter(({ id }) => unmerged.has(id)).reduce(appendEntry, own);
    },
  }));
}

/** Search prepares each record object once, so an unchanged thread must give the same objects. */
const madeRecords = new WeakMap<Thread, SearchRecord[]>();

export async function searchRecords(session: Session): Promise<RecordGroup[]> {
  const { views, damaged } = viewAll(session, await openHome(session.workspace));
  return [
    ...views.map(({ topic, file, content }) => ({
      key: `thread ${file?.name ?? topic}`,
      // A thread with a sibling's entries is more than its file, so the file's stamp does not cover it.
      version: content === file ? file.stamp : undefined,
      load: () => madeRecords.getOrInsertComputed(content.thread, (thread) => recordsOf(topic, thread)),
    })),
    // A group that fails to load is listed in the reply as not searched.
    ...damaged.map(({ name, error }) => ({
      key: `thread ${name}`,
      version: undefined,
      load: () => Promise.reject(error),
    })),
  ];
}

function recordsOf(topic: string, thread: Thread): SearchRecord[] {
  const { status, opening, updated, entries } = thread;
  return [
    { kind: "thread", id: topic, title: topic, body: opening, status, time: updated, topic },
    ...entries.map(({ id, title, body, links, agent, time }) => (
      { kind: "entry", id, title, body: [body, ...links].join("\n"), author: agent, status, time, topic }
    )),
  ];
}
