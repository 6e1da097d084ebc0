import { change } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { go } from "../../shell/router.ts";
import { Button, IconButton } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { formDialog } from "../../ui/form.ts";
import { htm, type View } from "../../ui/html.ts";
import { Panel } from "../../ui/layout.ts";
import { Age, Person, Status } from "../../ui/marks.ts";
import { loaded } from "../../ui/states.ts";
import { kindWords } from "../../words/common.ts";
import { nodeHref } from "./graph/graph.ts";
import { Breakage, Chain, Resting, type Why } from "./grounds.ts";
import { MetricPlot } from "./metric_plot.ts";
import { evidenceWords } from "./words.ts";

type Claim = NonNullable<Why["claim"]>;
type Citation = Claim["evidence"][number];

export function citedValue({ value, path, key, match }: Citation): string {
  if (key === undefined && match === undefined) return path ? evidenceWords.wholeFile : evidenceWords.succeeded;
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function ShowInGraph({ id }: { id: string }): View {
  return htm`<${IconButton} icon="evidence" label=${evidenceWords.showInGraph} onClick=${() => go(nodeHref(id))} />`;
}

export function ClaimPanel({ id, back }: { id: string; back: string }): View {
  return htm`<${Panel} kind=${kindWords.claim} id=${id} back=${back} actions=${htm`<${ShowInGraph} id=${id} />`}>
    ${loaded(useQuery("why", { id }), (why) => why.claim && htm`<${ClaimDetails} why=${why} claim=${why.claim} />`)}
  <//>`;
}

function ClaimDetails({ why, claim }: { why: Why; claim: Claim }): View {
  const { id, text, actor, time, evidence, retracted, archived } = claim;
  return htm`
    <div class="stack">
      <h2 class="record-title">${text}</h2>
      <div class="cluster soft small"><${Status} status=${why.status} /><${Person} name=${actor} /><${Age} time=${time} /></div>
      ${retracted?.reason && htm`<p class="soft">${retracted.reason}</p>`}
    </div>
    ${
    evidence.map((citation) =>
      htm`<div class="citation card">
      <strong class="clamp">${citedValue(citation)}</strong>
      <code class="muted">${
        [citation.path, citation.key, citation.match].filter(Boolean).join(" › ") || citation.run
      }</code>
    </div>`
    )
  }
    <${Breakage} why=${why} />
    <${MetricPlot} claim=${id} citedRuns=${evidence.map(({ run }) => run)} />
    <${Chain} why=${why} />
    <${Resting} id=${id} />
    ${
    !retracted && htm`<div class="cluster">
      ${
      !archived && htm`<${Button} label=${evidenceWords.archive} onClick=${() => openDialog(ArchiveDialog, { id })} />`
    }
      <${Button} label=${evidenceWords.retract} onClick=${() => openDialog(RetractDialog, { id })} />
    </div>`
  }
  `;
}

function ArchiveDialog({ id }: { id: string }): View {
  return formDialog(evidenceWords.archive, {
    name: `archive ${id}`,
    intro: evidenceWords.archiveHint,
    fields: {},
    saved: {},
    action: evidenceWords.archive,
    submit: () => change("archive", { id }),
  });
}

function RetractDialog({ id }: { id: string }): View {
  return formDialog(evidenceWords.retract, {
    name: `retract ${id}`,
    intro: evidenceWords.retractHint,
    fields: { reason: { label: evidenceWords.reason } },
    saved: { reason: "" },
    action: evidenceWords.retract,
    submit: ({ reason }) => change("retract", { id, reason: reason.trim() || undefined }),
  });
}
