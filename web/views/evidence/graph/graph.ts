import { useMemo, useState } from "preact/hooks";
import { storedSignal } from "../../../data/stored.ts";
import { GRAPH_NODES_MAX } from "../../../limits.ts";
import { route } from "../../../shell/router.ts";
import { Segments } from "../../../ui/buttons.ts";
import { classes, htm, type View } from "../../../ui/html.ts";
import { Empty } from "../../../ui/states.ts";
import { cardHref, isInReplay } from "../addresses.ts";
import { detailWords, evidenceWords } from "../words.ts";
import { VerdictBanner } from "./banner.ts";
import { READABLE_SCALE_MIN } from "./camera.ts";
import { CardView } from "./cards.ts";
import { type Box, boxAround, type Layout, layOut, wireKey } from "./layout.ts";
import * as model from "./model.ts";
import { PastPanel } from "./past_panel.ts";
import { Viewport } from "./viewport.ts";

type Detail = typeof model.DETAILS[number];

interface Drawing {
  part: model.Graph;
  cards: model.Card[];
  wires: model.Wire[];
  layout: Layout;
  /** Around all the cards that are broken. */
  brokenBox: Box | undefined;
}

const EXAMPLE = 'cockpit claim "Accuracy is 91%" --run RUN --path out.json --key acc';
/** Of the window's height, what the header and the banner take. */
const ABOVE_GRAPH_PX = 160;
const detail = storedSignal<Detail>("graph detail", "code");

export function DetailSwitch(): View {
  const options = model.DETAILS.map((value) => ({ value, label: detailWords[value] }));
  const set = (value: Detail) => detail.value = value;
  return htm`<${Segments} label=${evidenceWords.detail} value=${detail.value} options=${options} onChange=${set} />`;
}

export function NoClaims(): View {
  const { noClaims, noClaimsHint } = evidenceWords;
  return htm`<${Empty} icon="evidence" title=${noClaims} text=${noClaimsHint} command=${EXAMPLE} />`;
}

function drawingOf(graph: model.Graph, openId?: string): Drawing {
  const part = model.readablePart(graph, openId);
  const { cards, wires } = model.cardsAndWires(part);
  const layout = layOut(cards, wires);
  const broken = cards.filter(({ node, functions }) => [node, ...functions].some(model.isBroken));
  return { part, cards, wires, layout, brokenBox: boxAround(broken.map(({ node }) => layout.boxes.get(node.id)!)) };
}

/** Whether the broken cards, in their places among all the others, lie too far apart for the window to show. */
function scattersBreak(graph: model.Graph): boolean {
  if (graph.nodes.length > GRAPH_NODES_MAX) return true;
  return (drawingOf(graph).brokenBox?.height ?? 0) * READABLE_SCALE_MIN > innerHeight - ABOVE_GRAPH_PX;
}

/** The broken chains alone where the rest would hide them, unless the address asks otherwise or opens another node. */
function shownPart(whole: model.Graph, asked: string | undefined, openId: string | undefined): model.Graph {
  const broken = model.brokenPart(whole);
  const hasOpen = ({ nodes }: model.Graph): boolean => nodes.some((node) => model.isNamed(node, openId));
  if (broken.nodes.length === 0 || broken.nodes.length === whole.nodes.length) return whole;
  if (asked === "all" || (hasOpen(whole) && !hasOpen(broken))) return whole;
  return asked === "broken" || scattersBreak(whole) ? broken : whole;
}

/** In replay it brings its own panel, so that opening a node stays at that moment. */
export function EvidenceGraph({ graph, openId }: { graph: model.Graph; openId?: string }): View {
  if (!isInReplay()) return htm`<${DrawnGraph} graph=${graph} openId=${openId} />`;
  const { node } = route.value.query;
  return htm`
    <div class="page-body">
      <div class="content"><${DrawnGraph} graph=${graph} openId=${node} /></div>
      ${node && htm`<${PastPanel} graph=${graph} id=${node} />`}
    </div>
  `;
}

/** Opening a node dims all that is unrelated to it. */
function DrawnGraph({ graph, openId }: { graph: model.Graph; openId?: string }): View {
  const asked = route.value.query.chain;
  const whole = useMemo(() => model.atDetail(graph, detail.value), [graph, detail.value]);
  const shown = useMemo(() => shownPart(whole, asked, openId), [whole, asked, openId]);
  const { part, cards, wires, layout, brokenBox } = useMemo(() => drawingOf(shown, openId), [shown, openId]);
  // A new viewport forgets where the person had moved the old one.
  const [timesLed, setTimesLed] = useState(0);
  if (cards.length === 0) return htm`<${NoClaims} />`;

  const opened = part.nodes.filter((node) => model.isNamed(node, openId));
  const related = new Set(opened.flatMap(({ id }) => [...model.relatedTo(id, part)]));
  const lit = new Set(part.nodes.filter(({ id }) => related.has(id)).map(model.cardIdOf));
  const lighting = (...ids: string[]) => lit.size > 0 && (ids.every((id) => lit.has(id)) ? "lit" : "dimmed");

  // Broken wires are drawn last, on top; cards in reading order, which is the order of the Tab key.
  const paths = wires.toSorted((a, b) => Number(a.broken) - Number(b.broken)).map((wire) => {
    const look = classes("wire", wire.broken && "broken", lighting(wire.from, wire.to));
    return htm`<path key=${wireKey(wire)} d=${layout.paths.get(wireKey(wire))} class=${look} />`;
  });
  const placed = cards.map((card) => ({ card, box: layout.boxes.get(card.node.id)!, lighting: lighting(card.node.id) }))
    .sort((a, b) => a.box.x - b.box.x || a.box.y - b.box.y);
  return htm`
    <${VerdictBanner} graph=${graph} onLead=${() => setTimesLed(timesLed + 1)} />
    <${Viewport} key="${timesLed} ${shown === whole}" size=${layout} brokenBox=${brokenBox} openId=${openId}>
      <svg width=${layout.width} height=${layout.height} aria-hidden="true">${paths}</svg>
      ${placed.map((props) => htm`<${CardView} key=${props.card.node.id} ...${props} openId=${openId} />`)}
    <//>
    ${noteOnOmitted(part.nodes.length, whole.nodes.length, shown !== whole)}
  `;
}

function noteOnOmitted(drawn: number, total: number, onlyBroken: boolean): View {
  if (!onlyBroken) return drawn < total && htm`<p class="graph-note">${evidenceWords.partial(drawn, total)}</p>`;
  return htm`
    <p class="graph-note">
      ${evidenceWords.onlyBroken(drawn, total)}
      <a class="link" href=${cardHref(undefined, { chain: "all" })}>${evidenceWords.showRest}</a>
    </p>
  `;
}
