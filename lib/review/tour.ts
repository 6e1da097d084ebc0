import * as z from "zod/mini";
import { CockpitError } from "../base/errors.ts";
import { defineOperation } from "../core/operation.ts";
import { readText } from "../store/text_file.ts";

/** Where Understand-Anything leaves its description of a repository. With both folders, it keeps the first up to date. */
const GRAPH_FILES = [".understand-anything/knowledge-graph.json", ".ua/knowledge-graph.json"];

interface Graph {
  nodes?: { id: string; filePath?: string | null; summary?: string | null }[] | null;
  tour?: { order?: number | null; title: string; description?: string | null; nodeIds?: string[] | null }[] | null;
}

interface Step {
  title: string;
  description: string;
  files: { path: string; summary: string }[];
}

function parseGraph(text: string, path: string): Graph {
  const maybeText = z.nullish(z.string());
  const node = z.object({ id: z.string(), filePath: maybeText, summary: maybeText });
  const step = z.object({
    order: z.nullish(z.number()),
    title: z.string(),
    description: maybeText,
    nodeIds: z.nullish(z.array(z.string())),
  });
  try {
    return z.object({ nodes: z.nullish(z.array(node)), tour: z.nullish(z.array(step)) }).parse(JSON.parse(text.trim()));
  } catch (cause) {
    const problem = cause instanceof SyntaxError ? cause.message : "its `tour` or `nodes` have another shape";
    throw new CockpitError("damaged", `${path} cannot be read: ${problem}`, "Generate it again, or correct it", {
      cause,
    });
  }
}

function readGraph(root: string): Graph {
  for (const path of GRAPH_FILES) {
    const text = readText(`${root}/${path}`);
    if (text !== undefined) return parseGraph(text, path);
  }
  return {};
}

function stepsOf(graph: Graph): Step[] {
  const nodes = new Map(graph.nodes?.map((node) => [node.id, node]));
  const steps = (graph.tour ?? []).toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0));
  return steps.map(({ title, description, nodeIds }) => ({
    title,
    description: description ?? "",
    files: (nodeIds ?? []).map((id) => ({
      path: nodes.get(id)?.filePath ?? id.replace(/^file:/, ""),
      summary: nodes.get(id)?.summary ?? "",
    })),
  }));
}

function stepText({ title, description, files }: Step): string {
  return [`${title}:`, description, ...files.map(({ path, summary }) => `  ${path}  ${summary}`.trimEnd())].join("\n");
}

export const tour = defineOperation({
  name: "tour",
  summary: "Walk through the architecture tour that Understand-Anything wrote for this repository",
  effect: "read",
  input: {},
  pages: ["steps"],
  cli: { example: "cockpit tour" },
  mcp: { tool: "cockpit_tour", set: "all" },
  run: (_input, { workspace }) => ({ steps: stepsOf(readGraph(workspace.root)) }),
  render: ({ steps }) => steps.map(stepText).join("\n\n") || `There is no tour. One is read from ${GRAPH_FILES[0]}.`,
});
