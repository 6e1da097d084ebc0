import { dirname, normalize, resolve } from "pathe";
import { isAbsolute } from "../../platform/paths.ts";
import { executablesAt } from "../../platform/search_path.ts";
import { statThroughLinks, textOrNothing } from "../../store/files.ts";
import { visibleEntries } from "../../store/walk_tree.ts";

export type ProgramQuestion = {
  /** An absolute path, or a name to look for in `searchPath`. */
  program: string;
  searchPath?: string[];
};

/** `stamp` changes when the program is replaced. */
export type FoundProgram = { path: string; stamp: string };

export function findProgram({ program, searchPath = [] }: ProgramQuestion): FoundProgram | undefined {
  const candidates = isAbsolute(program) ? [program] : searchPath.map((folder) => resolve(folder, program));
  for (const path of candidates.flatMap(executablesAt)) {
    const info = statThroughLinks(path);
    // No ctime: conda links one file into every environment, and each new link would move it.
    if (info?.isFile) return { path, stamp: `${info.size}:${info.mtime?.getTime()}` };
  }
}

/** The version of a Python or a Node, from the headers that are installed with it. */
export function readProgramVersion({ path, name }: { path: string; name: string }): string | undefined {
  const real = normalize(Deno.realPathSync(path));
  const include = `${dirname(dirname(real))}/include`;
  if (name === "node") {
    const header = textOrNothing(`${include}/node/node_version.h`) ?? "";
    const parts = Array.from(header.matchAll(/#define NODE_(?:MAJOR|MINOR|PATCH)_VERSION (\d+)/g), (match) => match[1]);
    return parts.join(".") || undefined;
  }
  const headers = visibleEntries(include).find((entry) => name === "python" && real.endsWith(`/${entry.name}`));
  return headers &&
    /#define PY_VERSION +"(.+)"/.exec(textOrNothing(`${include}/${headers.name}/patchlevel.h`) ?? "")?.[1];
}
