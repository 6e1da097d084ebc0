import { type Flag, flagsOf, GLOBAL_FLAGS } from "../../lib/cli/arguments.ts";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { flagRows, usageLine } from "../../lib/cli/help.ts";
import { factsOf } from "../../lib/core/fields.ts";
import type { AnyOperation } from "../../lib/core/operation.ts";
import { code, linkTo, meaningOf, page, prose, table } from "./markdown.ts";

const CONVENTIONS = `- \`--json\` prints one JSON object on standard output and nothing else there. A failure prints
  \`{"error": {"code", "message", "hint"}}\`.
- The exit code is 0 when done, 1 when refused or when a check failed, and 2 for bad usage (never from a hook, where 2
  would block the agent). \`run\` exits as its child did. If standard output cannot be written, as on a full disk,
  the code is never 0; a pipe that its reader closed is no failure.
- An argument that holds text accepts \`-\` for standard input. An id may be cut to any unique prefix.
- An option marked \`…\` may be repeated.
- \`cockpit [PATH]\` with no command is \`serve\`, and outside a project needs the path; with \`--mcp\` it is \`mcp\`; \`--print-mcp-config\` prints a client's settings.`;

function optionRows(flags: Record<string, Flag>): string[][] {
  const meanings = Object.values(flags).map(meaningOf);
  return flagRows(flags).map(([usage], index) => [code(usage), meanings[index]!]);
}

function section(command: AnyOperation): string[] {
  const places = (command.cli?.positional ?? [])
    .map((place) => [code(place.toUpperCase()), meaningOf(factsOf(command.input[place]))]);
  return [
    `## ${command.name}`,
    `${prose(command.summary)}: ${code(usageLine(command))}`,
    table(["Argument", "Meaning"], [...places, ...optionRows(flagsOf(command))]),
    `\`\`\`sh\n${command.cli?.example}\n\`\`\``,
  ];
}

export function cliReference(): string {
  const commands = COMMANDS.filter(({ cli }) => !cli?.hidden);
  return page(
    "Command line",
    CONVENTIONS,
    table(["Option of every command", "Meaning"], optionRows(GLOBAL_FLAGS)),
    table(["Command", "What it does"], commands.map(({ name, summary }) => [linkTo(name), prose(summary)])),
    ...commands.flatMap(section),
  );
}
