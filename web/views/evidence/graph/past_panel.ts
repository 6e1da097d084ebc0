// A node in replay. The panel shows only what the graph of that moment holds: any other request would give the present.

import { iconOf, nodeHref } from "../../../shell/records.ts";
import { classes, htm, type View } from "../../../ui/html.ts";
import { listSection, Panel } from "../../../ui/layout.ts";
import { Badge } from "../../../ui/marks.ts";
import { Row } from "../../../ui/rows.ts";
import { kindWords, viewWords, words } from "../../../words/common.ts";
import { phraseFor } from "../../../words/language.ts";
import { cardHref } from "../addresses.ts";
import { evidenceWords } from "../words.ts";
import { statusLabel, toneOf } from "./cards.ts";
import { cardsAndWires, type Graph, type GraphNode, isBroken, isNamed } from "./model.ts";

export function PastPanel({ graph, id }: { graph: Graph; id: string }): View {
  const members = graph.nodes.filter((node) => isNamed(node, id));
  // A file whose functions ran has a card, but no node of its own.
  const node = members.find((member) => member.id === id) ??
    cardsAndWires({ nodes: members, edges: [] }).cards[0]?.node;
  const kind = node ? phraseFor(kindWords, node.kind) : viewWords.evidence;
  return htm`
    <${Panel} kind=${kind} id=${node?.path ?? id} back=${cardHref(undefined)}>
      ${node ? pastDetails(graph, node, members) : htm`<p class="muted">${evidenceWords.notThen}</p>`}
      <a class="link" href=${nodeHref(id)}>${evidenceWords.leaveReplay}</a>
    <//>
  `;
}

function pastDetails({ nodes, edges }: Graph, node: GraphNode, members: GraphNode[]): View {
  const ids = new Set(members.map(({ id }) => id));
  const worst = members.find(isBroken) ?? node;
  const causes = [...new Set(members.flatMap(({ reasons }) => reasons.map(({ cause }) => cause)))];
  function neighbours(near: "from" | "to", far: "from" | "to"): GraphNode[] {
    const found = new Set(edges.filter((edge) => ids.has(edge[near])).map((edge) => edge[far]));
    return nodes.filter(({ id }) => found.has(id)).sort((a, b) => Number(isBroken(b)) - Number(isBroken(a)));
  }
  const paragraphs = causes.map((cause) => htm`<p>${cause}</p>`);
  const notice = htm`<div class=${classes("notice", toneOf(worst))}>${paragraphs}</div>`;
  return htm`
    <div class="stack">
      <h2 class="record-title">${node.label}</h2>
      <div class="cluster muted small">${badgeOf(worst)}${evidenceWords.asItWas}</div>
      ${node.caveats?.map((caveat) => htm`<p class="soft">${caveat}</p>`)}
      ${causes.length > 0 && notice}
    </div>
    ${listSection(words.restsOn, neighbours("to", "from"), nodeRow)}
    ${listSection(evidenceWords.dependents, neighbours("from", "to"), nodeRow)}
  `;
}

function badgeOf(node: GraphNode): View {
  return htm`<${Badge} tone=${toneOf(node)} text=${statusLabel(node)} />`;
}

function nodeRow(node: GraphNode): View {
  const { id, kind, label } = node;
  const link = { href: cardHref(id), icon: iconOf(kind), title: label };
  return htm`<${Row} key=${id} class="compact" ...${link}>${badgeOf(node)}<//>`;
}
