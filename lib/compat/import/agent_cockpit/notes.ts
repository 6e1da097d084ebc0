import { clip, oneLine } from "../../../base/text.ts";
import { appendEntry, startThread } from "../../../threads/format/append.ts";
import { entryTime } from "../../../threads/format/thread.ts";
import { ANYONE } from "../../../threads/identity.ts";
import type { EntryOf } from "./events.ts";

export const NOTES_TOPIC = "agent-cockpit-notes";

/** The free cards of the canvas as one closed thread, where search finds them. */
export function notesThread(cards: EntryOf<"node_created">[]): string {
  const created = entryTime(new Date(cards[0]!.ts));
  const start = startThread({ topic: NOTES_TOPIC, status: "CLOSED", ball: ANYONE, created });
  return cards.reduce((thread, { key, ts, agent, node: { title, body, ref } }) =>
    appendEntry(thread, {
      id: key.toUpperCase().padStart(26, "0"),
      clock: Date.parse(ts),
      time: entryTime(new Date(ts)),
      agent: oneLine(agent),
      role: "scribe",
      type: "Note",
      links: [],
      title: clip(oneLine(title), 200),
      body: [body, ref && `See ${ref}`].filter(Boolean).join("\n\n"),
    }), start);
}
