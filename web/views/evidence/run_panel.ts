import { useEffect } from "preact/hooks";
import type { KnownRun } from "../../../lib/evidence/runs/run_state.ts";
import type { Verdict } from "../../../lib/evidence/verdicts/verdict.ts";
import { refresh, useQuery } from "../../data/query.ts";
import { RUNNING_LOG_MS } from "../../limits.ts";
import { nodeHref } from "../../shell/records.ts";
import { hrefWithin, route } from "../../shell/router.ts";
import { Command } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { facts, listSection, Panel, Section } from "../../ui/layout.ts";
import { Log } from "../../ui/log.ts";
import { Age, Person, Status } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { Gone, loaded } from "../../ui/states.ts";
import { kindWords, words } from "../../words/common.ts";
import { formatDuration } from "../../words/formats.ts";
import { outputHref } from "./addresses.ts";
import { showInGraph } from "./claim_panel.ts";
import { breakage, Resting } from "./grounds.ts";
import { OutputPanel } from "./output_panel.ts";
import { evidenceWords } from "./words.ts";

type ShownRun = KnownRun & { verdict?: Verdict; output?: string; settings: string[]; repeat: string | null };

export function RunPanel({ id, back }: { id: string; back: string }): View {
  const [view, tab = "", , output] = route.value.path;
  const answer = useQuery("show", output ? undefined : { id });
  if (output) return htm`<${OutputPanel} run=${id} path=${output} back=${hrefWithin(view!, tab, id)} />`;
  const body = answer.error?.code === "not_found"
    ? htm`<${Gone} />`
    : loaded(answer, ({ kind, record }) => kind === "run" ? htm`<${RunDetails} run=${record} />` : htm`<${Gone} />`);
  return htm`<${Panel} kind=${kindWords.run} id=${id} back=${back} actions=${showInGraph(id)}>${body}<//>`;
}

/** A run that succeeded on other code is not green. */
export function runStatus(status: string, verdict: string | null | undefined): string {
  return status === "succeeded" && verdict && verdict !== "valid" ? verdict : status;
}

function RunDetails({ run }: { run: ShownRun }): View {
  const { id, status, exit, folder } = run;
  const running = status === "running";
  const why = useQuery("why", status === "succeeded" ? { id } : undefined).data;
  // A log that grows announces no change.
  useEffect(() => {
    const timer = running ? setInterval(refresh, RUNNING_LOG_MS) : undefined;
    return () => clearInterval(timer);
  }, [running]);

  const mark = htm`<${Status} status=${runStatus(status, run.verdict?.status)} />`;
  const factList = facts([
    [words.status, [mark, exit ? evidenceWords.exit(exit) : null]],
    [evidenceWords.settings, run.settings.length > 0 && run.settings.map((setting) => htm`<code>${setting}</code>`)],
    [words.by, htm`<${Person} name=${run.actor} />`],
    [words.when, htm`<${Age} time=${run.startedAt} />`],
    [evidenceWords.duration, formatDuration(run.durationMs)],
    [evidenceWords.folder, folder !== "." && htm`<code>${folder}</code>`],
    [evidenceWords.commit, run.commit && htm`<code>${run.commit.slice(0, 10)}</code>`],
    [evidenceWords.observed, run.observers.join(" + ")],
  ]);
  const printedNothing = run.stdout?.bytes === 0 && !run.stderr;
  const log = run.output
    ? htm`<${Log} key=${id} text=${run.output} label=${evidenceWords.log} />`
    : htm`<p class="muted">${printedNothing ? evidenceWords.emptyLog : evidenceWords.noLog}</p>`;
  return htm`
    ${commandView(run)}
    ${factList}
    ${why && breakage(why)}
    <${Section} title=${evidenceWords.log}>${log}<//>
    ${outputsSection(run)}
    ${inputsSection(run, new Set(why?.reasons.map(({ path }) => path)))}
    ${!running && htm`<${Resting} id=${id} />`}
  `;
}

/** Only a line that repeats the run exactly can be copied. */
function commandView({ id, command, repeat }: ShownRun): View {
  if (repeat) return htm`<${Command} text=${repeat} />`;
  return htm`
    <div class="stack">
      <code>${command.join(" ")}</code>
      <p class="muted">${evidenceWords.notRepeatable}</p>
      <${Command} text="cockpit rerun ${id} --force" />
    </div>
  `;
}

/** Of a folder with very many outputs, the record has only their number. */
function outputsSection({ id, outputs, allowedOutputs, outputFolders = {} }: ShownRun): View {
  const files = Object.keys({ ...outputs, ...allowedOutputs }).map((path) => ({
    href: outputHref(id, path),
    title: path,
  }));
  const folders = Object.entries(outputFolders).map(([folder, count]) => {
    return { href: nodeHref(`file:${folder}/`), title: `${folder}/`, aside: evidenceWords.fileCount(count) };
  });
  const row = (props: object): View => htm`<${Row} class="compact" icon="file" ...${props} />`;
  return listSection(evidenceWords.outputs, [...files, ...folders], row);
}

/** Those that have changed come first. */
function inputsSection({ code, files, outside, trees = [] }: ShownRun, changed: Set<string | null>): View {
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
  return listSection(evidenceWords.inputs, inputs, row);
}
