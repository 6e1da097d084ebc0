// From the server's nodes and edges to what is drawn: a readable part of them, with functions gathered by file.

import type { Result } from "../../../data/api.ts";
import { GRAPH_NODES_MAX } from "../../../limits.ts";

export type Graph = Result<"evidence_graph">;
export type GraphNode = Graph["nodes"][number];
type Edge = Graph["edges"][number];

/** A record, or a file with those of its functions that ran. */
export interface Card {
  node: GraphNode;
  functions: GraphNode[];
}

export interface Wire {
  from: string;
  to: string;
  broken: boolean;
}

export function isBroken({ status }: { status: string }): boolean {
  return status === "stale" || status === "unverified";
}

function reach(
  start: string,
  edgesBy: Map<string, Edge[]>,
  end: "from" | "to",
  found = new Set<string>(),
): Set<string> {
  const pending = [start];
  // Broken edges first, so that where the room runs out it is never the cause that is left out.
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    if (found.has(id)) continue;
    found.add(id);
    const edges = (edgesBy.get(id) ?? []).toSorted((a, b) => Number(a.broken) - Number(b.broken));
    for (const edge of edges) pending.push(edge[end]);
  }
  return found;
}

/** A node, all that it rests on, and all that rests on it. */
export function relatedTo(id: string, { edges }: Graph): Set<string> {
  return reach(id, Map.groupBy(edges, ({ to }) => to), "from").union(
    reach(id, Map.groupBy(edges, ({ from }) => from), "to"),
  );
}

/** Of a large graph, whole chains while they fit: those of the open record, else the broken, then the newest. */
export function readablePart(graph: Graph, openId: string | undefined): Graph {
  const { nodes, edges } = graph;
  if (nodes.length <= GRAPH_NODES_MAX) return graph;
  const grounds = Map.groupBy(edges, ({ to }) => to);
  const records = nodes.filter(({ kind, path }) => kind !== "run" && !path).reverse();
  const chosen = new Set<string>();
  const drawnFrom = (roots: string[]) => {
    for (const id of roots) if (chosen.size < GRAPH_NODES_MAX) reach(id, grounds, "from", chosen);
    return new Set(chosen.values().take(GRAPH_NODES_MAX));
  };
  let drawn = drawnFrom([...records.filter(isBroken), ...records].map(({ id }) => id));
  // Opening a record that is in view must not rearrange the view.
  if (openId && !drawn.has(openId) && nodes.some(({ id }) => id === openId)) {
    chosen.clear();
    drawn = drawnFrom([...relatedTo(openId, graph)]);
  }
  return only(graph, drawn);
}

/** What is broken, from its cause on. A wrong quote is its own cause, and keeps the claim that it misquotes. */
export function brokenPart(graph: Graph): Graph {
  // In a fresh clone much is unverified, which must not crowd out what is stale.
  const { stale, unverified = [] } = Object.groupBy(graph.nodes, ({ status }) => status);
  const broken = stale ?? unverified;
  return only(graph, new Set(broken.flatMap(({ id, quote }) => quote ? [id, quote.claim] : [id])));
}

/** Each level of detail adds to the one before: what is claimed, the runs behind it, the code and data behind those. */
export const DETAILS = ["claims", "runs", "code"] as const;

export function atDetail(graph: Graph, detail: typeof DETAILS[number]): Graph {
  if (detail === "code") return graph;
  const kept = graph.nodes.filter(({ kind, path }) => !path && (detail === "runs" || kind !== "run"));
  return only(graph, new Set(kept.map(({ id }) => id)));
}

function only({ nodes, edges }: Graph, ids: Set<string>): Graph {
  return {
    nodes: nodes.filter(({ id }) => ids.has(id)),
    edges: edges.filter(({ from, to }) => ids.has(from) && ids.has(to)),
  };
}

/** A function is drawn on its file's card. */
export function cardIdOf({ id, path }: GraphNode): string {
  return path ? `file:${path}` : id;
}

/** Whether an id in the address means this node, or the card that it is drawn on. */
export function isNamed(node: GraphNode, id: string | undefined): boolean {
  return node.id === id || cardIdOf(node) === id;
}

export function placeOf({ path, line }: NonNullable<GraphNode["quote"]>): string {
  return `${path}:${line}`;
}

export function cardsAndWires({ nodes, edges }: Graph): { cards: Card[]; wires: Wire[] } {
  const cardIds = new Map(nodes.map((node) => [node.id, cardIdOf(node)]));
  const cards = Array.from(Map.groupBy(nodes, cardIdOf), ([id, members]): Card => {
    const { path = "" } = members[0]!;
    const functions = members.filter(({ kind }) => kind === "function");
    const file: GraphNode = { id, kind: "file", label: path, path, status: "valid", reasons: [] };
    return { node: members.find((node) => node.id === id) ?? file, functions };
  });
  const wires = new Map<string, Wire>();
  for (const edge of edges) {
    const [from, to] = [cardIds.get(edge.from)!, cardIds.get(edge.to)!];
    const key = `${from}\n${to}`;
    wires.set(key, { from, to, broken: edge.broken || wires.get(key)?.broken === true });
  }
  return { cards, wires: withoutShortcuts([...wires.values()]) };
}

/** Resting on is transitive, so a wire that a longer way implies is only clutter. A broken one needs a broken way. */
function withoutShortcuts(wires: Wire[]): Wire[] {
  const anyWay = Map.groupBy(wires, ({ from }) => from);
  const brokenWay = Map.groupBy(wires.filter(({ broken }) => broken), ({ from }) => from);
  return wires.filter((wire) => {
    const onward = wire.broken ? brokenWay : anyWay;
    const reached = new Set([wire.from]);
    for (const other of onward.get(wire.from)!) if (other !== wire) reach(other.to, onward, "to", reached);
    return !reached.has(wire.to);
  });
}
