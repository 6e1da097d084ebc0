import { perWorkspace, type Workspace } from "../../core/workspace.ts";
import { listUnignored } from "../../git/listings.ts";
import type { HashCache } from "../../store/hash_cache.ts";
import { isSkippedPath, walkTree } from "../../store/walk_tree.ts";
import { type Family, familyOf, languageOf } from "../language.ts";
import { CodeGraph } from "./code_graph.ts";
import type { Outline } from "./outline.ts";
import { OutlineCache, type SourceFile } from "./outline_cache.ts";
import { parseOutlines } from "./parse_outlines.ts";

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
const lastLoaded = perWorkspace(() => new Map<Family, Loaded>());

/** The graph of `path` and the source that could import it, as it is now. Only files with new bytes are parsed. */
export async function loadGraph(
  workspace: Workspace,
  cache: HashCache,
  progress: (message: string) => void,
  path: string,
): Promise<Loaded> {
  const family = familyOf(path)!;
  const peers = (await sourcePaths(workspace)).filter((file) => familyOf(file) === family);
  const hashes = await cache.hashAll(new Set([path, ...peers]));
  const last = lastLoaded(workspace).get(family);
  const isUnchanged = (file: string): boolean => last?.hashes.get(file) === hashes.get(file);
  if (last?.hashes.size === hashes.size && hashes.keys().every(isUnchanged)) return last;

  const files = [...hashes.keys()].sort().map((file) => ({ path: file, hash: hashes.get(file)! }));
  const found = await findOutlines(
    workspace,
    files,
    progress,
    (file) => isUnchanged(file) ? last?.graph.outlines.get(file) : undefined,
  );
  const outlines = new Map<string, Outline>();
  const unparsed: string[] = [];
  for (const { path } of files) {
    const outline = found.get(path);
    if (outline) outlines.set(path, outline);
    else unparsed.push(path);
  }
  const loaded = { graph: new CodeGraph(outlines), hashes, unparsed };
  lastLoaded(workspace).set(family, loaded);
  return loaded;
}

/** By path: from memory, else from the cache, else by parsing. */
async function findOutlines(
  { root, sharedCache }: Workspace,
  files: readonly SourceFile[],
  progress: (message: string) => void,
  inMemory: (path: string) => Outline | undefined,
): Promise<Map<string, Outline | null | undefined>> {
  const cache = new OutlineCache(sharedCache);
  const outlines = new Map(files.map((file) => [file.path, inMemory(file.path) ?? cache.get(file)]));
  const unknown = files.filter(({ path }) => outlines.get(path) === undefined);
  if (unknown.length === 0) return outlines;
  await parseOutlines(root, unknown, (file, outline) => {
    outlines.set(file.path, outline);
    cache.set(file, outline);
  }, progress);
  cache.save(files);
  return outlines;
}
