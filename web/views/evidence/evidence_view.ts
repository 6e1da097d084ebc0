import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { href, hrefWithin, route } from "../../shell/router.ts";
import { Filter } from "../../ui/filter.ts";
import { htm, type View } from "../../ui/html.ts";
import { Page, Panel } from "../../ui/layout.ts";
import { Gone, loaded } from "../../ui/states.ts";
import { kindWords, viewWords } from "../../words/common.ts";
import { phraseFor } from "../../words/language.ts";
import { ClaimPanel } from "./claim_panel.ts";
import { CompareTab, Conditions } from "./compare/compare_tab.ts";
import { ReviewTab } from "./findings.ts";
import { DetailSwitch, EvidenceGraph } from "./graph/graph.ts";
import { Grounds } from "./grounds.ts";
import { HypothesesTab } from "./hypotheses.ts";
import { InputPanel } from "./input_panel.ts";
import { ClaimsTab, RunsTab } from "./lists.ts";
import { PlanTab } from "./plan.ts";
import { QuotePanel } from "./quotes.ts";
import { RunPanel } from "./run_panel.ts";
import { TourTab } from "./tour.ts";
import { evidenceWords } from "./words.ts";

const TABS = {
  graph: GraphTab,
  claims: ClaimsTab,
  runs: RunsTab,
  compare: CompareTab,
  hypotheses: HypothesesTab,
  plan: PlanTab,
  review: ReviewTab,
  tour: TourTab,
};
type ByTab = Partial<Record<keyof typeof TABS, unknown>>;
const PANELS: ByTab = { graph: NodePanel, claims: ClaimPanel, runs: RunPanel, compare: RunPanel };
const ACTIONS: ByTab = { graph: DetailSwitch, claims: Filter, runs: Filter, compare: Conditions };

export function EvidenceView(): View {
  const [, named, openId] = route.value.path;
  const names = Object.keys(TABS) as (keyof typeof TABS)[];
  const tab = names.find((name) => name === named) ?? "graph";
  const tabs = names.map((name) => ({
    href: href(["evidence", name]),
    label: evidenceWords[name],
    current: name === tab,
  }));
  const actions = ACTIONS[tab] && htm`<${ACTIONS[tab]} />`;
  const panel = openId && PANELS[tab] && htm`<${PANELS[tab]} id=${openId} back=${hrefWithin("evidence", tab)} />`;
  return htm`
    <${Page} title=${viewWords.evidence} tabs=${tabs} actions=${actions} panel=${panel}>
      <${TABS[tab]} openId=${openId} />
    <//>
  `;
}

function GraphTab({ openId }: { openId?: string }): View {
  return loaded(useQuery("evidence_graph", {}), (graph) => htm`<${EvidenceGraph} graph=${graph} openId=${openId} />`);
}

function NodePanel({ id, back }: { id: string; back: string }): View {
  const nodes = useQuery("evidence_graph", {}).data?.nodes;
  if (/^(file|function):/.test(id)) return htm`<${InputPanel} id=${id} nodes=${nodes ?? []} back=${back} />`;
  if (id.startsWith("claim-")) return htm`<${ClaimPanel} id=${id} back=${back} />`;
  if (id.startsWith("run-")) return htm`<${RunPanel} id=${id} back=${back} />`;
  const node = nodes?.find((node) => node.id === id);
  if (!node) return htm`<${Panel} kind=${viewWords.evidence} id=${id} back=${back}>${nodes && htm`<${Gone} />`}<//>`;
  if (node.quote) return htm`<${QuotePanel} node=${node} nodes=${nodes} back=${back} />`;
  return htm`
    <${Panel} kind=${phraseFor(kindWords, node.kind)} id=${id} back=${back}>
      <h2 class="record-title"><a class="link" href=${recordHref(node.kind, id)}>${node.label}</a></h2>
      ${node.kind !== "premise" && htm`<${Grounds} id=${id} />`}
    <//>
  `;
}
