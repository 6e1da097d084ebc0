import { OPERATIONS } from "../app/operations.ts";
import { importRecords } from "../compat/import/operation.ts";
import * as field from "../core/fields.ts";
import { type AnyOperation, defineOperation } from "../core/operation.ts";
import { SETUP_OPERATIONS } from "../setup/operations.ts";
import { fullHelp, helpText, shortHelp } from "./help.ts";
import { mcpCommand, serveCommand } from "./servers.ts";

export const helpCommand = defineOperation({
  name: "help",
  summary: "List the main commands, or explain one",
  effect: "setup",
  input: {
    command: field.optional(field.list(field.id("The command to explain"))),
    all: field.flag("List every command"),
  },
  cli: { positional: ["command"], example: "cockpit help task add" },
  run({ command = [], all }): { help: string } {
    if (command.length > 0) return { help: helpText(COMMANDS, command.join(" ")) };
    return { help: all ? fullHelp(COMMANDS) : shortHelp(COMMANDS) };
  },
  render: ({ help }) => help,
});

const completionsCommand = defineOperation({
  name: "completions",
  summary: "Print the script that completes commands and options in a shell",
  effect: "setup",
  input: { shell: field.choice("The shell", ["bash", "zsh", "fish"]) },
  cli: { positional: ["shell"], example: "cockpit completions fish > ~/.config/fish/completions/cockpit.fish" },
  async run({ shell }): Promise<{ script: string }> {
    const { completionScript } = await import("./completion_scripts.ts");
    return { script: completionScript(shell, COMMANDS) };
  },
  render: ({ script }) => script,
});

/** Every command, in the order of the help. */
export const COMMANDS: readonly AnyOperation[] = [
  ...OPERATIONS,
  serveCommand,
  mcpCommand,
  ...SETUP_OPERATIONS,
  importRecords,
  completionsCommand,
  helpCommand,
].filter((operation: AnyOperation) => operation.cli);
