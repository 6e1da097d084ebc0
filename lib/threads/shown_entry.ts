import type { ThreadView } from "./view.ts";

/** An entry as replies give it. */
export interface ShownEntry {
  entry_id: string;
  /** Its place in the thread, from 0. */
  index: number;
  agent: string;
  timestamp: string;
  role: string;
  type: string;
  title: string;
  body: string;
  links: string[];
  /** The branch of the sibling worktree that alone holds it so far. */
  unmerged?: string;
  /** Whether it was unread before this reply. */
  unread?: boolean;
  /** Not pushed to the threads' remote yet. */
  pending?: boolean;
  /** Its body was cut to fit the reply. */
  cut?: boolean;
}

export function showEntry({ content, unmerged }: ThreadView, index: number): ShownEntry {
  const { id, agent, time, role, type, title, body, links } = content.thread.entries[index]!;
  return { entry_id: id, index, agent, timestamp: time, role, type, title, body, links, unmerged: unmerged.get(id) };
}

export function renderEntry(entry: ShownEntry): string {
  const { entry_id, index, agent, timestamp, role, type, title, body, links } = entry;
  const facts = [
    agent,
    timestamp,
    role,
    type,
    entry_id,
    entry.unread && "new",
    entry.unmerged && `unmerged, on ${entry.unmerged}`,
    entry.pending && "not pushed",
  ];
  return [
    `## [${index}] ${title}`,
    facts.filter(Boolean).join(" | "),
    ...links.length > 0 ? [`Links: ${links.join(", ")}`] : [],
    "",
    body,
    ...entry.cut ? [`(Cut. For all of it, read with from_entry ${index} and limit 1.)`] : [],
  ].join("\n");
}
