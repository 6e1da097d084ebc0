import { plural } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Imported } from "./import_path.ts";

const LINES_SHOWN_MAX = 10;

export const importRecords = defineOperation({
  name: "import",
  summary: "Bring in an Agent Cockpit log or Watercooler threads; the source is only read",
  effect: "setup",
  input: { path: field.line("An events.jsonl, a threads folder or file, or a repository that holds them") },
  cli: { positional: ["path"], example: "cockpit import .cockpit/events.jsonl" },
  grants: ({ path }) => ({ read: [path] }),
  async run({ path }, session): Promise<Imported> {
    return (await import("./import_path.ts")).importPath(path, session);
  },
  render,
  exitCode: ({ unreadable }) => unreadable.length > 0 ? 1 : 0,
});

function render({ sources, added, left_out, unreadable }: Imported): string {
  const listed = (counts: Record<string, number>) =>
    Object.entries(counts).map(([kind, count]) => `${kind.replaceAll("_", " ")} ${count}`).join(", ");
  const more = unreadable.length - LINES_SHOWN_MAX;
  return [
    listed(added)
      ? `Imported from ${sources.join(" and ")}: ${listed(added)}`
      : `Nothing new in ${sources.join(" or ")}`,
    ...listed(left_out) ? [`Left out: ${listed(left_out)}`] : [],
    ...added.claims
      ? ["See which claims still hold with `cockpit claims`; `cockpit rerun` renews the stale ones."]
      : [],
    ...unreadable.length > 0
      ? [`Could not read ${plural(unreadable.length, "part")}; mend them and import again:`]
      : [],
    ...unreadable.slice(0, LINES_SHOWN_MAX).map((problem) => `  ${problem}`),
    ...more > 0 ? [`  … and ${more} more; --json gives all`] : [],
  ].join("\n");
}
