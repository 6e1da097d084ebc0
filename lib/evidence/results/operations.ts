import { CLAIM_CHARS_MAX, KEY_CHARS_MAX, PATTERN_CHARS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { openEvidence } from "../evidence.ts";
import { claim, stateClaim } from "../operations/claim.ts";
import { FORMATS, printTable } from "./print.ts";

const selectionFields = {
  script: field.optional(field.line("Whose runs; that of the latest sweep if left out")),
  path: field.optional(field.line("A glob for the outputs that hold the values")),
  key: field.optional(field.list(field.text("A value, named as for a claim", KEY_CHARS_MAX))),
  match: field.optional(field.text("A pattern whose first group is the value", PATTERN_CHARS_MAX)),
  where: field.optional(field.list(field.line("Only rows with, say, lr=0.1, model!=svm or acc>0.9"))),
};

export const compare = defineOperation({
  name: "compare",
  summary: "Tabulate runs: the settings that differ, their values, and whether each still holds",
  effect: "read",
  input: {
    ...selectionFields,
    group_by: field.optional(
      field.list(field.line("Give the count, mean and deviation for each value of this setting")),
    ),
    sort: field.optional(field.line("A setting or a value")),
    desc: field.flag("Highest first"),
    all: field.flag("Include the runs that another with the same settings has replaced"),
    wide: field.flag("Show many more of the values that it finds"),
    format: field.optional(field.choice("How to print it", FORMATS)),
  },
  pages: ["rows", "groups"],
  cli: { positional: ["script"], example: "cockpit compare --key acc --group-by lr --format latex" },
  mcp: { tool: "cockpit_compare", set: "all" },
  async run({ key = [], where = [], group_by = [], desc, format = "text", ...rest }, session) {
    const { buildTable } = await import("./table.ts");
    const request = { ...rest, keys: key, where, groupBy: group_by, descending: desc };
    return { ...await buildTable(openEvidence(session), request), format };
  },
  render: (table) => printTable(table, table.format),
  remarks: ({ format, notes }) => format === "csv" ? notes : [],
});

export const claimGroup = defineOperation({
  name: "compare claim",
  summary: "Claim the mean and deviation of one group of a comparison, citing each of its rows",
  effect: "write",
  input: {
    text: field.optional(field.text("The claim; cockpit words it if left out", CLAIM_CHARS_MAX)),
    ...selectionFields,
    id: field.optional(field.id("A name for it, or a claim to renew or replace")),
  },
  cli: { positional: ["text"], example: "cockpit compare claim --key acc --where lr=0.1 --id best" },
  async run({ key = [], where = [], ...rest }, session) {
    const { groupClaim } = await import("./claim_group.ts");
    return await stateClaim(session, await groupClaim(openEvidence(session), { ...rest, keys: key, where }));
  },
  render: (recorded) => claim.render(recorded).replace("\n", () => `: ${recorded.text}\n`),
});
