import { useEffect } from "preact/hooks";
import type { RunRecord } from "../../../lib/evidence/runs/run_record.ts";
import type { Result } from "../../data/api.ts";
import { refresh, useQuery } from "../../data/query.ts";
import { RUNNING_LOG_MS } from "../../limits.ts";
import { nodeHref } from "../../shell/records.ts";
import { Command } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { facts, listSection, Panel, Section } from "../../ui/layout.ts";
import { Age, Person, Status } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { Gone, loaded } from "../../ui/states.ts";
import { kindWords, words } from "../../words/common.ts";
import { formatDuration } from "../../words/formats.ts";
import { showInGraph } from "./claim_panel.ts";
import { breakage, Resting } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

export type Run = Result<"runs">["runs"][number];

export function RunPanel({ id, back }: { id: string; back: string }): View {
  const body = loaded(useQuery("runs", {}), ({ runs }) => {
    const run = runs.find((run) => run.id === id);
    return run ? htm`<${RunDetails} run=${run} />` : htm`<${Gone} />`;
  });
  return htm`<${Panel} kind=${kindWords.run} id=${id} back=${back} actions=${showInGraph(id)}>${body}<//>`;
}

function RunDetails({ run }: { run: Run }): View {
  const { id, status, exit, folder } = run;
  const running = status === "running";
  const record = useQuery("show", { id }).data?.record as
    | (RunRecord & { output?: string; settings: string[] })
    | undefined;
  const why = useQuery("why", status === "succeeded" ? { id } : undefined).data;
  // A log that grows announces no change.
  useEffect(() => {
    const timer = running ? setInterval(refresh, RUNNING_LOG_MS) : undefined;
    return () => clearInterval(timer);
  }, [running]);

  const verdict = why ? htm`<${Status} status=${why.status} />` : exit ? evidenceWords.exit(exit) : null;
  const factList = facts([
    [words.status, htm`<${Status} status=${status} />${verdict}`],
    [words.by, htm`<${Person} name=${run.actor} />`],
    [words.when, htm`<${Age} time=${run.started_at} />`],
    [evidenceWords.duration, formatDuration(run.duration_ms)],
    [evidenceWords.folder, folder !== "." && htm`<code>${folder}</code>`],
    [evidenceWords.commit, record?.commit && htm`<code>${record.commit.slice(0, 10)}</code>`],
    [evidenceWords.observed, run.observers.join(" + ")],
  ]);
  const log = record?.output
    ? htm`<pre class="output" tabindex="0">${record.output}</pre>`
    : record && htm`<p class="muted">${evidenceWords.noLog}</p>`;
  return htm`
    <${Command} text=${[...record?.settings ?? [], run.command].join(" ")} />
    ${factList}
    ${why && breakage(why)}
    <${Section} title=${evidenceWords.log}>${log}<//>
    ${record && files(record, run.outputs, new Set(why?.reasons.map(({ path }) => path)))}
    ${!running && htm`<${Resting} id=${id} />`}
  `;
}

/** What it read, those that have changed first, and what it wrote. */
function files({ code, files, outside, trees = [] }: RunRecord, outputs: string[], changed: Set<string | null>): View {
  const read = [...Object.keys({ ...code, ...files, ...outside }), ...trees.map(({ folder }) => `${folder}/`)];
  const inputs = [...new Set(read)].sort((a, b) => Number(changed.has(b)) - Number(changed.has(a)));
  function row(path: string): View {
    const functions = Object.keys(code?.[path]?.units ?? {}).filter((unit) => !unit.startsWith("(")).join(", ");
    return htm`
      <${Row} class="compact" href=${nodeHref(`file:${path}`)} icon="file" title=${path} aside=${functions}>
        ${changed.has(path) && htm`<${Status} status="changed" />`}
      <//>
    `;
  }
  return [listSection(evidenceWords.inputs, inputs, row), listSection(evidenceWords.outputs, outputs, row)];
}
