import { plural } from "../base/text.ts";
import type { Brief, Feature } from "../core/feature.ts";
import type { Session } from "../core/session.ts";
import { pathVariable, type Variable } from "../core/variables.ts";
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
import { threadLog } from "./thread_log.ts";
import { myTurns } from "./turns.ts";

export const threads = {
  operations: [listThreads, readThread, say, ack, handoff, setStatus, reindex, signer, nextTurn],
  grants(workspace) {
    const named = (name: Variable) => [pathVariable(name, workspace) ?? []].flat();
    return { write: named("COCKPIT_THREADS_DIR"), read: named("COCKPIT_AGENT_REGISTRY") };
  },
  kinds: [{ ...threadLog, show: showRecord, search: searchRecords }],
  brief,
  resources: threadResources,
  health: async (session) => (await import("./health.ts")).checkThreads(session),
} as const satisfies Feature;

async function brief(session: Session) {
  const { turns, damaged, syncProblem } = await myTurns(session);
  const sections: Brief["sections"] = [];
  if (damaged.length > 0) {
    const items = damaged.map(({ error }) => `${error.message}. ${error.hint}`);
    sections.push({ urgency: 0, title: "Threads that cannot be read:", items });
  }
  if (turns[0]) {
    const items = turns.map(({ topic, last_entry, unread }) =>
      `${topic}${last_entry ? `: ${last_entry.title}, from ${last_entry.agent}` : ""}` +
      (unread > 0 ? ` (${plural(unread, "unread entry", "unread entries")})` : "")
    );
    const { topic } = turns[0];
    const next = { cli: `cockpit read ${shellWord(topic)}`, mcp: `cockpit_read_thread ${JSON.stringify({ topic })}` };
    sections.push({ urgency: 40, title: "Your turn:", items, next });
  }
  if (syncProblem) sections.push({ urgency: 45, title: "Threads are not syncing:", items: [syncProblem] });
  return { facts: { my_turn: turns }, sections };
}
