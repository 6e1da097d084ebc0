import { CockpitError } from "../base/errors.ts";
import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import { journalPaths, readJournal } from "../core/worktrees/journal.ts";

/** Agents pass ids to each other in threads, so say when one belongs to another branch. */
function notFound(id: string, { workspace }: Session): CockpitError {
  const entries = /^(run|claim)-/.test(id)
    ? Object.values(journalPaths(workspace)).flatMap((path) => readJournal(path).entries)
    : [];
  const branch = entries.find(({ line }) => line.includes(`"id":"${id}`))?.branch;
  const hint = branch
    ? `It was recorded on ${branch}. Runs and claims stay with their tree, so merge that first`
    : "Find it with `cockpit search`";
  return new CockpitError("not_found", `No record has the id "${id}"`, hint);
}

export const show = defineOperation({
  name: "show",
  summary: "Show any record whole, by its id or the start of it",
  effect: "read",
  input: { id: field.id("Task, ADR, run, claim, decision, entry or event") },
  cli: { positional: ["id"], example: "cockpit show task-7k2m" },
  mcp: { tool: "cockpit_show", set: "always", long: true },
  async run({ id }, session) {
    const found = [];
    for (const feature of session.features) {
      const shown = await feature.show?.(id, session);
      if (shown?.id === id) return shown;
      if (shown) found.push(shown);
    }
    if (found.length === 1) return found[0]!;
    if (found.length === 0) throw notFound(id, session);
    const message = `"${id}" starts several ids: ${found.map(({ id }) => id).join(", ")}`;
    throw new CockpitError("refused", message, "Type more of the id");
  },
  render: ({ text }) => text,
});
