// From the files that a run loaded to the packages that they belong to.

import { basename, dirname } from "pathe";
import { ifPresent, statThroughLinks, textOrNothing, writtenAtMs } from "../../store/files.ts";
import type { Ecosystem } from "../runs/run_record.ts";
import { pythonFolders } from "./find_environment.ts";
import { type Distribution, distributionsIn, localOriginOf, normalName } from "./installed.ts";

/**
 * A place in a folder of packages. `path` is relative to that folder, and is enough to tell the package. `files` are the
 * absolute paths of the files that count for a use of that place, if they are known.
 */
export type PackagePath = { ecosystem: Ecosystem; folder: string; path: string; files?: string[] };

/** A package that was made from the file or folder `source`. `module` was copied from there; without one it was compiled. */
export type LocalPackage = { name: string; module?: string; source: string; installedMs: number };

export type Owners = {
  /** Each package, with those of the paths that belong to it. Only a Python package has `metadata`. */
  owned: { name: string; paths: string[]; installedMs: number; metadata?: string }[];
  local: LocalPackage[];
  /** Loaded modules that no installer accounts for, by absolute path. They have no version, so their content counts. */
  unowned: string[];
  /** The packages that were installed or removed within the span of time that was asked about. */
  changed: string[];
};

const IN_PYTHON_PACKAGES = /^(.*\/(?:site|dist)-packages)\/(?!__pycache__)([^/]+(?<!-info|\.pth)(?:\/.*)?)$/;
const IN_NODE_MODULES = /^(.*?\/node_modules)\/((?:.*\/node_modules\/)?(?:@[^/]+\/)?[^/.@][^/]*)\/(?!package\.json$)/;
/** Where `prisma generate` writes. Other hidden folders in `node_modules` are stores and caches. */
export const PRISMA_CLIENT = ".prisma/client";
const IN_PRISMA_CLIENT = /^(.*?\/node_modules)\/((?:.*\/node_modules\/)?\.prisma\/client)\//;
/** They start the command, and take no part in its result. */
const NODE_LAUNCHER = /^(npm|corepack|pnpm|yarn)(\/|$)/;

/** Where a file lies among installed Python or Node packages. Undefined for metadata, which tools read of every package. */
export function packagePathOf(file: string): PackagePath | undefined {
  const python = file.includes("-packages/") && IN_PYTHON_PACKAGES.exec(file);
  // Owners are sought once for each folder, which is quicker than for each file.
  if (python) {
    return { ecosystem: "python", folder: python[1]!, path: python[2]!.replace(/\/[^/]*$/, ""), files: [file] };
  }
  const prisma = file.includes(PRISMA_CLIENT) && IN_PRISMA_CLIENT.exec(file);
  // The generated code holds the path of its worktree, so the schema that is copied beside it stands for it.
  if (prisma) return { ecosystem: "node", folder: prisma[1]!, path: prisma[2]!, files: [`${prisma[0]}schema.prisma`] };
  const node = file.includes("/node_modules/") && IN_NODE_MODULES.exec(file);
  if (!node || NODE_LAUNCHER.test(node[2]!)) return undefined;
  // Node reads the manifest in native code, and it says which file an import means.
  return { ecosystem: "node", folder: node[1]!, path: node[2]!, files: [file, `${node[0]}package.json`] };
}

/** The folder of packages that a listing of this path searched for types; undefined for any other path. */
export function packagesListedAt(path: string): Pick<PackagePath, "ecosystem" | "folder"> | undefined {
  if (/\/(site|dist)-packages$/.test(path)) return { ecosystem: "python", folder: path };
  return path.endsWith("/node_modules/@types") ? { ecosystem: "node", folder: dirname(path) } : undefined;
}

export type OwnersQuestion = { ecosystem: Ecosystem; folder: string; paths: string[]; spanMs: [number, number] };

export function findOwners({ ecosystem, folder, paths, spanMs: [fromMs, toMs] }: OwnersQuestion): Owners {
  const wasInstalledInSpan = (path: string): boolean => {
    const writtenMs = writtenAtMs(path);
    return writtenMs > fromMs && writtenMs <= toMs;
  };
  if (ecosystem !== "python") {
    const changed = paths.filter((name) => wasInstalledInSpan(`${folder}/${name}`));
    const owned = paths.map((path) => {
      // The folder's own time also moves when an editor replaces a file in it.
      const installedMs = writtenAtMs(`${folder}/${path}/package.json`);
      return { name: linkTo(folder, path) ?? path, paths: [path], installedMs };
    });
    return { owned, local: [], unowned: [], changed };
  }
  const distributions = distributionsIn(folder);
  const fileLists = new Map<Distribution, FileList>();
  const owners = new Map<Distribution, string[]>();
  const unowned: string[] = [];
  const local: LocalPackage[] = [];
  for (const [module, pathsInModule] of Map.groupBy(paths, (path) => topModuleOf(folder, path))) {
    if (module === undefined) continue;
    const named = distributions.filter(({ name }) => name === normalName(module.split(".")[0]!));
    const found = named.length > 0 ? named : distributions.filter((it) => listsModule(it, module, fileLists));
    for (const owner of found) {
      owners.getOrInsert(owner, []).push(...pathsInModule);
      local.push(...localPackagesOf(owner, module));
    }
    if (found.length === 0) unowned.push(`${folder}/${module}`);
  }
  const changed = [...owners.keys()].filter(({ metadata }) => wasInstalledInSpan(metadata)).map(({ name }) => name);
  const owned = Array.from(owners, ([{ name, metadata }, paths]) => {
    return { name, paths, metadata, installedMs: writtenAtMs(metadata) };
  });
  return { owned, local, unowned, changed };
}

/** An editable install copies no Python, but maturin and scikit-build-core put what they compile among the packages. */
function localPackagesOf(distribution: Distribution, module: string): LocalPackage[] {
  const { name, metadata } = distribution;
  const origin = localOriginOf(distribution);
  if (!origin) return [];
  const built = { name, source: origin.source, installedMs: writtenAtMs(metadata) };
  const hasExtension = /\.(so|pyd),/.test(textOrNothing(`${metadata}/RECORD`) ?? "");
  return [...origin.isEditable ? [] : [{ ...built, module }], ...hasExtension ? [built] : []];
}

export type ProgramOwner = { folder: string; name: string; local: LocalPackage[] };

/** The Python distribution that put a program into an environment's `bin` or `Scripts`; null if none lists it. */
export function findProgramOwner({ program }: { program: string }): ProgramOwner | null {
  const ownName = basename(program);
  const entry = `/${basename(dirname(program))}/${ownName},`;
  const installed = pythonFolders(dirname(dirname(program))).flatMap(distributionsIn);
  // Most programs are named after their package, and the lists of a large environment take long to read.
  const likeliestFirst = [...installed.filter(({ name }) => normalName(ownName).startsWith(name)), ...installed];
  const owner = likeliestFirst.find(({ metadata }) => textOrNothing(`${metadata}/RECORD`)?.includes(entry));
  if (!owner) return null;
  const { name, metadata } = owner;
  const source = localOriginOf(owner)?.source;
  const isCompiledHere = source !== undefined && !textOrNothing(program)?.startsWith("#!");
  const local = isCompiledHere ? [{ name, source, installedMs: writtenAtMs(metadata) }] : [];
  return { folder: dirname(metadata), name, local };
}

/** pnpm keeps every version that it ever installed in its store, and only the link tells which is in use. */
function linkTo(folder: string, stored: string): string | undefined {
  const [, store, name] = /^(\.\w+)\/.*\/node_modules\/(.+)$/.exec(stored) ?? [];
  if (!name) return undefined;
  const realPathOf = (path: string): string | undefined => ifPresent(() => Deno.realPathSync(`${folder}/${path}`));
  return [name, `${store}/node_modules/${name}`].find((link) => realPathOf(link) === realPathOf(stored));
}

/** The outermost module or package on the path. A namespace, such as `google`, is shared by many distributions. */
function topModuleOf(folder: string, path: string): string | undefined {
  const parts = path.split("/").filter((part) => part !== "__pycache__");
  const starts = parts.map((_, depth) => parts.slice(0, depth + 1).join("/"));
  const isPackage = (start: string): boolean => statThroughLinks(`${folder}/${start}/__init__.py`) !== undefined;
  return starts.find(isPackage) ?? starts.findLast((start) => statThroughLinks(`${folder}/${start}`));
}

function listsModule(distribution: Distribution, module: string, fileLists: Map<Distribution, FileList>): boolean {
  const { text, topNames } = fileLists.getOrInsertComputed(distribution, fileListOf);
  const topLevel = module.split(/[/.]/)[0]!;
  // Searching every list for every module would take long: a large package lists ten thousand files.
  if (!topNames.has(topLevel)) return false;
  return text.includes(`\n${module}/`) || text.includes(`\n${module},`) || text.includes(`\n${topLevel}\n`);
}

/** What a distribution says that it installed, and the first word of each line of that. */
type FileList = { text: string; topNames: Set<string> };

function fileListOf({ metadata }: Distribution): FileList {
  const files = textOrNothing(`${metadata}/RECORD`) ?? textOrNothing(`${metadata}/top_level.txt`) ?? "";
  const text = `\n${files.trim()}\n`.replaceAll("\r", "");
  return { text, topNames: new Set(text.match(/(?<=\n)[^/.,\n]+/g)) };
}
