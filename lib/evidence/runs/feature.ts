import { clip, oneLine } from "../../base/text.ts";
import type { Feature } from "../../core/feature.ts";
import type { RecordKind } from "../../core/record_kind.ts";
import { openEvidence } from "../evidence.ts";
import { allow } from "../operations/allow.ts";
import { listRuns } from "../operations/list_runs.ts";
import { runOutput } from "../operations/output.ts";
import { cancel, launch, run, runDetached } from "../operations/run.ts";
import { outsideHealth } from "../outside/health.ts";
import { watchedGrants } from "../outside/watched.ts";
import { uncitedRuns } from "../explain/uncited_runs.ts";
import { showReasons } from "../verdicts/verdict.ts";
import { wasStopped } from "./endings.ts";
import { type RecordedRun, runHistory } from "./run_history.ts";
import { commandLine, outputPaths, succeeded } from "./run_record.ts";
import { repeatLine } from "./repeat_line.ts";
import { knownRuns, LIVE_RUNS, runState } from "./run_state.ts";
import { renderSummary, statusOf } from "./run_summary.ts";

const runKind: RecordKind<RecordedRun[], "run.recorded"> = {
  ...runHistory,
  idPrefix: "run",
  scope: "tree",
  expendable: uncitedRuns,
  describe: ({ data: run }) => `${run.id} ${statusOf(run)}: ${commandLine(run.command)}`,

  async show(typed, session) {
    const state = runState(session, typed);
    if (!state) return undefined;
    const record = knownRuns(session).find(({ id }) => id === state.id)!;
    const onCommit = record.commit ? `, on ${record.commit.slice(0, 12)}` : "";
    const origin = `By ${record.actor} at ${record.startedAt}, in ${record.folder}${onCommit}`;
    const verdict = succeeded(record) || wasStopped(record)
      ? await openEvidence(session).verdict(record.id)
      : undefined;
    const verdictLines = verdict
      ? [[`Verdict: ${verdict.status}`, showReasons(verdict)].filter(Boolean).join("; ")]
      : [];
    const text = [`$ ${state.command}`, origin, ...verdictLines, renderSummary(state)].join("\n");
    const { settings, output } = state;
    const repeat = repeatLine(session.workspace.root, record);
    return { kind: "run", id: state.id, text, record: { ...record, verdict, settings, repeat, output } };
  },

  search(session) {
    const history = session.fold(runHistory);
    const load = () =>
      history.map((run) => ({
        kind: "run",
        id: run.id,
        title: commandLine(run.command),
        body: outputPaths(run).join(" "),
        author: run.actor,
        status: statusOf(run),
        time: run.startedAt,
      }));
    return [{ key: "runs", version: `${history.length} ${history.at(-1)?.id}`, load }];
  },
};

export const runs = {
  grants: (workspace) => ({ watched: watchedGrants(workspace) }),
  health: outsideHealth,
  operations: [run, launch, cancel, listRuns, runOutput, allow, runDetached],
  kinds: [runKind],

  brief(session) {
    const running = session.fact(LIVE_RUNS).filter(({ alive }) => alive);
    const items = running.map(({ draft, actor }) =>
      `${draft.id} (${actor}): ${clip(oneLine(commandLine(draft.command)), 100)}`
    );
    const sections = items.length > 0 ? [{ urgency: 55, title: "Running:", items }] : [];
    return { facts: { running: running.map(({ draft }) => draft.id) }, sections };
  },
} as const satisfies Feature;
