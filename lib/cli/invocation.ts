import { CockpitError } from "../base/errors.ts";
import type { AnyOperation } from "../core/operation.ts";
import { isFolder } from "../core/workspace.ts";
import { type GlobalOptions, parseArguments } from "./arguments.ts";
import { findCommand } from "./command_line.ts";
import { bareCommand, mcpCommand, serveCommand } from "./servers.ts";
import { readStdin } from "./terminal.ts";

/** A command line, understood. */
export interface Invocation {
  command: AnyOperation;
  input: Record<string, unknown>;
  options: GlobalOptions;
  /** What is wrong with the words. It is reported through the gate, so that it is logged. */
  problem?: CockpitError;
  /** It may write only cockpit's folders, and start only git. */
  restricted: boolean;
}

export async function parseInvocation(words: readonly string[]): Promise<Invocation> {
  const found = await findCommand(words);
  let { command } = found;
  let { input, options, problem } = parseArguments(command, found.args, readStdin);
  if (options.help) {
    return {
      command: (await import("./commands.ts")).helpCommand,
      input: { command: command.name.split(" ").filter(Boolean), all: words.includes("--all") },
      options,
      restricted: false,
    };
  }
  if (command === bareCommand) {
    const { path, mcp, print_mcp_config, ...rest } = input;
    options = { ...options, repo: options.repo ?? await asFolder(path as string | undefined) };
    if (!print_mcp_config) {
      command = mcp ? mcpCommand : serveCommand;
      input = Object.fromEntries(Object.entries(rest).filter(([field]) => field in command.input));
    }
  }
  const restricted = !problem && (command === serveCommand || (command === mcpCommand && input.no_run === true));
  return { command, input, options, problem, restricted };
}

async function asFolder(word: string | undefined): Promise<string | undefined> {
  if (word === undefined || word.includes("${") || isFolder(word)) return word;
  const { suggestCommand } = await import("./suggest_command.ts");
  const hint = `${suggestCommand(word)}See \`cockpit help --all\``;
  throw new CockpitError("usage", `"${word}" is neither a command nor a folder`, hint);
}
