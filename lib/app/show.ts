import { CockpitError } from "../base/errors.ts";
import { logEntry, logLine } from "../core/log_entry.ts";
import { findRecords, type Shown } from "../core/lookup.ts";
import { defineOperation } from "../core/operation.ts";
import { withRefusalText } from "../core/refusal_texts.ts";
import { findEvent } from "../core/replay.ts";
import type { Session } from "../core/session.ts";
import { wholeJournal } from "../sharing/journal.ts";
import * as field from "../core/fields.ts";

/** Agents pass ids to each other in threads, so say when one belongs to another branch. */
function notFound(id: string, { workspace, app }: Session): CockpitError {
  const staysWithTree = app.kinds.some(({ scope, idPrefix }) => scope === "tree" && id.startsWith(`${idPrefix}-`));
  const entries = staysWithTree ? wholeJournal(workspace) : [];
  const branch = entries.find(({ line }) => line.includes(`"id":"${id}`))?.branch;
  const hint = branch
    ? `It was recorded on ${branch}. Runs and claims stay with their tree, so merge that first`
    : "Find it with `cockpit search`";
  return new CockpitError("not_found", `No record has the id "${id}"`, hint);
}

/** Only with its prefix: looking for any short id among the events would read the whole history. */
function showEvent(id: string, session: Session): Shown[] {
  const found = id.startsWith("ev-") ? findEvent(session, id) : undefined;
  if (!found) return [];
  const event = withRefusalText(found, session);
  const text = `${logLine(logEntry(event, session))}\n${JSON.stringify(event.data, null, 2)}`;
  return [{ kind: "event", id: event.id, text, record: event }];
}

export const show = defineOperation({
  name: "show",
  summary: "Show any record whole, by its id or the start of it",
  effect: "read",
  input: { id: field.id("Task, ADR, run, claim, decision, entry or event") },
  cli: { positional: ["id"], example: "cockpit show task-7k2m" },
  mcp: { tool: "cockpit_show", set: "always", long: true },
  async run({ id }, session) {
    const found = [...await findRecords(session, id), ...showEvent(id, session)];
    if (found.length === 1) return found[0]!;
    if (found.length === 0) throw notFound(id, session);
    const message = `"${id}" starts several ids: ${found.map(({ id }) => id).join(", ")}`;
    throw new CockpitError("refused", message, "Type more of the id");
  },
  render: ({ text }) => text,
});
