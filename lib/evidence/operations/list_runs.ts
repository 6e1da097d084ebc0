import { clip, oneLine } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { commandLine, outputPaths } from "../runs/run_record.ts";
import { type KnownRun, knownRuns } from "../runs/run_state.ts";

export const listRuns = defineOperation({
  name: "runs",
  summary: "List runs, newest first",
  effect: "read",
  input: { running: field.flag("Only those in progress") },
  pages: ["runs"],
  cli: { example: "cockpit runs --limit 10" },
  mcp: { tool: "cockpit_runs", set: "all" },
  run: ({ running }, session) => ({
    runs: knownRuns(session).filter(({ status }) => !running || status === "running").reverse().map(rowOf),
  }),
  render: ({ runs }) => runs.map(lineOf).join("\n") || "No runs. Record one with: cockpit run -- COMMAND",
});

function rowOf(run: KnownRun) {
  const { id, status, exit, folder, actor, observers } = run;
  const times = { started_at: run.startedAt, duration_ms: run.durationMs };
  return {
    id,
    status,
    exit,
    command: commandLine(run.command),
    folder,
    actor,
    ...times,
    observers,
    outputs: outputPaths(run),
  };
}

function lineOf({ id, status, started_at, duration_ms, command }: ReturnType<typeof rowOf>): string {
  const [time, seconds] = [started_at.slice(0, 16).replace("T", " "), (duration_ms / 1000).toFixed(1)];
  return `${id}  ${time}  ${status.padEnd(11)} ${seconds.padStart(7)} s  ${clip(oneLine(command), 160)}`;
}
