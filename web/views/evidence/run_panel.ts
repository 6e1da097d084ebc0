import { useEffect } from "preact/hooks";
import type { RunRecord } from "../../../lib/evidence/runs/run_record.ts";
import type { Result } from "../../data/api.ts";
import { refresh, useQuery } from "../../data/query.ts";
import { RUNNING_LOG_MS } from "../../limits.ts";
import { Command } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { facts, Panel, Section } from "../../ui/layout.ts";
import { Age, Person, Status } from "../../ui/marks.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { Gone, loaded } from "../../ui/states.ts";
import { kindWords, words } from "../../words/common.ts";
import { formatDuration } from "../../words/formats.ts";
import { ShowInGraph } from "./claim_panel.ts";
import { nodeHref } from "./graph/graph.ts";
import { Breakage, Resting } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

export type Run = Result<"runs">["runs"][number];

export function RunPanel({ id, back }: { id: string; back: string }): View {
  return htm`<${Panel} kind=${kindWords.run} id=${id} back=${back} actions=${htm`<${ShowInGraph} id=${id} />`}>
    ${
    loaded(useQuery("runs", {}), ({ runs }) => {
      const run = runs.find((run) => run.id === id);
      return run ? htm`<${RunDetails} run=${run} />` : htm`<${Gone} />`;
    })
  }
  <//>`;
}

function RunDetails({ run }: { run: Run }): View {
  const { id, status, exit, folder } = run;
  const running = status === "running";
  const record = useQuery("show", { id }).data?.record as (RunRecord & { output?: string }) | undefined;
  const why = useQuery("why", status === "succeeded" ? { id } : undefined).data;
  // A log that grows announces no change.
  useEffect(() => {
    const timer = running ? setInterval(refresh, RUNNING_LOG_MS) : undefined;
    return () => clearInterval(timer);
  }, [running]);

  const changed = new Set(why?.reasons.map(({ path }) => path));
  const inputs = [
    ...Object.keys({ ...record?.code, ...record?.files, ...record?.outside }),
    ...record?.trees?.map(({ folder }) => `${folder}/`) ?? [],
  ];
  const fileRow = (path: string) =>
    htm`<${Row} class="compact" href=${nodeHref(`file:${path}`)} lead=${htm`<${Icon} name="file" tone="neutral" />`}
    title=${htm`${path}<span class="muted">${
      Object.keys(record?.code?.[path]?.units ?? {}).filter((unit) => !unit.startsWith("(")).join(", ")
    }</span>`}>
    ${changed.has(path) && htm`<${Status} status="changed" />`}
  <//>`;
  const files = (title: string, paths: string[]) =>
    paths.length > 0 && htm`<${Section} title=${title} count=${paths.length}>${someRows(paths, fileRow)}<//>`;
  return htm`
    <${Command} text=${run.command} />
    ${
    facts([
      [
        words.status,
        htm`<${Status} status=${status} />${why && htm`<${Status} status=${why.status} />`}${
          exit ? evidenceWords.exit(exit) : null
        }`,
      ],
      [words.by, htm`<${Person} name=${run.actor} />`],
      [words.when, htm`<${Age} time=${run.started_at} />`],
      [evidenceWords.duration, formatDuration(run.duration_ms)],
      [evidenceWords.folder, folder !== "." && htm`<code>${folder}</code>`],
      [evidenceWords.commit, record?.commit && htm`<code>${record.commit.slice(0, 10)}</code>`],
      [evidenceWords.observed, run.observers.join(" + ")],
    ])
  }
    ${why && htm`<${Breakage} why=${why} />`}
    <${Section} title=${evidenceWords.log}>
      ${
    record?.output
      ? htm`<pre class="output" tabindex="0">${record.output}</pre>`
      : record && htm`<p class="muted">${evidenceWords.noLog}</p>`
  }
    <//>
    ${files(evidenceWords.inputs, [...new Set(inputs)].sort((a, b) => Number(changed.has(b)) - Number(changed.has(a))))}
    ${files(evidenceWords.outputs, run.outputs)}
    ${!running && htm`<${Resting} id=${id} />`}
  `;
}
