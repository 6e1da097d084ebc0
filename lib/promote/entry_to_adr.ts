import { CockpitError } from "../base/errors.ts";
import { NAME_CHARS_MAX, TITLE_CHARS_MAX } from "../base/limits.ts";
import { addAdr } from "../board/operations/adrs.ts";
import * as field from "../core/fields.ts";
import { parseInput } from "../core/input.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import { findEntry, type LocatedEntry } from "../threads/records.ts";
import { withPromoteLock } from "./lock.ts";
import { adrsMadeFrom, decisionIn, isDecision } from "./promoted_entries.ts";

const { consequence, supersedes, evidence } = addAdr.input;

export const entryToAdr = defineOperation({
  name: "adr promote",
  summary: "Make an ADR of a thread's Decision entry",
  effect: "write",
  input: { entry: field.id("The entry's id"), consequence, supersedes, evidence },
  cli: { positional: ["entry"], example: "cockpit adr promote entry-7k2m" },
  mcp: { tool: "cockpit_promote_entry", set: "all" },
  async run({ entry: typed, ...given }, session) {
    const entry = await requireDecisionEntry(session, typed);
    const { entry_id, topic, title, agent, links } = entry;
    const seeAlso = links.length > 0 ? ` See ${links.join(", ")}.` : "";
    const adr = {
      ...given,
      title: (title || topic).slice(0, TITLE_CHARS_MAX),
      context: `Decided in ${entry_id}, in the thread ${topic}.${seeAlso}`,
      decision: decisionIn(entry),
      proposer: agent.slice(0, NAME_CHARS_MAX) || undefined,
    };
    return withPromoteLock(session, async () => {
      const [earlier] = await adrsMadeFrom(session, [{ id: entry_id, ...entry }]);
      if (earlier) {
        const hint = `See \`cockpit show ${earlier.id}\``;
        throw new CockpitError("conflict", `${entry_id} is already ${earlier.label}`, hint);
      }
      // An entry may be longer than an ADR allows, so it gets the same checks as a typed ADR.
      return addAdr.run(parseInput(addAdr.input, adr) as typeof adr, session);
    });
  },
  render: addAdr.render,
});

async function requireDecisionEntry(session: Session, typed: string): Promise<LocatedEntry> {
  const entry = await findEntry(session, typed);
  if (!entry) throw new CockpitError("not_found", `No entry has the id "${typed}"`, "`cockpit read` shows the ids");
  if (isDecision(entry)) return entry;
  const hint = "Write the decision with `say --type Decision`, or use `cockpit adr add`";
  throw new CockpitError("refused", `${entry.entry_id} is of type "${entry.type}", not a Decision`, hint);
}
