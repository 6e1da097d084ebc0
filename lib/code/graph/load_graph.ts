import { perWorkspace, type Workspace } from "../../core/workspace.ts";
import { listUnignored } from "../../git/listings.ts";
import type { HashCache } from "../../store/hash_cache.ts";
import { isSkippedPath, walkTree } from "../../store/walk_tree.ts";
import { languageOf } from "../language.ts";
import { cachedOutline } from "../source_cache.ts";
import { CodeGraph } from "./code_graph.ts";
import type { Outline } from "./outline.ts";

/** The project's own source files: those that git tracks or would track. */
export async function sourcePaths({ root, git }: Workspace): Promise<string[]> {
  const listed = git ? await listUnignored(root) : walkTree(root).files;
  return [...new Set(listed)].filter((path) => languageOf(path) && !isSkippedPath(path)).sort();
}

interface Loaded {
  graph: CodeGraph;
  hashes: Map<string, string>;
  unparsed: string[];
}

/** A server keeps the last graph of each family of languages. */
const lastLoaded = perWorkspace(() => new Map<boolean, Loaded>());

/** The graph of `path` and the source that could import it, as it is now. Only files with new bytes are parsed. */
export async function loadGraph(
  workspace: Workspace,
  cache: HashCache,
  progress: (message: string) => void,
  path: string,
): Promise<Loaded> {
  const isPython = (file: string) => languageOf(file) === "python";
  const peers = (await sourcePaths(workspace)).filter((file) => isPython(file) === isPython(path));
  const hashes = await cache.hashAll(new Set([path, ...peers]));
  const last = lastLoaded(workspace).get(isPython(path));
  const isUnchanged = (file: string) => last?.hashes.get(file) === hashes.get(file);
  if (last?.hashes.size === hashes.size && hashes.keys().every(isUnchanged)) return last;

  const outlines = new Map<string, Outline>();
  const unparsed: string[] = [];
  for (const file of [...hashes.keys()].sort()) {
    const outline = (isUnchanged(file) && last?.graph.outlines.get(file)) ||
      await cachedOutline(workspace.root, file, hashes.get(file)!);
    if (outline) outlines.set(file, outline);
    else unparsed.push(file);
    if (outlines.size % 200 === 199) progress(`Reading source: ${outlines.size} of ${hashes.size} files`);
  }
  const loaded = { graph: new CodeGraph(outlines), hashes, unparsed };
  lastLoaded(workspace).set(isPython(path), loaded);
  return loaded;
}
