import { adrLog, loadAdrs } from "../board/adrs.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import type { Entry } from "../threads/format/thread.ts";
import { topic } from "../threads/operations/arguments.ts";
import { openHome } from "../threads/storage/open_home.ts";
import { checkTopic } from "../threads/topic.ts";
import { viewTopic } from "../threads/view.ts";

export interface PromotedEntry {
  entry_id: string;
  /** The ADR's id, and its label, such as ADR-002. */
  id: string;
  label: string;
}

export function isDecision({ type }: Pick<Entry, "type">): boolean {
  return type.toLowerCase() === "decision";
}

/** The text that an entry's ADR has as its decision. */
export function decisionIn({ title, body }: Pick<Entry, "title" | "body">): string {
  return body.trim() ? body : title;
}

/** The ADRs that were made from these entries and still exist. An entry that was edited since has none. */
export async function adrsMadeFrom(
  session: Session,
  entries: readonly Pick<Entry, "id" | "title" | "body">[],
): Promise<PromotedEntry[]> {
  if (entries.length === 0) return [];
  const adrs = await loadAdrs(session);
  // Compare with the text in the ledger, so that an ADR stays linked when someone rewords it by hand.
  const recorded = session.fold(adrLog);
  return entries.flatMap((entry) => {
    const adr = adrs.find(({ id }) => {
      const original = recorded.get(id);
      return original?.decision === decisionIn(entry) && original.context.includes(entry.id);
    });
    return adr ? [{ entry_id: entry.id, id: adr.id, label: adr.label }] : [];
  });
}

export const promotedEntries = defineOperation({
  name: "adr promoted",
  summary: "List the entries of a thread that have become ADRs",
  effect: "read",
  input: { topic },
  async run({ topic }, session) {
    const { view } = viewTopic(session, await openHome(session.workspace), checkTopic(topic));
    const decisions = view?.content.thread.entries.filter(isDecision) ?? [];
    return { adrs: await adrsMadeFrom(session, decisions) };
  },
  render: ({ adrs }) => adrs.map(({ entry_id, label }) => `${entry_id} is ${label}`).join("\n") || "None.",
});
