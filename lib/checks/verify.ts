import { CockpitError } from "../base/errors.ts";
import { FAILURE_LOG_BYTES, FAILURE_OUTPUT_BYTES_MAX } from "../base/limits.ts";
import { didYouMean } from "../base/suggest.ts";
import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import { logTail } from "../evidence/execute/run_log.ts";
import { succeeded } from "../evidence/runs/run_record.ts";
import { judgeChecks, type JudgedCheck } from "./judge.ts";
import { listedChecks } from "./listed.ts";
import type { Progress } from "./run_checks.ts";
import { notPassing, showCheck } from "./wording.ts";

type VerifiedCheck = JudgedCheck & {
  /** False where nothing had to run. */
  ran: boolean;
  /** A run of it that goes on after the reply. */
  running?: string;
  /** Of a failing check: the failing tests, and the end of what it printed. */
  output?: string;
};

export const verify = defineOperation({
  name: "verify",
  summary: "Run the project's checks that are not passing on the present code",
  effect: "run",
  input: {
    names: field.optional(field.list(field.line("A check of .context/system.md; all if left out"))),
    force: field.flag("Run passing checks too"),
    no_trace: field.flag("Do not use strace"),
  },
  cli: { positional: ["names"], example: "cockpit verify test" },
  mcp: {
    tool: "cockpit_verify",
    set: "evidence",
    description: "Run the checks (tests, lint) that are not passing. Call before finishing a task",
    omit: ["no_trace"],
    explain: [],
  },
  async run({ names = [], force, no_trace }, session): Promise<{ checks: VerifiedCheck[] }> {
    const wanted = chosenNames(session, names);
    const judge = async (): Promise<JudgedCheck[]> =>
      (await judgeChecks(session)).filter(({ name }) => wanted.includes(name));
    let progress: Progress = { ended: new Map() };
    if (force || (await judge()).some(({ state, unverified }) => unverified || state !== "passing")) {
      const { runChecks } = await import("./run_checks.ts");
      progress = await runChecks(session, wanted, { force, noTrace: no_trace });
    }
    const checks = (await judge()).map((check) => ({
      ...check,
      ran: progress.ended.has(check.name),
      ...progress.running?.name === check.name && { running: progress.running.id },
    }));
    return { checks: await withOutput(session, checks, progress) };
  },
  render: ({ checks }) => [...checks.flatMap(linesOf), conclusion(checks)].join("\n"),
  exitCode: ({ checks }) => notPassing(checks).length === 0 ? 0 : 1,
});

function chosenNames(session: Session, typed: string[]): string[] {
  const listed = listedChecks(session).map(({ name }) => name);
  if (listed.length === 0) {
    const hint = 'List them in .context/system.md under "## Checks", one a line, as in: - test: `npm test`';
    throw new CockpitError("not_found", "This project lists no checks", hint);
  }
  const unknown = typed.find((name) => !listed.includes(name));
  if (unknown === undefined) return typed.length > 0 ? typed : listed;
  const hint = `${didYouMean(unknown, listed)}Choose from: ${listed.join(", ")}`;
  throw new CockpitError("not_found", `There is no check "${unknown}"`, hint);
}

/** The checks that failed share the room for output. */
async function withOutput(session: Session, checks: VerifiedCheck[], { ended }: Progress): Promise<VerifiedCheck[]> {
  const failedRuns = new Map<VerifiedCheck, string>();
  for (const check of notPassing(checks)) {
    const latest = ended.get(check.name)?.at(-1);
    if (latest && !succeeded(latest)) failedRuns.set(check, latest.id);
    else if (check.state === "failing") failedRuns.set(check, check.run!);
  }
  if (failedRuns.size === 0) return checks;
  const { failureOutput } = await import("./failure_output.ts");
  return checks.map((check) => {
    if (!failedRuns.has(check)) return check;
    const log = logTail(session.workspace.root, failedRuns.get(check)!, FAILURE_LOG_BYTES);
    return { ...check, output: failureOutput(log, FAILURE_OUTPUT_BYTES_MAX / failedRuns.size) };
  });
}

function linesOf(check: VerifiedCheck): string[] {
  const { name, state, run, ran, running, output } = check;
  if (running && !output) return [`${name} is running (${running})`];
  const isPlainPass = state === "passing" && !check.unverified;
  const lines = [isPlainPass ? `${name} passing (${run}${ran ? "" : ", nothing to run"})` : showCheck(check)];
  if (output) lines.push(output);
  if (running) lines.push(`${name} is running again (${running})`);
  return lines;
}

function conclusion(checks: VerifiedCheck[]): string {
  const running = checks.find((check) => check.running)?.running;
  if (running) return `Wait for ${running} with cockpit_wait, then call cockpit_verify again.`;
  const open = notPassing(checks).map(({ name }) => name);
  return open.length > 0 ? `Not passing: ${open.join(", ")}.` : "All passing.";
}
