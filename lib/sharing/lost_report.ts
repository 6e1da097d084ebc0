// How the overview and `doctor` tell of lost records.

import { noneIfUnavailable } from "../base/errors.ts";
import { LIST_ITEMS_MAX } from "../base/limits.ts";
import { plural } from "../base/text.ts";
import type { Brief } from "../core/brief.ts";
import type { HealthCheck } from "../core/health.ts";
import { type LogEntry, logEntry } from "../core/log_entry.ts";
import type { LiveFact, Session } from "../core/session.ts";
import { ELSEWHERE_ADVICE, lostRecords, RECOVERY_ADVICE } from "./lost.ts";
import { isShallow, removedOutOfReach, SHALLOW_NOTE } from "./removed.ts";

/** The lost records, oldest first, and how many of them are other branches'. */
async function lostEntries(
  session: Session,
  extent: "branch" | "clone",
): Promise<{ entries: LogEntry[]; elsewhere: number }> {
  const { events, elsewhere } = await lostRecords(session, extent);
  const entries = [...await removedOutOfReach(session), ...events.map((event) => logEntry(event, session))];
  return { entries, elsewhere: elsewhere.size };
}

const LOST_HERE: LiveFact<Promise<LogEntry[]>> = {
  look: (session) => lostEntries(session, "branch").then(({ entries }) => entries, noneIfUnavailable),
  recall: () => Promise.resolve([]),
};

export function lostLine({ type, summary, id }: LogEntry): string {
  return `${type} ${summary || id}`;
}

export async function lostBrief(session: Session): Promise<Brief<{ lost: LogEntry[] }>> {
  const events = await session.fact(LOST_HERE);
  const lost = events.slice(-LIST_ITEMS_MAX);
  const section = {
    urgency: 5,
    title: `${plural(events.length, "lost record")} (${RECOVERY_ADVICE}):`,
    items: lost.map(lostLine),
    total: events.length,
    next: { cli: "cockpit recover --dry-run", mcp: "cockpit recover --dry-run, in a shell" },
  };
  return { facts: { lost }, sections: [section] };
}

export async function journalHealth(session: Session): Promise<HealthCheck[]> {
  const { entries: events, elsewhere } = await lostEntries(session, "clone");
  if (events.length === 0) {
    const detail = "every record is held by a worktree, branch or stash";
    const fix = isShallow(session) ? SHALLOW_NOTE : undefined;
    return session.workspace.git ? [{ name: "journal", ok: true, detail, fix }] : [];
  }
  const named = events.slice(-10).map(lostLine);
  const detail = `no worktree, branch or stash holds ${plural(events.length, "record")}: ${named.join("; ")}`;
  const fixes: string[] = [];
  if (events.length > elsewhere) fixes.push(`This branch lost ${events.length - elsewhere}: ${RECOVERY_ADVICE}.`);
  if (elsewhere > 0) fixes.push(`Other branches lost ${elsewhere}. ${ELSEWHERE_ADVICE}`);
  return [{ name: "journal", ok: false, detail, fix: fixes.join(" ") }];
}
