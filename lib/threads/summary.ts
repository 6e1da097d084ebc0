import { isTurnOf } from "./ball.ts";
import { isClosed } from "./format/thread.ts";
import type { Speaker } from "./speaker.ts";
import type { Outline } from "./storage/outline.ts";
import type { ReadMarks } from "./unread.ts";
import type { ThreadView } from "./view.ts";

/** A thread as one reader sees it in a list. */
export interface ThreadSummary {
  topic: string;
  title: string;
  status: string;
  closed: boolean;
  ball: string;
  my_turn: boolean;
  unread: number;
  entry_count: number;
  /** How many of its entries only a sibling worktree holds. */
  unmerged: number;
  updated: string;
  last_entry: Outline["last_entry"];
}

export function summarize({ topic, content, unmerged }: ThreadView, reader: Speaker, marks: ReadMarks): ThreadSummary {
  const { title = topic, status, ball, ids, updated, last_entry } = content.outline;
  let entryCount = 0;
  let unread = 0;
  for (const [agent, ownIds] of ids) {
    entryCount += ownIds.length;
    unread += ownIds.filter((id) => marks.isUnread({ id, agent })).length;
  }
  return {
    topic,
    title,
    status,
    closed: isClosed(status),
    ball,
    my_turn: isTurnOf(reader.identity, content.outline, reader.registry.canonical),
    unread,
    entry_count: entryCount,
    unmerged: unmerged.size,
    updated,
    last_entry,
  };
}

/** The headings of the list of threads, most urgent first. */
const SECTIONS = ["Your Turn", "NEW Entries for You", "Waiting on Others", "Closed"] as const;

export function sectionOf({ closed, my_turn, unread }: ThreadSummary): typeof SECTIONS[number] {
  if (closed) return "Closed";
  if (my_turn) return "Your Turn";
  return unread > 0 ? "NEW Entries for You" : "Waiting on Others";
}

/** What needs the reader first, and then the most recent. */
export function byUrgency(a: ThreadSummary, b: ThreadSummary): number {
  return SECTIONS.indexOf(sectionOf(a)) - SECTIONS.indexOf(sectionOf(b)) || latestFirst(a, b);
}

export function latestFirst(a: { updated: string }, b: { updated: string }): number {
  if (a.updated === b.updated) return 0;
  return a.updated > b.updated ? -1 : 1;
}
