import { basename } from "pathe";
import { loadGraph } from "../../../code/graph/load_graph.ts";
import { isSource, languageOf } from "../../../code/language.ts";
import { readSource } from "../../../code/source_cache.ts";
import type { Workspace } from "../../../core/workspace.ts";
import type { Present } from "../../../evidence/inputs/present.ts";

/**
 * The source that a command may have run besides the files that Agent Cockpit hashed. It followed only some kinds of
 * import, and only from the first script, so add all that these files import and every script that they name.
 */
export async function missedCode(
  command: string,
  hashed: string[],
  workspace: Workspace,
  present: Present,
): Promise<string[]> {
  const byName = present.once(
    "scripts by name",
    () => Map.groupBy(present.filesBelow(".").filter(isSource), (path) => basename(path)),
  );
  function scriptsNamedIn(text: string): string[] {
    return text.split(/[^\p{L}\p{N}_.-]+/u).flatMap((word) => byName.get(word) ?? []);
  }
  async function importsOf(path: string): Promise<string[]> {
    const language = languageOf(path);
    if (!language) return [];
    const { graph } = await present.once(
      `graph ${language}`,
      () => loadGraph(workspace, present.cache, () => {}, path),
    );
    return [...graph.importsOf(path)];
  }
  async function reachedFrom(path: string): Promise<string[]> {
    const source = new TextDecoder().decode(readSource(workspace.root, path));
    return [...await importsOf(path), ...scriptsNamedIn(source)];
  }

  const reached = new Set([...hashed, ...scriptsNamedIn(command)]);
  // The loop also visits the paths that it adds.
  for (const path of reached) {
    for (const next of await present.once(`reached from ${path}`, () => reachedFrom(path))) reached.add(next);
  }
  return [...reached.difference(new Set(hashed))];
}
