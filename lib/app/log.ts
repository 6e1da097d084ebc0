import { fitItems } from "../base/fit.ts";
import { timeSpan } from "../base/time.ts";
import * as field from "../core/fields.ts";
import { logEntry, logLine } from "../core/log_entry.ts";
import { defineOperation } from "../core/operation.ts";
import { roomForItems } from "../core/paging.ts";
import { withRefusalText } from "../core/refusal_texts.ts";
import { compareEvents } from "../store/ledger/event.ts";

const EVENTS_BY_DEFAULT = 50;

export const log = defineOperation({
  name: "log",
  summary: "List events and refusals, newest first",
  effect: "read",
  input: {
    actor: field.optional(field.id("Only this actor's")),
    kind: field.optional(field.id("Only this type or family, such as task, task.done or refused")),
    since: field.optional(field.id("A date or time, or an age such as 30m, 2h or 7d")),
    until: field.optional(field.id("The same, as the other end")),
    clock: field.optional(field.integer("Only events up to this logical clock")),
    limit: field.optional(field.integer(`Most events (${EVENTS_BY_DEFAULT})`, 1)),
    cursor: field.optional(field.id("From a cut reply")),
  },
  cli: { flags: { kind: "kind", type: "kind" }, example: "cockpit log --kind refused --since 2h" },
  mcp: { tool: "cockpit_log", set: "all" },
  run({ actor, kind, since, until, clock: upTo = Infinity, limit = EVENTS_BY_DEFAULT, cursor }, session) {
    const [from, to] = timeSpan(since, until, session.nowMs());
    const [clock = upTo + 1, id = ""] = cursor?.split(":") ?? [];
    const before = { clock: Number(clock), id };
    // Text that the line of each wanted event holds, so that the other lines need not be parsed.
    const mention = kind ? `"type":"${kind}` : actor && `"actor":${JSON.stringify(actor)}`;
    const found = session.workspace.ledger.newestFirst(before.clock, mention)
      .filter((event) => compareEvents(event, before) < 0)
      .filter(({ time }) => Date.parse(time) >= from && Date.parse(time) <= to)
      .filter((event) => !actor || event.actor.toLowerCase() === actor.toLowerCase())
      .filter(({ type }) => !kind || type === kind || type.startsWith(`${kind}.`))
      .take(limit + 1)
      .toArray();
    const entries = found.slice(0, limit).map((event) => logEntry(withRefusalText(event, session), session));
    const events = fitItems(entries, roomForItems(session), logLine);
    const last = events.at(-1)!;
    return { events, ...found.length > events.length && { truncated: true, cursor: `${last.clock}:${last.id}` } };
  },
  render: ({ events }) => events.map(logLine).join("\n") || "No events.",
});
