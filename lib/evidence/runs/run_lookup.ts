import type { Lookup } from "../../core/lookup.ts";
import { openEvidence } from "../evidence.ts";
import { showReasons } from "../verdicts/verdict.ts";
import { wasStopped } from "./endings.ts";
import { repeatLine } from "./repeat_line.ts";
import { runHistory } from "./run_history.ts";
import { commandLine, outputPaths, statusOf, succeeded } from "./run_record.ts";
import { knownRuns, runState } from "./run_state.ts";
import { renderSummary } from "./run_summary.ts";

export const runLookup: Lookup = {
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
