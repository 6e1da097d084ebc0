import { nameShellAgent } from "../agents/names/name_agent.ts";
import { asCockpitError, CockpitError } from "../base/errors.ts";
import { outputFailure } from "../base/write_raw.ts";
import { perform, refuse } from "../core/gate.ts";
import { InputError } from "../core/input.ts";
import { withNotices } from "../core/render.ts";
import type { Caller } from "../core/session.ts";
import { flagsOf } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";
import { print, printJson } from "./terminal.ts";

/** Performs a command and prints its result. Gives the exit code. */
export async function execute({ command, input, problem, options }: Invocation, base: Caller): Promise<number> {
  // A hook or an MCP server learns from its client who is calling.
  const isOwnCall = command.effect !== "setup" && !input.hook;
  const caller = isOwnCall ? { ...base, actor: await nameShellAgent(base.workspace, base.actor) } : base;
  if (problem) throw await refuse(command, input, caller, problem);
  const result = await perform(command, input, caller).catch((error) => {
    throw error instanceof InputError ? inCommandLineTerms(error, command) : error;
  });
  if (options.json) printJson(result);
  else {
    const more = result.cursor ? `\nMore: add --cursor ${result.cursor}` : "";
    print(command.cli?.stderr ? Deno.stderr : Deno.stdout, withNotices(command.render(result), result) + more);
    for (const remark of command.remarks?.(result) ?? []) print(Deno.stderr, remark);
  }
  return command.exitCode?.(result) ?? 0;
}

function inCommandLineTerms({ problems, notices }: InputError, command: Invocation["command"]): CockpitError {
  const flags = Object.entries(flagsOf(command));
  const spelled = (path: string): string => {
    const field = path.split(".")[0]!;
    const flag = flags.find(([, flag]) => flag.field === field)?.[0];
    return flag && !command.cli?.positional?.includes(field) ? `--${flag}` : field.toUpperCase();
  };
  const renamed = problems.map((problem) => ({ ...problem, field: spelled(problem.field) }));
  return Object.assign(new InputError(renamed, `Example: ${command.cli?.example}`), { notices });
}

/** Prints a failure, never as a stack trace unless asked. Gives the exit code. */
export function report(thrown: unknown, args: readonly string[]): number {
  const error = asCockpitError(thrown);
  const own = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  if (Deno.env.get("COCKPIT_DEBUG")) console.error(thrown);
  if (own.includes("--json")) printJson({ error });
  else print(Deno.stderr, withNotices(`error: ${error.message}\nhint: ${error.hint}`, error));
  // To an agent's hook, 2 means "block".
  return error.code === "usage" && !own.some((arg) => /^--hook(=|$)/.test(arg)) ? 2 : 1;
}

/** The exit code, unless it would call output that was cut short a success. */
export function checkOutput(exitCode: number): number {
  const failure = outputFailure();
  if (!failure) return exitCode;
  const failed = report(failure, []);
  return exitCode === 0 ? failed : exitCode;
}
