import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { openEvidence } from "../evidence.ts";

export const runOutput = defineOperation({
  name: "output",
  summary: "A text, table or image as a run wrote it, and whether the file has changed since",
  effect: "read",
  input: { id: field.id("The run"), path: field.text("One of its outputs, as the run's record names it") },
  async run({ id, path }, session) {
    const { readOutput } = await import("../outputs/read_output.ts");
    return await readOutput(openEvidence(session), id, path);
  },
  render: ({ run, path, since }) => `${run} wrote ${path}, which is ${since}`,
});
