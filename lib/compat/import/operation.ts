import { shortList } from "../../base/fit.ts";
import { plural } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Imported } from "./import_path.ts";

const LINES_SHOWN_MAX = 10;

export const importRecords = defineOperation({
  name: "import",
  summary: "Bring in another tracker's tasks, an Agent Cockpit log or Watercooler threads; the source is only read",
  effect: "setup",
  input: { path: field.line("The other tool's file or folder, or a repository that holds it") },
  cli: { positional: ["path"], example: "cockpit import .beads/issues.jsonl" },
  grants: ({ path }) => ({ read: [path] }),
  async run({ path }, session): Promise<Imported> {
    return (await import("./import_path.ts")).importPath(path, session);
  },
  render,
  exitCode: ({ unreadable }) => unreadable.length > 0 ? 1 : 0,
});

/** The import that MCP and HTTP offer: only tasks, and only from files in the workspace. */
export const importTasksOnly = defineOperation({
  ...importRecords,
  summary: "Bring in tasks from Beads, Backlog.md, Task Master, Spec Kit or `gh issue list --json`",
  effect: "write",
  cli: undefined,
  grants: undefined,
  mcp: { tool: "cockpit_import", set: "all" },
});

function taskAdvice({ added, finished, links_in_notes, differing }: Imported): string[] {
  const lines = [];
  if (added.blockers) {
    lines.push("Blockers hold back the tasks that were deferred, in review or the like; see `cockpit blocker`.");
  }
  if (links_in_notes > 0) {
    lines.push(`${plural(links_in_notes, "link")} to a missing task or in a cycle went into the notes.`);
  }
  if (finished > 0) {
    const verb = finished === 1 ? "is" : "are";
    lines.push(`${finished} of the tasks ${verb} finished; \`cockpit task archive\` moves those out of state.md.`);
  }
  if (differing.length > 0) {
    const ids = shortList(differing, LINES_SHOWN_MAX);
    lines.push(`Left as the board has them, though their title or state differs: ${ids}`);
  }
  return lines;
}

function problemLines(unreadable: readonly string[]): string[] {
  if (unreadable.length === 0) return [];
  const lines = [`Could not read ${plural(unreadable.length, "part")}; mend them and import again:`];
  for (const problem of unreadable.slice(0, LINES_SHOWN_MAX)) lines.push(`  ${problem}`);
  const more = unreadable.length - LINES_SHOWN_MAX;
  if (more > 0) lines.push(`  … and ${more} more; --json gives all`);
  return lines;
}

/** Such as "runs 3, other events 2". */
function countsText(counts: Record<string, number>): string {
  return Object.entries(counts).map(([kind, count]) => `${kind.replaceAll("_", " ")} ${count}`).join(", ");
}

function render(imported: Imported): string {
  const sources = shortList(imported.sources, 3);
  const added = countsText(imported.added);
  const leftOut = countsText(imported.left_out);
  const lines = [added ? `Imported from ${sources}: ${added}` : `Nothing new in ${sources}`];
  if (leftOut) lines.push(`Left out: ${leftOut}`);
  lines.push(...taskAdvice(imported));
  if (imported.added.claims) {
    lines.push("See which claims still hold with `cockpit claims`; `cockpit rerun` renews the stale ones.");
  }
  return [...lines, ...problemLines(imported.unreadable)].join("\n");
}
