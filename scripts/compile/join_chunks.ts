// The bundler groups modules by which dynamic imports use them. That cuts what a command needs into dozens of files,
// each of which takes time to load. Here they are grouped only by which frequent commands use them: once every
// importer of a part of such a group imports all of it, a second pass of the bundler joins it into one file.

import { join } from "pathe";
import { namesIn } from "./steps.ts";

const STATIC_IMPORT = /^(?:import|\} from) "\.\/([^"]+)";$/gm;
export const DYNAMIC_IMPORT = /import\("\.\/([^"]+)"\)/g;

/** The bundler starts each module with its path as a comment. */
const COMMAND_LOADER = /^\/\/ lib\/cli\/load_commands\.ts\n[^]*?(?=^\/\/ )/m;

function namesMatching(code: string, pattern: RegExp): string[] {
  return Array.from(code.matchAll(pattern), ([, name]) => name!);
}

/** Everything that is reached from `start` by steps of `next`, and `start` itself. */
function reachable(start: string, next: (name: string) => string[]): Set<string> {
  const found = new Set([start]);
  for (const name of found) for (const other of next(name)) found.add(other);
  return found;
}

/** Adds imports to the entry chunks in `folder`, which is not minified. `main` is the first of them. */
export function importWholeGroups(folder: string, main: string): void {
  const codeOf = new Map(namesIn(folder).map((name) => [name, Deno.readTextFileSync(join(folder, name))]));
  const imports = new Map(Array.from(codeOf, ([name, code]) => [name, namesMatching(code, STATIC_IMPORT)]));
  const importsOf = (name: string): string[] => imports.get(name)!;
  const isShared = (name: string): boolean => name.startsWith("chunk-");

  const commandLoader = codeOf.get(main)!.match(COMMAND_LOADER)?.[0] ?? "";
  const ofCommands = namesMatching(commandLoader, DYNAMIC_IMPORT).map((entry) => reachable(entry, importsOf));
  const ofMain = reachable(main, importsOf);
  const usersOf = (name: string): string =>
    ofMain.has(name) ? "all" : ofCommands.flatMap((used, index) => used.has(name) ? [index] : []).join();
  const groups = Map.groupBy([...codeOf.keys()].filter(isShared), usersOf);
  groups.delete("");

  const withGroup = (name: string): string[] => [...importsOf(name), ...groups.get(usersOf(name)) ?? []];
  for (const [entry, code] of codeOf) {
    if (isShared(entry)) continue;
    const needed = [...reachable(entry, withGroup)].filter(isShared);
    const wanted = new Set([...groups.get("all") ?? [], ...needed]);
    Deno.writeTextFileSync(join(folder, entry), [...wanted].map((name) => `import"./${name}";`).join("") + code);
  }
}
