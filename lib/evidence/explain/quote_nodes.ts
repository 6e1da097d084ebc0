// The lines of documents that quote claims, as the last column of the evidence graph.

import { CockpitError } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Evidence } from "../evidence.ts";
import { openDocument } from "../quotes/find_quotes.ts";
import { type Quote, showQuote } from "../quotes/quote.ts";
import { reviewQuotes } from "../quotes/review_quotes.ts";
import { isBroken, reason, type Verdict, verdictOf } from "../verdicts/verdict.ts";
import type { Graph, GraphNode } from "./graph.ts";

const LINE_BYTES_MAX = 1_000;

/** A quote is broken by what broke its claim, or else is a cause of its own, as a wrong number is. */
function verdictOfQuote(id: string, quote: Quote, claim: GraphNode | undefined): Verdict & Pick<GraphNode, "cause"> {
  if (quote.status === "valid") return verdictOf([]);
  if (claim?.status === quote.status) return { status: claim.status, reasons: claim.reasons };
  const status = quote.status === "unverified" ? "unverified" : "stale";
  return { ...verdictOf([reason(id, showQuote(quote), { status })]), cause: true };
}

/** Adds the quotes of the graph's claims. The `whole` graph also gets those that name a retracted or unknown claim. */
export async function withQuotes(evidence: Evidence, graph: Graph, { whole }: { whole: boolean }): Promise<Graph> {
  const byId = new Map(graph.nodes.map((node) => [node.id, node]));
  const quotes = (await reviewQuotes(evidence.session)).quotes.filter(({ claim }) => whole || byId.has(claim));
  const nodes = [...graph.nodes];
  const edges = [...graph.edges];
  for (const [path, inDocument] of Map.groupBy(quotes, ({ path }) => path)) {
    const document = openDocument(evidence, path);
    const lines = document instanceof CockpitError ? [] : document.lines;
    const timesQuoted = new Map<string, number>();
    for (const quote of inDocument) {
      // Counted, and not named by its line, so that its id outlasts an edit further up.
      const count = (timesQuoted.get(quote.name) ?? 0) + 1;
      timesQuoted.set(quote.name, count);
      const id = `quote:${path}:${quote.name}:${count}`;
      const claim = byId.get(quote.claim);
      const label = clip(oneLine(lines[quote.line - 1]?.text ?? "").trim(), LINE_BYTES_MAX) || quote.name;
      const node: GraphNode = { id, kind: "quote", label, quote, ...verdictOfQuote(id, quote, claim) };
      nodes.push(node);
      if (claim) edges.push({ from: claim.id, to: id, broken: claim.status !== "valid" && isBroken(node) });
    }
  }
  return { nodes, edges };
}
