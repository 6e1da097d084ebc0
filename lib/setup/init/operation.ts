import { defineOperation } from "../../core/operation.ts";
import { DESKTOP_CLIENTS, PROJECT_CLIENTS } from "./client_names.ts";
import { renderReport } from "./report.ts";
import * as field from "../../core/fields.ts";

export const init = defineOperation({
  name: "init",
  summary: "Create the board, and wire agent clients and git to it",
  effect: "setup",
  input: {
    client: field.optional(field.list(field.choice(
      "Wire only this client; by default Claude Code and those that the repository shows signs of",
      [...PROJECT_CLIENTS, ...DESKTOP_CLIENTS, "all"],
    ))),
    lang: field.optional(field.choice("The language of the new board and of the agents' rules", ["en", "zh"])),
    private: field.flag("Keep the board in the git directory, and change no file that git can see"),
    dry_run: field.flag("Say what would change, and change nothing"),
    remove: field.flag("Undo the wiring, or only that of each --client, and keep the data"),
  },
  cli: { example: "cockpit init --client claude --client codex" },
  run: async (input, session) => (await import("./initialise.ts")).initialise(input, session),
  render: renderReport,
});
