import { useMemo } from "preact/hooks";
import { iconOf } from "../../../shell/records.ts";
import { href } from "../../../shell/router.ts";
import { classes, htm, type View } from "../../../ui/html.ts";
import { Icon } from "../../../ui/icon.ts";
import { Empty } from "../../../ui/states.ts";
import { kindWords, statusWords, words } from "../../../words/common.ts";
import { phraseFor } from "../../../words/language.ts";
import { evidenceWords } from "../words.ts";
import { type Box, FUNCTIONS_LISTED, layOut, shapeOf, wireKey } from "./layout.ts";
import { type Card, cardsAndWires, type Graph, type GraphNode, isBroken, readablePart, relatedTo } from "./model.ts";
import { Viewport } from "./viewport.ts";

export function nodeHref(id: string): string {
  return href(["evidence", "graph", id]);
}

export function NoClaims(): View {
  return htm`<${Empty} icon="evidence" title=${evidenceWords.noClaims} text=${evidenceWords.noClaimsHint} command='cockpit claim "Accuracy is 91%" --run RUN --path results.json --key acc' />`;
}

/** Opening a node dims all that is unrelated to it. */
export function EvidenceGraph({ graph, openId }: { graph: Graph; openId?: string }): View {
  const part = useMemo(() => readablePart(graph, openId), [graph, openId]);
  const { cards, wires } = useMemo(() => cardsAndWires(part), [part]);
  const layout = useMemo(() => layOut(cards, wires), [shapeOf(cards, wires)]);
  if (cards.length === 0) return htm`<${NoClaims} />`;

  const opened = part.nodes.filter(({ id, path }) => id === openId || `file:${path}` === openId);
  const related = new Set(opened.flatMap(({ id }) => [...relatedTo(id, part)]));
  const lit = new Set(part.nodes.filter(({ id }) => related.has(id)).map(({ id, path }) => path ? `file:${path}` : id));
  const dimmed = (...ids: string[]) => lit.size > 0 && !ids.every((id) => lit.has(id));
  const boxOf = ({ node }: Card) => layout.boxes.get(node.id)!;
  return htm`
    <${Verdict} graph=${graph} />
    <${Viewport} size=${layout} openId=${openId}>
      <svg width=${layout.width} height=${layout.height} aria-hidden="true">
        ${
    wires.toSorted((a, b) => Number(a.broken) - Number(b.broken)).map((wire) =>
      htm`<path key=${wireKey(wire)} d=${layout.paths.get(wireKey(wire))} class=${
        classes("wire", wire.broken && "broken", dimmed(wire.from, wire.to) ? "dimmed" : lit.size > 0 && "lit")
      } />`
    )
  }
      </svg>
      ${
    cards.toSorted((a, b) => boxOf(a).x - boxOf(b).x || boxOf(a).y - boxOf(b).y).map((card) =>
      htm`<${CardView} key=${card.node.id} card=${card} box=${boxOf(card)} openId=${openId} dimmed=${
        dimmed(card.node.id)
      } />`
    )
  }
    <//>
    ${part !== graph && htm`<p class="graph-note">${evidenceWords.partial(part.nodes.length, graph.nodes.length)}</p>`}
  `;
}

/** What the colours say, in words. */
function Verdict({ graph: { nodes } }: { graph: Graph }): View {
  const claims = nodes.filter(({ kind, status }) =>
    kind === "claim" && status !== "archived" && status !== "retracted"
  );
  const { stale = [], unverified = [] } = Object.groupBy(claims, ({ status }) => status);
  const doubted = nodes.filter((node) => isBroken(node) && !node.path && node.kind !== "run");
  const causes = [...new Set(doubted.flatMap(({ reasons }) => reasons.map(({ cause }) => cause)))];
  const headline = stale.length > 0
    ? evidenceWords.someStale(stale.length, claims.length)
    : unverified.length > 0
    ? evidenceWords.someUnverified(unverified.length)
    : doubted.length > 0
    ? evidenceWords.someRecheck(doubted.length)
    : claims.length > 0 && evidenceWords.allHold(claims.length);
  const tone = stale.length > 0 ? "bad" : doubted.length > 0 ? "warn" : "good";
  const detail = [...causes.slice(0, 2), ...causes.length > 2 ? [words.more(causes.length - 2)] : []].join("; ");
  return headline && htm`<div class=${classes("banner verdict", tone)} role="status">
    <${Icon} name=${tone === "good" ? "done" : "warning"} tone=${tone} />
    <strong>${headline}</strong>
    <p class="soft">${tone === "good" ? evidenceWords.allHoldHint : detail}</p>
  </div>`;
}

function toneOf({ status, kind, path }: GraphNode): string {
  if (status === "stale") return "bad";
  if (status === "unverified") return "warn";
  return status === "valid" && !path && kind !== "premise" ? "good" : "neutral";
}

function CardView(
  { card: { node, functions }, box, openId, dimmed }: { card: Card; box: Box; openId?: string; dimmed: boolean },
): View {
  const style = { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` };
  const link = (to: GraphNode) => ({
    href: nodeHref(to.id),
    title: to.label,
    draggable: false,
    "aria-current": to.id === openId ? "true" : undefined,
  });
  if (node.kind !== "file") {
    const tone = toneOf(node);
    return htm`<a class=${
      classes("node", node.kind, tone, node.cause && "cause", dimmed && "dimmed")
    } style=${style} ...${link(node)}>
      <span class="node-kind">
        <${Icon} name=${iconOf(node.kind)} /><span class="grow">${phraseFor(kindWords, node.kind)}</span>
        ${(node.kind !== "premise" || node.cause) && htm`<span class="toned">${statusWords[node.status]}</span>`}
      </span>
      <span class="clamp">${node.label}</span>
    </a>`;
  }
  const line = (input: GraphNode) =>
    htm`<a key=${input.id} class=${classes("node-line", toneOf(input), input.cause && "cause")} ...${link(input)}>
    <${Icon} name=${iconOf(input.kind)} /><span class="grow truncate">${input.label}</span>
    ${
      input.cause &&
      htm`<span class="node-flag">${input.status === "stale" ? statusWords.changed : statusWords.unverified}</span>`
    }
  </a>`;
  const ranked = functions.toSorted((a, b) =>
    Number(isBroken(b)) - Number(isBroken(a)) || a.label.localeCompare(b.label)
  );
  const listed = ranked.length > FUNCTIONS_LISTED + 1 ? ranked.slice(0, FUNCTIONS_LISTED) : ranked;
  return htm`<div class=${
    classes("node file", toneOf([node, ...functions].find(isBroken) ?? node), dimmed && "dimmed")
  } style=${style}>
    ${[node, ...listed].map(line)}
    ${listed !== ranked && htm`<span class="node-line muted">${words.more(ranked.length - listed.length)}</span>`}
  </div>`;
}
