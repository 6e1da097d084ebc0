// The lines of papers and other documents that quote a claim.

import { Command } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { listSection, Panel } from "../../ui/layout.ts";
import { Badge } from "../../ui/marks.ts";
import { evidenceHref } from "./addresses.ts";
import { statusLabel, toneOf } from "./graph/cards.ts";
import { type GraphNode, placeOf } from "./graph/model.ts";
import { recordRow } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

function quoteCard(node: GraphNode): View {
  const quote = node.quote!;
  return htm`
    <article key=${node.id} class="card stack quotation">
      <header class="cluster">
        <a class="link" href=${evidenceHref("quote", node.id)}><code>${placeOf(quote)}</code></a>
        <span class="grow truncate muted small">${quote.section}</span>
        <${Badge} tone=${toneOf(node)} text=${statusLabel(node)} />
      </header>
      <blockquote>${node.label}</blockquote>
      ${quote.message && htm`<p class="${toneOf(node)} toned small">${quote.message}</p>`}
      ${quote.unchecked && htm`<p class="muted small">${evidenceWords.notChecked(quote.unchecked.join(", "))}</p>`}
    </article>
  `;
}

/** The quotes of one claim, those that are out of date first. */
export function quotesSection(nodes: GraphNode[], claim: string): View {
  const own = nodes.filter(({ quote }) => quote?.claim === claim)
    .sort((a, b) => Number(a.status === "valid") - Number(b.status === "valid"));
  return listSection(evidenceWords.quotedIn, own, quoteCard, { cards: true, atFirst: 3 });
}

export function QuotePanel({ node, nodes, back }: { node: GraphNode; nodes: GraphNode[]; back: string }): View {
  const quote = node.quote!;
  const claims = nodes.filter(({ id }) => id === quote.claim).map((claim) => ({ ...claim, text: claim.label }));
  const repair = htm`<p class="muted">${evidenceWords.repairQuote}</p><${Command} text="cockpit quotes --update" />`;
  return htm`
    <${Panel} kind=${evidenceWords.quote} id=${placeOf(quote)} back=${back}>
      <div class="stack">${quoteCard(node)}${quote.status === "wrong" && claims.length > 0 && repair}</div>
      ${listSection(evidenceWords.quotedClaim, claims, recordRow)}
    <//>
  `;
}
