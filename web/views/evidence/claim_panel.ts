import { attempt, change } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { nodeHref } from "../../shell/records.ts";
import { go, route } from "../../shell/router.ts";
import { Button, IconButton } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { formDialog } from "../../ui/form.ts";
import { htm, type View } from "../../ui/html.ts";
import { Panel } from "../../ui/layout.ts";
import { Age, Person, Status } from "../../ui/marks.ts";
import { someCards } from "../../ui/rows.ts";
import { loaded } from "../../ui/states.ts";
import { kindWords } from "../../words/common.ts";
import { evidenceHref, outputHref } from "./addresses.ts";
import { breakage, chain, Resting, type Why } from "./grounds.ts";
import { MetricPlot } from "./metric_plot.ts";
import { quotesSection } from "./quotes.ts";
import { vouchButton, vouchNotice } from "./vouching.ts";
import { evidenceWords } from "./words.ts";

type Claim = NonNullable<Why["claim"]>;
type Citation = Claim["evidence"][number];

export function citedValue({ value, path, key, match }: Citation): string {
  if (key === undefined && match === undefined) return path ? evidenceWords.wholeFile : evidenceWords.succeeded;
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function showInGraph(id: string): View {
  const elsewhere = route.value.path[1] !== "graph";
  const show = () => go(nodeHref(id));
  return elsewhere && htm`<${IconButton} icon="evidence" label=${evidenceWords.showInGraph} onClick=${show} />`;
}

export function ClaimPanel({ id, back }: { id: string; back: string }): View {
  const body = loaded(useQuery("why", { id }), (why) => why.claim && claimDetails(why.claim, why));
  return htm`<${Panel} kind=${kindWords.claim} id=${id} back=${back} actions=${showInGraph(id)}>${body}<//>`;
}

function claimDetails({ id, text, actor, time, evidence, retracted, archived }: Claim, why: Why): View {
  const ending = (label: string, dialog: (props: { id: string }) => View) =>
    htm`<${Button} label=${label} onClick=${() => openDialog(dialog, { id })} />`;
  const unarchive = () => attempt("archive", { id, undo: true });
  // Its own vouch has a notice. The first caveat would say the same.
  const caveats = why.caveats?.slice(why.vouched ? 1 : 0);
  return htm`
    <div class="stack">
      <h2 class="record-title">${text}</h2>
      <div class="cluster soft small">
        <${Status} status=${why.status} /><${Person} name=${actor} /><${Age} time=${time} />
      </div>
      ${caveats?.map((caveat) => htm`<p class="soft">${caveat}</p>`)}
      ${retracted?.reason && htm`<p class="soft">${retracted.reason}</p>`}
    </div>
    ${someCards(evidence, citationCard, 3)}
    ${breakage(why)}
    ${why.status === "stale" && htm`<div class="cluster">${vouchButton(why)}</div>`}
    ${vouchNotice(why)}
    <${Quotes} claim=${id} />
    <${MetricPlot} claim=${id} citedRuns=${evidence.map(({ run }) => run)} />
    ${chain(why)}
    <${Resting} id=${id} />
    <div class="cluster">
      ${!retracted && !archived && ending(evidenceWords.archive, ArchiveDialog)}
      ${!retracted && archived && htm`<${Button} label=${evidenceWords.unarchive} onClick=${unarchive} />`}
      ${!retracted && ending(evidenceWords.retract, RetractDialog)}
    </div>
  `;
}

function Quotes({ claim }: { claim: string }): View {
  return quotesSection(useQuery("evidence_graph", { id: claim }).data?.nodes ?? [], claim);
}

/** It leads to the file that holds the value, or else to the run. */
function citationCard(citation: Citation): View {
  const { run, path, key, match } = citation;
  return htm`
    <a class="citation card" href=${path ? outputHref(run, path) : evidenceHref("run", run)}>
      <strong class="clamp">${citedValue(citation)}</strong>
      <code class="muted">${[run, path, key, match].filter(Boolean).join(" › ")}</code>
    </a>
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
