import { plural } from "../base/text.ts";
import type { BriefSection, Feature } from "../core/feature.ts";
import type { Session } from "../core/session.ts";
import { pathVariable } from "../core/variables.ts";
import { shellWord } from "../platform/shell.ts";
import { ack } from "./operations/ack.ts";
import { handoff } from "./operations/handoff.ts";
import { listThreads } from "./operations/list.ts";
import { nextTurn } from "./operations/next_turn.ts";
import { readThread } from "./operations/read.ts";
import { reindex } from "./operations/reindex.ts";
import { say } from "./operations/say.ts";
import { setStatus } from "./operations/set_status.ts";
import { signer } from "./operations/signer.ts";
import { searchRecords, showRecord, threadResources } from "./records.ts";
import type { ThreadSummary } from "./summary.ts";
import { threadLog } from "./thread_log.ts";
import { myTurns } from "./turns.ts";

export const threads = {
  operations: [listThreads, readThread, say, ack, handoff, setStatus, reindex, signer, nextTurn],
  grants(workspace) {
    const folder = pathVariable("COCKPIT_THREADS_DIR", workspace);
    const registry = pathVariable("COCKPIT_AGENT_REGISTRY", workspace);
    return { write: folder === undefined ? [] : [folder], read: registry === undefined ? [] : [registry] };
  },
  kinds: [{ ...threadLog, show: showRecord, search: searchRecords }],
  brief,
  resources: threadResources,
  health: async (session) => (await import("./health.ts")).checkThreads(session),
} as const satisfies Feature;

async function brief(session: Session): Promise<{ facts: { my_turn: ThreadSummary[] }; sections: BriefSection[] }> {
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
