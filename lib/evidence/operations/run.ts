import { CockpitError } from "../../base/errors.ts";
import { COMMAND_WORDS_MAX, REPLY_WAIT_SECONDS_MAX, TIMEOUT_SECONDS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { pathFromCaller } from "../../core/typed_path.ts";
import type { Invocation } from "../execute/invocation.ts";
import { wordsOf } from "../observe/plain_script.ts";
import { renderSummary, type RunSummary, summarize } from "../runs/run_summary.ts";

const options = {
  dep: field.optional(
    field.list(field.line("A glob, file or folder that also counts as an input; FILE#KEY counts only that part")),
  ),
  env: field.optional(field.list(field.text("NAME=value, set for the command and its reruns"))),
  timeout: field.optional(field.number("Seconds until it is stopped")),
  trace: field.flag("Use strace even if this command has not needed it"),
  no_trace: field.flag("Do not use strace"),
};

type Options = { dep?: string[]; env?: string[]; timeout?: number; trace?: boolean; no_trace?: boolean; cwd?: string };

export const run = defineOperation({
  name: "run",
  summary: "Run a command, and record the code and files that it used and wrote",
  effect: "run",
  input: { command: field.list(field.anyText("The command, after --"), COMMAND_WORDS_MAX), ...options },
  cli: { positional: ["command"], example: "cockpit run -- python train.py --lr 0.01", stderr: true },
  async run({ command, ...rest }, session) {
    // As in a shell, the words may begin with NAME=value.
    const start = Math.max(0, command.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word)));
    const env = [...rest.env ?? [], ...command.slice(0, start)];
    const words = command.length === 1 && /[\s|&;<>]/.test(command[0]!) ? wordsOf(command[0]!) : command.slice(start);
    const { performRun } = await import("../execute/perform_run.ts");
    return summarize(session.workspace.root, await performRun(session, invocationOf(words, { ...rest, env }, session)));
  },
  render: renderSummary,
  exitCode: ({ exit }) => exit ?? 1,
});

export const launch = defineOperation({
  name: "launch",
  summary: "Start a recorded run that goes on by itself",
  effect: "run",
  input: {
    command: field.optional(field.text("Shell command")),
    cwd: field.optional(field.line("The folder to run in")),
    ...options,
    wait_seconds: field.optional(field.number("How long to wait for its end before replying")),
    cancel: field.optional(field.id("A run to stop instead")),
  },
  cli: { positional: ["command"], example: 'cockpit launch "python train.py > train.log"' },
  mcp: {
    tool: "cockpit_run",
    set: "evidence",
    description: "Run a command as evidence. Past 45 s it goes on: use cockpit_wait",
    omit: ["trace", "no_trace"],
    explain: ["timeout", "cancel"],
    destructive: true,
  },
  async run({ command = "", cancel, wait_seconds, ...rest }, session): Promise<RunSummary> {
    const { cancelRun, launchRun } = await import("../execute/detached.ts");
    if (cancel) return cancelRun(session, cancel, REPLY_WAIT_SECONDS_MAX * 1000);
    const seconds = wait_seconds ?? (session.frontEnd.ownProcess ? 0 : REPLY_WAIT_SECONDS_MAX);
    const invocation = invocationOf(wordsOf(command), rest, session);
    return launchRun(session, invocation, Math.min(seconds, REPLY_WAIT_SECONDS_MAX) * 1000);
  },
  render: renderSummary,
});

export const cancel = defineOperation({
  name: "cancel",
  summary: "Stop a run in progress",
  effect: "run",
  input: { id: field.id("The run") },
  cli: { positional: ["id"], example: "cockpit cancel run-7k2m" },
  async run({ id }, session) {
    const { cancelRun } = await import("../execute/detached.ts");
    return await cancelRun(session, id, REPLY_WAIT_SECONDS_MAX * 1000);
  },
  render: renderSummary,
});

export const runDetached = defineOperation({
  name: "run-detached",
  summary: "Carry out a run that `launch` hands over on standard input",
  effect: "setup",
  input: {},
  cli: { hidden: true, example: "cockpit run-detached" },
  async run(_input, session) {
    const { runHandedOver } = await import("../execute/detached.ts");
    await runHandedOver(session);
    return {};
  },
  render: () => "",
});

function invocationOf(
  command: string[],
  { dep = [], env = [], timeout, trace, no_trace, cwd = "." }: Options,
  session: Session,
): Invocation {
  const usage = (message: string, hint: string): CockpitError => new CockpitError("usage", message, hint);
  if (!command[0]) throw usage("There is no command to run", "Give one, as in: cockpit run -- python train.py");
  if ([...command, ...env].some((word) => word.includes("\0"))) throw usage("A command cannot hold a NUL", "Remove it");
  if (trace && no_trace) throw usage("--trace and --no-trace contradict each other", "Give one of them");
  const pairs = env.map((pair) => /^([A-Za-z_]\w*)=(.*)$/s.exec(pair)?.slice(1));
  if (pairs.includes(undefined)) throw usage("A variable is not written as NAME=value", "Write it as in: --env SEED=1");
  return {
    command,
    folder: pathFromCaller(session, cwd),
    deps: dep.map((pattern) => pathFromCaller(session, cwd, pattern)),
    env: Object.fromEntries(pairs as string[][]),
    timeoutSeconds: timeout ? Math.min(timeout, TIMEOUT_SECONDS_MAX) : undefined,
    trace,
    noTrace: no_trace,
  };
}
