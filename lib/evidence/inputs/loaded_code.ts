import { isNotebook } from "../../code/language.ts";
import { cachedParts, cachedUnits } from "../../code/source_cache.ts";
import type { LoadedFile } from "../../code/usage/usage.ts";
import type { Present } from "./present.ts";

/** For one file that a run executed: its hash, and which of its functions ran. */
export type Executed = { path: string; hash: string | undefined; hasRun(unit: string): boolean };

/** All the code of a run, ready for working out what it needed. Undefined if a file of it cannot be parsed. */
export async function loadedCode(files: Executed[], { root }: Present): Promise<LoadedFile[] | undefined> {
  const loaded: LoadedFile[] = [];
  for (const { path, hash = "", hasRun } of files) {
    const parse = isNotebook(path) ? cachedParts : cachedUnits;
    const layout = (await parse(root, path, hash))?.layout;
    if (!layout) return undefined;
    // A notebook imports as a Python file beside it would.
    loaded.push({
      path: isNotebook(path) ? `${path}.py` : path,
      layout,
      ran: Object.keys(layout.bodies).filter(hasRun),
    });
  }
  return loaded;
}
