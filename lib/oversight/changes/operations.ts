import { shortList, titledList } from "../../base/fit.ts";
import { DETAILED_CHANGES_MAX, STATEMENT_CHARS_MAX } from "../../base/limits.ts";
import { plural } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import { typedPath } from "../../core/typed_path.ts";
import { noteVerdicts } from "../../evidence/verdicts/note_verdicts.ts";
import { resolveTask } from "../resolve_task.ts";
import { survey } from "../survey.ts";
import { diffsOf } from "./contents.ts";
import { changesAt, fileReport } from "./file_report.ts";
import { versionOfChanges } from "./seen.ts";
import { changeLine, findUnreported, summarizeChange } from "./unreported.ts";

export const report = defineOperation({
  name: "report",
  summary: "Say what you changed in these files, and why",
  effect: "write",
  input: {
    files: field.list(field.line("A changed file, or a folder of them")),
    summary: field.text("What changed", STATEMENT_CHARS_MAX),
    why: field.text("Why it had to", STATEMENT_CHARS_MAX),
    next: field.optional(field.anyText("What comes next", STATEMENT_CHARS_MAX)),
    task: field.optional(field.id("The task that it was for")),
    base: field.optional(field.line("Report what `check --base` finds for this ref")),
    seen: field.optional(
      field.id("The `version` that `diff --json` gave for these files; refused if they changed since"),
    ),
  },
  cli: {
    positional: ["files"],
    example: 'cockpit report eval/judge.py --summary "Accept units after numbers" --why "Right answers were failed"',
  },
  mcp: { tool: "cockpit_report", set: "evidence", omit: ["base", "seen"], explain: [] },
  async run({ files, task, base, seen, ...account }, session) {
    const taskId = await resolveTask(session, task);
    const { id, reported, broke, left } = await fileReport(session, files, { ...account, task: taskId }, {
      base,
      seen,
    });
    if (broke.length > 0) await noteVerdicts(session);
    return { id, files: reported.map(({ path }) => path), broke, unreported: left.map(summarizeChange) };
  },
  render({ id, files, broke, unreported }) {
    const names = files.length > 0 ? `: ${shortList(files, 5)}` : "";
    const lines = [`Reported ${plural(files.length, "file")} as ${id}${names}`];
    if (broke.length > 0) lines.push(`Now stale, to rerun or retract: ${shortList(broke, 5)}`);
    if (unreported.length > 0) lines.push(...titledList("Still unreported:", unreported, changeLine));
    else lines.push("Nothing else is unreported.");
    return lines.join("\n");
  },
});

export const unreported = defineOperation({
  name: "unreported",
  summary: "List the changes that nobody has reported, with what they broke",
  effect: "read",
  input: { at: field.optional(field.id("An event: list the breaks that were known just after it")) },
  pages: ["unreported"],
  cli: { example: "cockpit unreported" },
  run: async ({ at }, session) => ({ unreported: (await survey(sessionAt(session, at))).unreported }),
  render: ({ unreported }) => unreported.map(changeLine).join("\n") || "Nothing is unreported.",
});

export const diff = defineOperation({
  name: "diff",
  summary: "Show how files differ from their last report",
  effect: "read",
  input: { path: field.optional(field.line("A file or folder; all by default")) },
  cli: { positional: ["path"], example: "cockpit diff eval/judge.py" },
  mcp: { tool: "cockpit_diff", set: "all", long: true },
  async run({ path }, session) {
    const changes = changesAt(path === undefined ? "." : typedPath(session, path), await findUnreported(session));
    const texts = await diffsOf(session, changes.slice(0, DETAILED_CHANGES_MAX));
    const diffs = texts.map((diff, index) => ({ ...summarizeChange(changes[index]!), diff }));
    return { diffs, omitted: changes.length - diffs.length, version: versionOfChanges(changes) };
  },
  render({ diffs, omitted }) {
    const parts = diffs.map((change) =>
      `${changeLine(change)}\n${change.diff ?? "(no diff: binary, large, secret or not kept)\n"}`
    );
    if (omitted > 0) parts.push(`… and ${plural(omitted, "more file")}; name one to see it`);
    return parts.join("\n").trimEnd() || "Nothing is unreported.";
  },
});
