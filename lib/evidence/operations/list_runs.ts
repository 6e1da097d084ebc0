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
import type { Status } from "../verdicts/verdict.ts";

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
    return { runs: runs.map((run) => rowOf(root, run, byId.get(run.id))) };
  },
  render: ({ runs }) => runs.map(lineOf).join("\n") || "No runs. Record one with: cockpit run -- COMMAND",
});

type ListedRun = Pick<KnownRun, "id" | "status" | "exit" | "folder" | "actor" | "observers"> & {
  command: string;
  settings: string[];
  started_at: string;
  duration_ms: number;
  outputs: string[];
  /** Null for a run that did not succeed, or was not judged. */
  verdict: Status | null;
};

function rowOf(root: string, run: KnownRun, verdict: Status | undefined): ListedRun {
  const { id, status, exit, folder, actor, observers } = run;
  return {
    id,
    status,
    exit,
    command: commandLine(run.command),
    settings: showSettings(root, run),
    folder,
    actor,
    started_at: run.startedAt,
    duration_ms: run.durationMs,
    observers,
    outputs: outputPaths(run),
    verdict: verdict ?? null,
  };
}

function lineOf({ id, status, started_at, duration_ms, settings, command, verdict }: ListedRun): string {
  const time = started_at.slice(0, 16).replace("T", " ");
  const seconds = (duration_ms / 1000).toFixed(1).padStart(7);
  const line = clip(oneLine([...settings, command].join(" ")), 160);
  return `${id}  ${time}  ${status.padEnd(11)} ${(verdict ?? "").padEnd(10)} ${seconds} s  ${line}`;
}
