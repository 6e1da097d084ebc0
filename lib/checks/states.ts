import { FAILURE_LOG_BYTES, FAILURE_OUTPUT_BYTES_MAX } from "../base/limits.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { logTail } from "../evidence/execute/run_log.ts";
import { judgeChecks, type JudgedCheck } from "./judge.ts";
import { showCheck } from "./wording.ts";

type DetailedCheck = JudgedCheck & {
  /** False where its run was made in another worktree, which alone has the record and the log. */
  run_is_here: boolean;
  /** A run of it that is in progress. */
  running: string | null;
  /** Of a failing check: the failing tests, and the end of what it printed. Empty if the log is not here. */
  output: string;
};

async function withDetails(session: Session, check: JudgedCheck): Promise<DetailedCheck> {
  const { runInProgress } = await import("./run_checks.ts");
  const { failureOutput } = await import("./failure_output.ts");
  const log = check.state === "failing" ? logTail(session.workspace.root, check.run!, FAILURE_LOG_BYTES) : "";
  return {
    ...check,
    run_is_here: check.run !== null && openEvidence(session).history.get(check.run) !== undefined,
    running: runInProgress(session, check) ?? null,
    output: failureOutput(log, FAILURE_OUTPUT_BYTES_MAX),
  };
}

export const listChecks = defineOperation({
  name: "checks",
  summary: "Show how each check stands, and why one fails, without running any",
  effect: "read",
  input: {},
  cli: { example: "cockpit checks" },
  async run(_input, session): Promise<{ checks: DetailedCheck[] }> {
    const checks = await judgeChecks(session);
    return { checks: await Promise.all(checks.map((check) => withDetails(session, check))) };
  },
  render({ checks }) {
    const lines = checks.flatMap((check) => [
      `${showCheck(check)}${check.running ? `; ${check.running} is running` : ""}`,
      ...check.output ? [check.output] : [],
    ]);
    return lines.join("\n") || 'This project lists no checks. They go in .context/system.md, under "## Checks".';
  },
});
