import { relative, resolve } from "pathe";
import * as z from "zod/mini";
import { GRAPHIFY_WAIT_MS } from "../../base/limits.ts";
import { makeLocalFolder } from "../../store/cache.ts";
import { confined, readIfPresent, statIfPresent } from "../../store/files.ts";
import type { CodeGraph, Definition, Use } from "../graph/code_graph.ts";
import { REST } from "../units.ts";
import { consult, type Contribution } from "./program.ts";

const maybeText = z.nullish(z.string());
const Links = z.optional(z.array(z.object({
  source: z.string(),
  target: z.string(),
  // Older versions store a link either way round, and its true direction here.
  _src: maybeText,
  _tgt: maybeText,
  relation: maybeText,
  confidence: maybeText,
  source_location: maybeText,
})));
const Graph = z.object({
  nodes: z.array(z.object({ id: z.string(), label: maybeText, source_file: maybeText, source_location: maybeText })),
  links: Links,
  edges: Links,
});

const USES = /^(calls|indirect_call|references|uses|inherits|extends|implements|mixes_in|embeds)$/;

/** The uses that graphify finds, in any language. Its graph is rebuilt first, which calls no model. */
export async function graphifyUses(
  { root, local }: { root: string; local: string },
  builtIn: CodeGraph,
  signal: AbortSignal,
): Promise<Contribution<Use[]> | undefined> {
  // Its files must stay out of the tree, where they would be a change that someone has to report.
  const out = confined(`${local}/graphify`, "write");
  const env = { GRAPHIFY_OUT: out, GRAPHIFY_NO_AUTO_REFRESH: "1" };
  const launch = { env, waitMs: GRAPHIFY_WAIT_MS, signal };
  if (!statIfPresent(out)) {
    // No folder is made for a program that is not installed.
    if (!await consult("graphify", { ...launch, args: ["--version"], cwd: root }, String)) return undefined;
    makeLocalFolder(local);
    Deno.mkdirSync(out, { recursive: true });
  }
  // It writes its manifest below its working folder, whatever the variable says.
  const args = ["update", root, "--force", "--no-cluster"];
  return await consult("graphify", { ...launch, args, cwd: out }, () => {
    // Versions that do not know the variable write to their usual folder.
    const bytes = readIfPresent(`${out}/graph.json`) ?? readIfPresent(`${root}/graphify-out/graph.json`);
    return usesOf(Graph.parse(JSON.parse(new TextDecoder().decode(bytes))), root, builtIn);
  });
}

function usesOf(graph: z.output<typeof Graph>, root: string, builtIn: CodeGraph): Use[] {
  const lineOf = (location: string | null | undefined): number => Number(/\d+/.exec(location ?? "")?.[0] ?? 1);
  const definitions = new Map<string, Definition>();
  for (const { id, label, source_file, source_location } of graph.nodes) {
    if (!source_file) continue;
    const path = relative(root, resolve(root, source_file));
    const plain = (label ?? id).replace(/^\.|\(\)$/g, "");
    // Its labels are not qualified, so a line tells which of our definitions is meant.
    const ours = builtIn.outlines.get(path)?.definitions
      .find(([name, line]) => line === lineOf(source_location) && name.endsWith(plain));
    const isFileItself = `/${path}`.endsWith(`/${plain}`);
    definitions.set(id, { path, name: ours?.[0] ?? (isFileItself ? REST : plain) });
  }
  return (graph.links ?? graph.edges ?? []).flatMap((link) => {
    const from = definitions.get(link._src ?? link.source);
    const to = definitions.get(link._tgt ?? link.target);
    if (!from || !to || !USES.test(link.relation ?? "")) return [];
    return [{ from, to, line: lineOf(link.source_location), inferred: link.confidence !== "EXTRACTED" }];
  });
}
