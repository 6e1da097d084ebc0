// Bundling can break a library that works from source, and one that loads late fails only when a user reaches it.
import assert from "node:assert/strict";
import { PROJECT_ROOT } from "../../scripts/compile/steps.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { connectMcp, serve } from "../support/servers.ts";
import { npmPackages } from "./real_programs/javascript_runners.ts";

/** What a claim reads from a file that a run wrote. */
async function cited(project, path, content, ...selector) {
  project.write("source", content);
  const run = await project.json(["run", "--", "cp", "source", path]);
  return (await project.json(["claim", "It holds", "--run", run.id, "--path", path, ...selector])).evidence[0].value;
}

const citing = (path, content, ...selector) => async (project) =>
  assert.equal(await cited(project, path, content, ...selector), 7);

const parsing = (path, source) => async (project) => {
  project.write(path, source);
  assert.deepEqual((await project.json(["findings"])).findings.map(({ rule }) => rule), ["eval"]);
};

async function listingTools(project) {
  await using mcp = await connectMcp(project);
  assert.notEqual((await mcp.client.listTools()).tools.length, 0);
}

const grammar = (name) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;

/** For each library that loads late, by the name under which it is imported: a use whose result depends on it. */
const USES: Record<string, (project: Project) => Promise<void>> = {
  "yaml": citing("r.yaml", "a:\n  b: 7\n", "--key", "a.b"),
  "smol-toml": citing("r.toml", "[a]\nb = 7\n", "--key", "a.b"),
  "json5": citing("r.json", '{"a": NaN, "b": 7}', "--key", "b"),
  "csv-parse/sync": citing("r.csv", "name,b\nx,7\n", "--key", "x.b"),
  "re2js": citing("r.txt", "b is 7\n", "--match", "is (\\d)"),
  "web-tree-sitter": parsing("a.py", "eval(x)\n"),
  "web-tree-sitter/web-tree-sitter.wasm": parsing("a.py", "eval(x)\n"),
  [grammar("python")]: parsing("a.py", "eval(x)\n"),
  [grammar("javascript")]: parsing("a.js", "eval(x);\n"),
  [grammar("typescript")]: parsing("a.ts", "eval(<string> x);\n"),
  [grammar("tsx")]: parsing("a.tsx", "eval(<b>{x as string}</b>);\n"),
  "@modelcontextprotocol/sdk/shared/protocol.js": listingTools,
  "@modelcontextprotocol/sdk/types.js": listingTools,

  async "@davisvaughan/tree-sitter-r/tree-sitter-r.wasm"(project) {
    project.write("a.R", "x <- 1\n");
    project.write("bin/Rscript", "#!/bin/sh\n");
    Deno.chmodSync(project.path("bin/Rscript"), 0o755);
    const { id } = await project.json(["run", "--no-trace", "--", "bin/Rscript", "a.R"]);
    project.write("a.R", "x <- 1 # one\n");
    assert.equal((await project.json(["why", id])).status, "valid");
  },

  async "@babel/parser"(project) {
    project.write("a.js", "function idle() {}\n");
    const { id } = await project.json(["run", "--no-trace", "--", "node", "a.js"]);
    for (const [body, status] of [["a: for (;;) break a;", "valid"], ["a: for (;;) break b;", "stale"]]) {
      project.write("a.js", `function idle() { ${body} }\n`);
      assert.equal((await project.json(["why", id])).status, status);
    }
  },

  async "picomatch"(project) {
    project.write("data/a.csv", "1\n");
    const run = await project.json(["run", "--dep", "data/*.csv", "--", "true"]);
    await project.json(["claim", "It passes", "--run", run.id]);
    project.write("data/b.csv", "2\n");
    assert.equal((await project.json(["status"])).stale.length, 1);
  },

  async "@jridgewell/sourcemap-codec"(project) {
    // tsx leaves these functions without names, so only the source map tells them apart.
    project.write("a.ts", "const used = () => 1;\nconst idle = () => 2;\nused();\n");
    const { id } = await project.json(["run", "--", `${npmPackages("test-runners").path}/.bin/tsx`, "a.ts"]);
    const { units } = (await project.json(["show", id])).record.code["a.ts"];
    assert.deepEqual(["used" in units, "idle" in units], [true, false]);
  },

  async "diff"(project) {
    project.write("a.txt", "old\n");
    project.commit();
    await project.json(["task", "add", "Edit"]);
    project.write("a.txt", "new\n");
    assert.match((await project.cli(["diff", "a.txt"])).stdout, /-old\n\+new/);
  },

  async "markdown-it"(project) {
    assert.equal((await project.json(["say", "plan", "--body", "**Ship** it"])).title, "Ship it");
  },

  async "jsonc-parser"(project) {
    project.write(".mcp.json", "{\n  // Ours\n}\n");
    await project.json(["init"]);
    assert.match(project.read(".mcp.json"), /(?=.*\/\/ Ours)(?=.*"mcpServers")/s);
  },

  async "@secretlint/secretlint-rule-preset-recommend"(project) {
    const { id } = await project.json(["run", "--", "true", `npm_${"a1".repeat(18)}`]);
    assert.match((await project.cli(["show", id])).stdout, /true '\*\*\*'/);
  },

  async "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"(project) {
    await using server = await serve(project);
    assert.match(await (await fetch(`${server.origin}/inter.woff2`)).text(), /^wOF2/);
  },
};

/** The npm imports that only an `await import()` leads to, from Deno's own graph of the program. */
async function lazyLibraries(): Promise<string[]> {
  const { stdout } = await new Project(PROJECT_ROOT).exec(Deno.execPath(), ["info", "--json", "main.ts"]);
  const { roots, modules } = JSON.parse(stdout);
  const importsOf = new Map(modules.map(({ specifier, dependencies = [] }) => [specifier, dependencies]));
  function librariesReached(follows) {
    const libraries = new Set<string>();
    const reached = new Set(roots);
    for (const module of reached) {
      for (const { specifier, code } of (importsOf.get(module) ?? []).filter(follows)) {
        if (code?.specifier?.startsWith("npm:")) libraries.add(specifier);
        else if (code) reached.add(code.specifier);
      }
    }
    return libraries;
  }
  return [...librariesReached(() => true).difference(librariesReached(({ isDynamic }) => !isDynamic))];
}

Deno.test("every library that loads late has a use in this file", async () => {
  assert.deepEqual((await lazyLibraries()).sort(), Object.keys(USES).sort());
});

for (const [library, use] of Object.entries(USES)) {
  const needs = library === "@jridgewell/sourcemap-codec" ? [npmPackages("test-runners")] : ["sh", "cp", "true"];
  testNeeding(needs, `the executable can use ${library}`, async () => {
    using project = Project.create();
    await use(project);
  });
}
