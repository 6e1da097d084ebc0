import type { Workspace } from "../../core/workspace.ts";
import { gitList } from "../../git/git.ts";
import type { HashCache } from "../../store/hash_cache.ts";
import { isSkippedPath, walkTree } from "../../store/walk_tree.ts";
import { languageOf } from "../language.ts";
import { cachedOutline } from "../source_cache.ts";
import { CodeGraph } from "./code_graph.ts";
import type { Outline } from "./outline.ts";

/** The project's own source files: those that git tracks or would track. */
export async function sourcePaths({ root, git }: Workspace): Promise<string[]> {
  const listed = git
    ? await gitList(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    : walkTree(root).files;
  return [...new Set(listed)].filter((path) => languageOf(path) && !isSkippedPath(path)).sort();
}

/** The graph of `path` and the source that could import it, as it is now. Only files with new bytes are parsed. */
export async function loadGraph(
  workspace: Workspace,
  hashes: HashCache,
  progress: (message: string) => void,
  path: string,
) {
  const isPython = (file: string) => languageOf(file) === "python";
  const peers = (await sourcePaths(workspace)).filter((file) => isPython(file) === isPython(path));
  const files = await hashes.hashAll(new Set([path, ...peers]));
  const outlines = new Map<string, Outline>();
  const unparsed: string[] = [];
  for (const file of [...files.keys()].sort()) {
    const outline = await cachedOutline(workspace.root, file, files.get(file)!);
    if (outline) outlines.set(file, outline);
    else unparsed.push(file);
    if (outlines.size % 200 === 199) progress(`Reading source: ${outlines.size} of ${files.size} files`);
  }
  return { graph: new CodeGraph(outlines), unparsed };
}
