import { RUNS_LISTED_JUDGED_MAX } from "../../base/limits.ts";
import { clip, oneLine } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { offsetOf } from "../../core/paging.ts";
import { openEvidence } from "../evidence.ts";
import { showSettings } from "../execute/invocation.ts";
import { statusesOf } from "../results/verdicts.ts";
import { commandLine, outputPaths, succeeded } from "../runs/run_record.ts";
import { type KnownRun, knownRuns } from "../runs/run_state.ts";

export const listRuns = defineOperation({
  name: "runs",
  summary: "List runs, newest first, with the verdicts of those that succeeded",
  effect: "read",
  input: {
    running: field.flag("Only those in progress"),
    verdicts: field.flag(`Judge every run that is listed, and not only the first ${RUNS_LISTED_JUDGED_MAX}`),
  },
  pages: ["runs"],
  cli: { example: "cockpit runs --limit 10" },
  mcp: { tool: "cockpit_runs", set: "all" },
  async run({ running, verdicts }, session) {
    const runs = knownRuns(session).filter(({ status }) => !running || status === "running").reverse();
    // The gate cuts the page afterwards. Judging only its runs keeps the cost flat as they pile up.
    const { cursor, limit = Infinity } = session.call.input;
    const page = runs.slice(offsetOf(cursor)).slice(0, Number(limit));
    const evidence = openEvidence(session);
    const judged = (verdicts ? page : page.slice(0, RUNS_LISTED_JUDGED_MAX)).filter(succeeded);
    const statuses = await statusesOf(evidence, judged.flatMap(({ id }) => evidence.history.get(id) ?? []));
    const byId = new Map(Array.from(statuses, ([{ id }, status]) => [id, status]));
    const { root } = session.workspace;
    return { runs: runs.map((run) => ({ ...rowOf(root, run), verdict: byId.get(run.id) ?? null })) };
  },
  render: ({ runs }) => runs.map(lineOf).join("\n") || "No runs. Record one with: cockpit run -- COMMAND",
});

function rowOf(root: string, run: KnownRun) {
  const { id, status, exit, folder, actor, observers } = run;
  const times = { started_at: run.startedAt, duration_ms: run.durationMs };
  return {
    id,
    status,
    exit,
    command: commandLine(run.command),
    settings: showSettings(root, run),
    folder,
    actor,
    ...times,
    observers,
    outputs: outputPaths(run),
  };
}

function lineOf(
  { id, status, started_at, duration_ms, settings, command, verdict }: ReturnType<typeof rowOf> & {
    verdict: string | null;
  },
): string {
  const [time, seconds] = [started_at.slice(0, 16).replace("T", " "), (duration_ms / 1000).toFixed(1)];
  return `${id}  ${time}  ${status.padEnd(11)} ${(verdict ?? "").padEnd(10)} ${seconds.padStart(7)} s  ${
    clip(oneLine([...settings, command].join(" ")), 160)
  }`;
}
