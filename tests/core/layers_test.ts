import assert from "node:assert/strict";
import { dirname, join, relative } from "pathe";

const ROOT = join(import.meta.dirname!, "../..");
const FRONT_ENDS = ["cli", "mcp", "http"];
const FEATURES = ["board", "threads", "evidence", "oversight", "code"];
/** The one file of compat/ that lower layers may import. It counts as a folder of its own. */
const COMPAT_NAMES = "lib/compat/names.ts";
const LAYERS = [
  FRONT_ENDS,
  ["compat"],
  ["setup"],
  ["app"],
  ["share"],
  ["agents", "checks", "overlap", "search", "review", "plan", "promote", "merge"],
  FEATURES,
  ["sharing"],
  ["core"],
  ["store", "markdown", "git"],
  ["platform"],
  ["base"],
  [COMPAT_NAMES],
];
const BETWEEN_FEATURES = ["oversight evidence", "oversight code", "evidence code"];

function sources(folder: string): { path: string; text: string }[] {
  return [...Deno.readDirSync(join(ROOT, folder))].flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    return isDirectory
      ? sources(path)
      : name.endsWith(".ts")
      ? [{ path, text: Deno.readTextFileSync(join(ROOT, path)) }]
      : [];
  });
}

function importsOf({ path, text }: { path: string; text: string }) {
  return Array.from(
    text.matchAll(/^(?:import|export) (type )?[^;"]*?from "([^"]+)"|\bimport\(\s*"([^"]+)"/gm),
    ([, typeOnly, ...found]) => {
      const specifier = found[0] ?? found[1];
      return {
        path,
        typeOnly,
        target: specifier.startsWith(".") ? relative(ROOT, join(ROOT, dirname(path), specifier)) : specifier,
      };
    },
  );
}

const folderOf = (path: string) => path === COMPAT_NAMES ? path : path.split("/")[1];
const layerOf = (path: string) => LAYERS.findIndex((layer) => layer.includes(folderOf(path)));
const offenders = (imports: ReturnType<typeof importsOf>) =>
  imports.map(({ path, target }) => `${path} imports ${target}`);
const IMPORTS = sources("lib").flatMap(importsOf);

Deno.test("imports point down the layers, and features do not reach sideways", () => {
  assert(IMPORTS.length > 500);
  assert.deepEqual(
    offenders(IMPORTS.filter(({ path, target }) => {
      if (!target.startsWith("lib/") || folderOf(path) === folderOf(target)) return false;
      const sideways = FEATURES.includes(folderOf(path)) && FEATURES.includes(folderOf(target));
      return layerOf(path) === -1 || layerOf(target) < layerOf(path) ||
        (sideways && !BETWEEN_FEATURES.includes(`${folderOf(path)} ${folderOf(target)}`));
    })),
    [],
  );
});

/** One cycle for each import that closes one, among the nodes that `nodeOf` makes of paths. */
function cycles(imports: { path: string; target: string }[], nodeOf: (path: string) => string): string[] {
  const edges = Map.groupBy(imports, ({ path }) => nodeOf(path));
  const visited = new Set<string>();
  function visit(node: string, trail: string[]): string[] {
    if (trail.includes(node)) return [[...trail.slice(trail.indexOf(node)), node].join(" → ")];
    if (visited.has(node)) return [];
    visited.add(node);
    const targets = new Set(edges.get(node)?.map(({ target }) => nodeOf(target)));
    return [...targets].flatMap((target) => target === node ? [] : visit(target, [...trail, node]));
  }
  return [...edges.keys()].flatMap((node) => visit(node, []));
}

Deno.test("no files import each other in a circle, not even for types, and neither do the folders of lib", () => {
  const circle = [{ path: "a", target: "b" }, { path: "b", target: "c" }, { path: "c", target: "b" }];
  assert.deepEqual(cycles(circle, String), ["b → c → b"]);
  assert.deepEqual(cycles([...IMPORTS, ...sources("web").flatMap(importsOf)], String), []);
  assert.deepEqual(cycles(IMPORTS.filter(({ target }) => target.startsWith("lib/")), folderOf), []);
});

Deno.test("front ends touch no files, only lib/mcp knows the SDK, and only lib/git starts git", () => {
  const fileLayer = /^lib\/(store|markdown|git)\//;
  // The watcher looks at the tree only to tell the page when to ask again.
  const isFrontEnd = (path: string) => FRONT_ENDS.includes(folderOf(path)) && !path.startsWith("lib/http/watch/");
  assert.deepEqual(
    offenders(IMPORTS.filter(({ path, target }) => isFrontEnd(path) && fileLayer.test(target))),
    [],
  );
  assert.deepEqual(
    offenders(
      IMPORTS.filter(({ path, target }) => target.startsWith("@modelcontextprotocol") && folderOf(path) !== "mcp"),
    ),
    [],
  );
  assert.deepEqual(sources("lib").filter(({ text }) => /Command\(\s*"git"/.test(text)).map(({ path }) => path), [
    "lib/git/git.ts",
  ]);
});

Deno.test("only lib/git reads git's output", () => {
  assert.deepEqual(
    offenders(IMPORTS.filter(({ path, target }) => target === "lib/git/git.ts" && folderOf(path) !== "git")),
    [],
  );
  // That file only recognizes the calls that a user's program makes.
  const callers = sources("lib").filter(({ path }) => path !== "lib/evidence/observe/git_calls.ts");
  const filesWith = (word: string) => callers.filter(({ text }) => text.includes(`"${word}"`)).map(({ path }) => path);
  assert.deepEqual(filesWith("cat-file"), ["lib/git/objects.ts"]);
  assert.deepEqual(filesWith("--walk-reflogs"), ["lib/git/reflog.ts"]);
  assert.deepEqual(filesWith("ls-files"), ["lib/git/listings.ts"]);
  assert.deepEqual(filesWith("check-ignore"), ["lib/git/listings.ts"]);
});

Deno.test("the replaced tools' names are in lib/compat alone, though a comment may say where a format comes from", () => {
  const names = /watercooler|(context|agent)[ _-]?cockpit|"\/api\/(?!v1)/i;
  const codeOf = (text: string) => text.replace(/\/\*\*[^]*?\*\/|^\s*\/\/.*|from "\.[^"]+"/gm, "");
  const naming = sources("lib").filter(({ text }) => names.test(codeOf(text))).map(({ path }) => path);
  assert(naming.includes(COMPAT_NAMES));
  assert.deepEqual(naming.filter((path) => !path.startsWith("lib/compat/")), []);
});

/** The lines of code, outside the files that may have them, that match a pattern. */
function linesMatching(pattern: RegExp, mayHave: RegExp): string[] {
  return sources("lib").filter(({ path }) => !mayHave.test(path)).flatMap(({ path, text }) =>
    text.split("\n").filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && pattern.test(line))
      .map((line) => `${path}: ${line.trim()}`)
  );
}

Deno.test("only lib/platform knows the operating system", () => {
  const platform = /^lib\/platform\//;
  const asksTheSystem = /Deno\.(build|kill|\w+SignalListener)\b|platform\/os\.ts|"node:(os|process|path)"/;
  const namesItsParts = /"SIG[A-Z]+\d?"|["`]\/(bin|proc|usr|tmp)\b|env\.get\("(HOME|USERPROFILE)"\)/;
  assert.deepEqual(linesMatching(asksTheSystem, platform), []);
  assert.deepEqual(linesMatching(namesItsParts, platform), []);
  // In strace's log, which only Linux writes, and in a JSON pointer, a first slash means the same on every system.
  const testsForRoot = /\[0\] [!=]== "\/"|startsWith\("\/"\)|isAbsolute.*"pathe"/;
  assert.deepEqual(linesMatching(testsForRoot, /^lib\/platform\/|\/strace_log\.ts$|\/values\/key\.ts$/), []);
});

Deno.test("features get the time from their session or workspace", () => {
  assert.deepEqual(linesMatching(/Date\.now|Date\(\)|Temporal\.Now/, /^lib\/base\/clock\.ts$/), []);
  // The store compares the time with that of files, which the system stamps.
  assert.deepEqual(linesMatching(/systemClock/, /^lib\/(base\/clock\.ts|core\/workspace\.ts|store\/)/), []);
});

Deno.test("only core and the front ends know which front end called", () => {
  assert.deepEqual(linesMatching(/\bvia [!=]==|switch \(.*\bvia\)/, /^lib\/(core\/front_end\.ts|setup\/demo\/)/), []);
});

Deno.test("the page imports only types from lib", () => {
  assert.deepEqual(
    offenders(
      sources("web").flatMap(importsOf).filter(({ target, typeOnly }) => target.startsWith("lib/") && !typeOnly),
    ),
    [],
  );
});

const textOf = (path: string) => Deno.readTextFileSync(join(ROOT, path));

/** These files, and all that they import other than on demand. */
function loadedWith(...paths: string[]): Set<string> {
  const loaded = new Set(paths);
  for (const path of loaded) {
    for (const [, specifier] of textOf(path).matchAll(/^(?:import|export) (?!type )[^;"]*?from "(\.[^"]+\.ts)"/gm)) {
      loaded.add(join(dirname(path), specifier));
    }
  }
  return loaded;
}

Deno.test("no file that commands load builds a pattern with a Unicode class, which takes milliseconds", () => {
  const loaded = loadedWith("main.ts", "lib/cli/commands.ts");
  assert(loaded.has("lib/board/format/task_line.ts"));
  const atTopLevel = /^(export )?const \w+ =\s+\/.*\\p\{(?!ASCII)/m;
  assert.deepEqual([...loaded].filter((path) => atTopLevel.test(textOf(path))), []);
});

Deno.test("what every call loads holds no operation on the workspace, and no judge of evidence", () => {
  const loaded = loadedWith("main.ts");
  const withOperations = [...loaded].filter((path) => textOf(path).includes("defineOperation({"));
  assert.deepEqual(withOperations.sort(), ["lib/cli/servers.ts", "lib/compat/context_cockpit/command_line.ts"]);
  assert(!loaded.has("lib/evidence/evidence.ts"));
  assert(loadedWith("lib/app/status.ts").has("lib/evidence/evidence.ts"));
});
