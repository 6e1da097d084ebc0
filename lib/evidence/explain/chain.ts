import { clip, oneLine } from "../../base/text.ts";
import { showCaveats } from "../claims/claim_record.ts";
import { isBroken, type Status } from "../verdicts/verdict.ts";
import type { Graph } from "./graph.ts";

/** One line of the tree of what a record rests on. */
export interface Link {
  depth: number;
  id: string;
  kind: string;
  label: string;
  status: Status;
  caveats?: string[];
  /** What the line above takes from this one. */
  gives?: string;
  /** For a changed function or file, how it changed. */
  cause?: string;
}

function isInput({ kind }: { kind: string }): boolean {
  return kind === "function" || kind === "file";
}

/** Walks down from a record. Where it is broken, inputs that have no part in that are left out. */
export function chainFrom({ nodes, edges }: Graph, id: string): Link[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const grounds = Map.groupBy(edges, ({ to }) => to);
  const showsAll = !isBroken(byId.get(id)!);
  const opened = new Set<string>();
  const chain: Link[] = [];
  const pending = [{ from: id, broken: true, label: undefined as string | undefined, depth: 0 }];
  for (let edge = pending.pop(); edge; edge = pending.pop()) {
    const node = byId.get(edge.from)!;
    const { depth, broken, label: gives } = edge;
    if (isInput(node) && !broken && !showsAll) continue;
    const label = node.kind === "function" ? `${node.label} in ${node.path}` : node.label;
    // One input can be changed for an older run and not for this one.
    const status = isInput(node) && !broken ? "valid" : node.status;
    const cause = isInput(node) && broken ? node.reasons[0]?.cause : undefined;
    chain.push({ depth, id: node.id, kind: node.kind, label, status, caveats: node.caveats, gives, cause });
    if (opened.has(node.id)) continue;
    opened.add(node.id);
    const below = (grounds.get(node.id) ?? []).toSorted((a, b) => Number(b.broken) - Number(a.broken));
    pending.push(...below.reverse().map(({ from, broken, label }) => ({ from, broken, label, depth: depth + 1 })));
  }
  return chain;
}

export function showLink({ depth, id, kind, label, status, caveats, gives, cause }: Link): string {
  const given = gives ? ` → ${clip(oneLine(gives), 200)}` : "";
  const record = `${id} (${status}): ${clip(oneLine(label), 200)}${showCaveats({ caveats })}${given}`;
  const text = isInput({ kind }) ? cause ?? label : record;
  return depth === 0 ? text : `${"  ".repeat(Math.min(depth, 20) - 1)}└ ${text}`;
}
