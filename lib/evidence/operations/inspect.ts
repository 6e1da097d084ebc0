import { CockpitError } from "../../base/errors.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import { type Citation, hasSelector, showAddress } from "../claims/claim_record.ts";
import { openEvidence } from "../evidence.ts";
import { explain, showExplanation } from "../explain/explanation.ts";
import { evidenceGraph } from "../explain/graph.ts";
import { addressFields } from "./claim.ts";

const at = field.optional(field.id("As it stood at this event"));

export const why = defineOperation({
  name: "why",
  summary: "Show what a claim rests on, down to each function, and the change that broke it",
  effect: "read",
  input: { id: field.id("A claim, a run, or a task or ADR that cites one"), at },
  cli: { positional: ["id"], example: "cockpit why claim-7k2m" },
  mcp: { tool: "cockpit_why", set: "all" },
  run: ({ id, at }, session) => explain(openEvidence(sessionAt(session, at)), id),
  render: showExplanation,
});

export const graph = defineOperation({
  name: "evidence_graph",
  summary: "The graph from functions and data, through runs, to claims and what rests on them",
  effect: "read",
  input: { id: field.optional(field.id("Only what touches this run or claim")), at },
  async run({ id, at }, session) {
    const evidence = openEvidence(sessionAt(session, at));
    const focus = id && evidence.require(id).id;
    const graph = await evidenceGraph(evidence, focus);
    // The documents as they were at a past event are not kept.
    return await evidence.session.fact({
      async look() {
        const { withQuotes } = await import("../explain/quote_nodes.ts");
        return await withQuotes(evidence, graph, { whole: !focus });
      },
      recall: () => Promise.resolve(graph),
    });
  },
  render: ({ edges }) => edges.map(({ from, to, broken }) => `${from} ${broken ? "-/->" : "-->"} ${to}`).join("\n"),
});

export const metric = defineOperation({
  name: "metric",
  summary: "Follow one number across the runs that wrote it",
  effect: "read",
  input: { claim: field.optional(field.id("Take the place from this claim")), ...addressFields, at },
  pages: ["points"],
  cli: { positional: ["claim"], example: "cockpit metric --path results.json --key test.acc" },
  async run({ claim, path, key, match, at }, session) {
    const evidence = openEvidence(sessionAt(session, at));
    const address: Citation | undefined = claim
      ? evidence.requireClaim(claim).evidence.find(hasSelector)
      : { run: "", path, key, match };
    if (!claim && !(path && hasSelector(address!))) {
      throw new CockpitError(
        "usage",
        "There is no value to follow",
        "Name a claim, or give --path with --key or --match",
      );
    }
    if (!address) return { name: "", points: [] };
    const { metricAcrossRuns } = await import("../explain/metric.ts");
    return { name: showAddress(address), points: await metricAcrossRuns(evidence, address) };
  },
  render: ({ name, points }) =>
    points.length === 0 ? "No run wrote a number there." : [
      name,
      ...points.map(({ run, value, status, command }) =>
        `${run}  ${String(value).padEnd(20)}  ${status.padEnd(10)}  ${command}`
      ),
    ].join("\n"),
});
