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
export async function missedCode(command: string, hashed: string[], workspace: Workspace, present: Present) {
  const byName = present.once(
    "scripts by name",
    () => Map.groupBy(present.filesBelow(".").filter(isSource), (path) => basename(path)),
  );
  const namedIn = (text: string) => text.split(/[^\p{L}\p{N}_.-]+/u).flatMap((word) => byName.get(word) ?? []);
  const reachedFrom = (path: string) =>
    present.once(`reached from ${path}`, async () => {
      const loading = () => loadGraph(workspace, present.cache, () => {}, path);
      const graph = languageOf(path) && (await present.once(`graph ${languageOf(path)}`, loading)).graph;
      return [...graph?.importsOf(path) ?? [], ...namedIn(new TextDecoder().decode(readSource(workspace.root, path)))];
    });
  const reached = new Set([...hashed, ...namedIn(command)]);
  for (const path of reached) (await reachedFrom(path)).forEach((next) => reached.add(next));
  return [...reached.difference(new Set(hashed))];
}
