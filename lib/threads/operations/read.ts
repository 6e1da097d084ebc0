import { fitItems } from "../../base/fit.ts";
import { REPLY_BYTES } from "../../base/limits.ts";
import { byteLength, clip, plural } from "../../base/text.ts";
import { defineOperation } from "../../core/operation.ts";
import { offsetOf, roomForItems } from "../../core/paging.ts";
import type { Session } from "../../core/session.ts";
import { pullIfOld } from "../../sharing/sync/background.ts";
import { lastProblem } from "../../sharing/sync/target.ts";
import { isTurnOf } from "../ball.ts";
import { isClosed } from "../format/thread.ts";
import { renderEntry, showEntry, type ShownEntry } from "../shown_entry.ts";
import { speakerOf } from "../speaker.ts";
import { openHome } from "../storage/open_home.ts";
import { threadsTarget } from "../sync/threads_target.ts";
import { checkTopic } from "../topic.ts";
import { unpushedIds } from "../unpushed.ts";
import { ReadMarks } from "../unread.ts";
import { unknownTopic, viewTopic } from "../view.ts";
import { CALLER, topic } from "./arguments.ts";
import * as field from "../../core/fields.ts";

export const readThread = defineOperation({
  name: "read",
  summary: "Read a thread, newest entries first, and mark them read",
  effect: "read",
  input: {
    topic,
    unread: field.flag("Only unread entries, oldest first"),
    from_entry: field.optional(field.integer("Oldest first, from this index")),
    limit: field.optional(field.integer("Most entries; lifts the size cap", 1)),
    cursor: field.optional(field.id("From a cut reply")),
    ...CALLER,
  },
  cli: { positional: ["topic"], example: "cockpit read feature-login --unread" },
  mcp: { tool: "cockpit_read_thread", set: "threads", explain: [], description: "Read a thread, newest first" },
  async run({ unread, from_entry, limit, cursor, agent_func, code_path, ...input }, session) {
    const topic = checkTopic(input.topic);
    const home = await openHome(session.workspace, code_path);
    if (home.remote) await pullIfOld(session, threadsTarget(session.workspace, home.remote));
    const { view } = viewTopic(session, home, topic);
    if (!view) throw unknownTopic(session, home, topic);
    const { thread, outline } = view.content;
    const reader = await speakerOf(session, agent_func);
    const marks = new ReadMarks(session.workspace, reader);
    const pending = new Set(unpushedIds(session, home, view.file));

    const forward = unread === true || from_entry !== undefined;
    const start = startIndex(forward, from_entry, cursor);
    const wanted = thread.entries
      .map((entry, index) => ({
        ...showEntry(view, index),
        unread: marks.isUnread(entry),
        pending: pending.has(entry.id) || undefined,
      }))
      .filter(({ index }) => forward ? index >= start : index <= start)
      .filter((entry) => entry.unread || !unread);
    if (!forward) wanted.reverse();

    const budget = budgetBytes(session, limit);
    const isFirstPage = forward ? start === 0 : cursor === undefined;
    const opening = isFirstPage && !unread ? clip(thread.opening, Math.floor(budget / 4)) : "";
    const entries = fitting(wanted.slice(0, limit), budget - byteLength(opening));
    marks.markRead(entries.map(({ index }) => thread.entries[index]!));
    const next = wanted[entries.length];
    return {
      topic: view.topic,
      status: thread.status,
      closed: isClosed(thread.status),
      ball: thread.ball,
      my_turn: isTurnOf(reader.identity, outline, reader.registry.canonical),
      opening,
      entry_count: thread.entries.length,
      /** Always oldest first; `newest_first` says from which end they were chosen. */
      entries: forward ? entries : entries.reverse(),
      newest_first: !forward,
      remaining: wanted.length - entries.length,
      ...next && { truncated: true, cursor: String(next.index) },
      sync_problem: home.remote && lastProblem(home.remote),
    };
  },
  render(page) {
    const { topic, status, ball, entries, remaining, newest_first } = page;
    const turn = page.my_turn ? " (your turn)" : "";
    const order = newest_first ? "newest first" : "oldest first";
    const shown = `${entries.length} of ${plural(page.entry_count, "entry", "entries")}, ${order}`;
    const leftOut = `${remaining} ${newest_first ? "older" : "newer"} left out`;
    return [
      `# ${topic}\nStatus: ${status} | Ball: ${clip(ball, 100)}${turn} | ${shown}`,
      page.sync_problem && `This copy may be behind. The last sync failed: ${page.sync_problem}`,
      page.opening,
      ...(newest_first ? entries.toReversed() : entries).map(renderEntry),
      remaining > 0 && `${leftOut}. Repeat the call with cursor ${page.cursor}.`,
    ].filter(Boolean).join("\n\n");
  },
});

/** The index of the first entry to show, going forward or back. */
function startIndex(forward: boolean, fromEntry: number | undefined, cursor: string | undefined): number {
  if (cursor !== undefined) return offsetOf(cursor);
  return forward ? fromEntry ?? 0 : Infinity;
}

/** Text is cut to fit an agent's context, at a terminal too. JSON, for scripts and the page, is whole. */
function budgetBytes(session: Session, limit: number | undefined): number {
  const { frontEnd, caller } = session;
  const atTerminal = frontEnd.ownProcess && !caller.json && limit === undefined;
  return roomForItems(session, atTerminal ? REPLY_BYTES : Infinity);
}

/** As many whole entries as fit, or the start of the first if not even that does. */
function fitting(entries: ShownEntry[], bytes: number): ShownEntry[] {
  // Measured as JSON, the larger of the two forms that a reply can take.
  const size = (entry: ShownEntry): number => byteLength(JSON.stringify(entry));
  const shown = fitItems(entries, bytes, JSON.stringify);
  if (shown.length !== 1 || size(shown[0]!) <= bytes) return shown;
  const cut = { ...entries[0]!, cut: true };
  // JSON's escapes make the size hard to foresee, so the body is cut by a tenth at a time.
  for (let room = bytes; size(cut) > bytes && room > 100; room = Math.floor(room * 0.9)) {
    cut.body = clip(cut.body, room);
  }
  return [cut];
}
