import { plural } from "../base/text.ts";
import type { Brief, BriefSection } from "../core/brief.ts";
import type { Session } from "../core/session.ts";
import { shellWord } from "../platform/shell.ts";
import type { ThreadSummary } from "./summary.ts";
import { myTurns } from "./turns.ts";

export async function threadsBrief(session: Session): Promise<Brief<{ my_turn: ThreadSummary[] }>> {
  const { turns, damaged, syncProblem } = await myTurns(session);
  const sections: BriefSection[] = [];
  if (damaged.length > 0) {
    const items = damaged.map(({ error }) => `${error.message}. ${error.hint}`);
    sections.push({ urgency: 0, title: "Threads that cannot be read:", items });
  }
  if (turns[0]) {
    const { topic } = turns[0];
    const next = { cli: `cockpit read ${shellWord(topic)}`, mcp: `cockpit_read_thread ${JSON.stringify({ topic })}` };
    sections.push({ urgency: 40, title: "Your turn:", items: turns.map(turnLine), next });
  }
  if (syncProblem) sections.push({ urgency: 45, title: "Threads are not syncing:", items: [syncProblem] });
  return { facts: { my_turn: turns }, sections };
}

function turnLine({ topic, last_entry, unread }: ThreadSummary): string {
  const latest = last_entry ? `: ${last_entry.title}, from ${last_entry.agent}` : "";
  const unreadCount = unread > 0 ? ` (${plural(unread, "unread entry", "unread entries")})` : "";
  return topic + latest + unreadCount;
}
