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
  return {
    topic,
    title,
    status,
    closed: isClosed(status),
    ball,
    my_turn: isTurnOf(reader.identity, content.outline, reader.registry.canonical),
    unread: ids.reduce((count, [agent, own]) => count + own.filter((id) => marks.isUnread({ id, agent })).length, 0),
    entry_count: ids.reduce((count, [, own]) => count + own.length, 0),
    unmerged: unmerged.size,
    updated,
    last_entry,
  };
}

export const SECTIONS = ["Your Turn", "NEW Entries for You", "Waiting on Others", "Closed"] as const;

export function sectionOf({ closed, my_turn, unread }: ThreadSummary): number {
  return closed ? 3 : my_turn ? 0 : unread > 0 ? 1 : 2;
}

/** What needs the reader first, and then the most recent. */
export function byUrgency(a: ThreadSummary, b: ThreadSummary): number {
  return sectionOf(a) - sectionOf(b) || Number(b.updated > a.updated) - Number(b.updated < a.updated);
}
