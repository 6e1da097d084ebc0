// The bundler groups modules by which dynamic imports use them. That cuts what a command needs into dozens of files, and
// each file takes a quarter of a millisecond to load. Here they are joined into a few.

import { join } from "pathe";
import { namesIn } from "./steps.ts";

export const DYNAMIC_IMPORT = /import\("\.\/([^"]+)"\)/g;
const STATIC_IMPORT = /^(?:import|\} from) "\.\/([^"]+)";$/gm;

/** The bundler starts each module with its path as a comment. */
const COMMAND_LOADER = /^\/\/ lib\/cli\/load_commands\.ts\n[^]*?(?=^\/\/ )/m;

/** Before it is minified, this much code takes as long to load as one more file does. */
const SMALL_GROUP_BYTES = 16_000;

/** The group of what every call loads. */
const COMMON = "common";

/** In minified code: a file that only passes on some exports of one chunk. */
const FORWARDER = /^(?:import"[^"]+";)*import\{([^}]+)\}from"\.\/([^"]+)";(?:import"[^"]+";)*export\{([^}]+)\};\s*$/;

function readChunks(folder: string): Map<string, string> {
  return new Map(namesIn(folder).map((name) => [name, Deno.readTextFileSync(join(folder, name))]));
}

function namesMatching(code: string, pattern: RegExp): string[] {
  return Array.from(code.matchAll(pattern), ([, name]) => name!);
}

/** Whether a file holds code that several entry files import. */
function isShared(name: string): boolean {
  return name.startsWith("chunk-");
}

/** Everything that is reached from `start` by steps of `next`, and `start` itself. */
function reachable(start: string, next: (name: string) => string[]): Set<string> {
  const found = new Set([start]);
  for (const name of found) for (const other of next(name)) found.add(other);
  return found;
}

/**
 * Makes each entry file import whole groups of chunks, so that a second pass of the bundler joins each group into one
 * file. `folder` is not minified, and `main` is its first entry file.
 */
export function importWholeGroups(folder: string, main: string): void {
  const chunks = readChunks(folder);
  const imports = new Map(Array.from(chunks, ([name, code]) => [name, namesMatching(code, STATIC_IMPORT)]));
  const importsOf = (name: string): string[] => imports.get(name)!;
  const groupOf = groupByCommands(chunks, main, importsOf);
  const groups = Map.groupBy(groupOf.keys(), (name) => groupOf.get(name));
  const withGroup = (name: string): string[] => [...importsOf(name), ...groups.get(groupOf.get(name)) ?? []];
  for (const [entry, code] of chunks) {
    if (isShared(entry)) continue;
    const needed = new Set([...groups.get(COMMON) ?? [], ...reachable(entry, withGroup).values().filter(isShared)]);
    Deno.writeTextFileSync(join(folder, entry), [...needed].map((name) => `import"./${name}";`).join("") + code);
  }
}

/** For each shared chunk that a command imports, its group. Chunks that the same frequent commands import share one. */
function groupByCommands(
  chunks: ReadonlyMap<string, string>,
  main: string,
  importsOf: (name: string) => string[],
): Map<string, string> {
  const groupOf = new Map<string, string>();
  const commands = namesMatching(chunks.get(main)!.match(COMMAND_LOADER)?.[0] ?? "", DYNAMIC_IMPORT);
  for (const [index, command] of commands.entries()) {
    for (const name of reachable(command, importsOf)) {
      if (isShared(name)) groupOf.set(name, `${groupOf.get(name) ?? ""} ${index}`);
    }
  }
  for (const name of reachable(main, importsOf)) if (isShared(name)) groupOf.set(name, COMMON);

  // Small groups join the common one. A group imports only from those that more commands use, so those go first.
  const groups = [...Map.groupBy(groupOf.keys(), (name) => groupOf.get(name)!)];
  for (const [, names] of groups.sort(([one], [other]) => other.length - one.length)) {
    const isSmall = names.reduce((bytes, name) => bytes + chunks.get(name)!.length, 0) < SMALL_GROUP_BYTES;
    const needsNoOther = names.flatMap(importsOf).every((name) => names.includes(name) || groupOf.get(name) === COMMON);
    if (!isSmall || !needsNoOther) continue;
    for (const name of names) groupOf.set(name, COMMON);
  }
  return groupOf;
}

/** Removes the entry files that only pass on exports. Their importers then load the chunk that holds the code. */
export function removeForwarders(folder: string): void {
  const chunks = readChunks(folder);
  const directImports = new Map<string, string>();
  for (const [name, code] of chunks) {
    const [, imported, chunk, exported] = FORWARDER.exec(code) ?? [];
    if (!imported || !exported) continue;
    const nameInChunk = new Map(renamings(imported).map(({ from, to }) => [to, from]));
    const members = renamings(exported).map(({ from, to }) => `${to}:chunk.${nameInChunk.get(from)}`);
    directImports.set(name, `import("./${chunk}").then((chunk)=>({${members}}))`);
  }
  const directly = (call: string, target: string): string => directImports.get(target) ?? call;
  for (const [name, code] of chunks) {
    const path = join(folder, name);
    if (directImports.has(name)) Deno.removeSync(path);
    else Deno.writeTextFileSync(path, code.replace(DYNAMIC_IMPORT, directly));
  }
}

/** Reads a list such as `a as b,c`. */
function renamings(list: string): { from: string; to: string }[] {
  return list.split(",").map((item) => {
    const [from, to = from] = item.split(" as ");
    return { from: from!, to: to! };
  });
}
