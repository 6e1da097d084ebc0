import { Graph, layout } from "@dagrejs/dagre";
import type { Card, Wire } from "./model.ts";

/** Functions listed on a file's card; the rest are counted. */
export const FUNCTIONS_LISTED = 5;
const CARD_PX = 172;
const LINE_PX = 20;
/** Wires that climb further than this share one straight trunk, where their curves would smear into a band. */
const TRUNK_PX_MIN = 600;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Map<string, Box>;
  /** SVG path data, by `wireKey`. */
  paths: Map<string, string>;
}

type Point = { x: number; y: number };

export function wireKey({ from, to }: Wire): string {
  return `${from}\n${to}`;
}

function sizeOf({ node, functions }: Card): { width: number; height: number } {
  if (node.kind !== "file") return { width: CARD_PX, height: node.kind === "run" ? 66 : 82 };
  const lines = Math.min(functions.length, FUNCTIONS_LISTED + 1);
  return { width: CARD_PX, height: 30 + (lines && lines * LINE_PX + 4) };
}

/** Equal for graphs that lay out alike, whatever their statuses, so that nothing moves when a chain breaks. */
function shapeOf(cards: Card[], wires: Wire[]): string {
  return JSON.stringify([
    cards.map((card) => `${card.node.id} ${sizeOf(card).height}`).sort(),
    wires.map(wireKey).sort(),
  ]);
}

/** The latest layouts by shape. Most changes leave the shape as it is, and laying out is the slow part of drawing. */
const remembered = new Map<string, Layout>();
const REMEMBERED_MAX = 4;

export function layOut(cards: Card[], wires: Wire[]): Layout {
  const shape = shapeOf(cards, wires);
  const found = remembered.get(shape) ?? layOutAnew(cards, wires);
  remembered.delete(shape);
  remembered.set(shape, found);
  if (remembered.size > REMEMBERED_MAX) remembered.delete(remembered.keys().next().value!);
  return found;
}

export function boxAround(boxes: Box[]): Box | undefined {
  if (boxes.length === 0) return undefined;
  const [x, y] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  const right = Math.max(...boxes.map(({ x, width }) => x + width));
  const bottom = Math.max(...boxes.map(({ y, height }) => y + height));
  return { x, y, width: right - x, height: bottom - y };
}

/** Left to right: what is rested on comes before what rests on it. */
function layOutAnew(cards: Card[], wires: Wire[]): Layout {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 12, edgesep: 4, ranksep: 48 });
  for (const card of cards.toSorted((a, b) => a.node.id.localeCompare(b.node.id))) {
    graph.setNode(card.node.id, sizeOf(card));
  }
  for (const { from, to } of wires.toSorted((a, b) => wireKey(a).localeCompare(wireKey(b)))) {
    graph.setEdge(from, to, {});
  }
  layout(graph);

  const boxes = new Map(cards.map(({ node: { id } }) => {
    const { x, y, width, height } = graph.node(id) as Box;
    return [id, { x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height }];
  }));
  const paths = new Map(wires.map((wire) => {
    const bends: Point[] = graph.edge(wire.from, wire.to).points.slice(1, -1);
    return [wireKey(wire), pathThrough(boxes.get(wire.from)!, bends, boxes.get(wire.to)!)];
  }));
  const { width, height } = graph.graph() as Box;
  return { width, height, boxes, paths };
}

/** Every second bend lies in a column of cards. The wire runs level past those, and curves only in the gaps. */
function pathThrough(from: Box, bends: Point[], to: Box): string {
  let at = { x: from.x + from.width, y: from.y + from.height / 2 };
  let path = `M${at.x} ${at.y}`;
  function curveTo({ x, y }: Point): void {
    const middle = (at.x + x) / 2;
    if (Math.abs(y - at.y) < TRUNK_PX_MIN) {
      path += `C${middle} ${at.y} ${middle} ${y} ${x} ${y}`;
      return;
    }
    const turn = Math.sign(y - at.y) * (middle - at.x);
    path += `Q${middle} ${at.y} ${middle} ${at.y + turn}V${y - turn}Q${middle} ${y} ${x} ${y}`;
  }
  for (const { x, y } of bends.filter((_, index) => index % 2 === 1)) {
    curveTo({ x: x - CARD_PX / 2, y });
    at = { x: x + CARD_PX / 2, y };
    path += `H${at.x}`;
  }
  curveTo({ x: to.x, y: to.y + to.height / 2 });
  return path;
}
