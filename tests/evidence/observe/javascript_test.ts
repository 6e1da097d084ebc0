import assert from "node:assert/strict";
import { testNeeding, which } from "../../support/needs.ts";
import { Project } from "../../support/project.ts";
import { functionsRun, howWritten, installed, testBothWays } from "../runs/lab.ts";

const NODES = [{ name: "node", present: !!which("node"), path: "node" }, installed("new-node", "node")];
const LIBRARY = ["used", "idle", "atExit", "inWorker", "inChild"].map((name) =>
  `exports.${name} = function () { return 1; };`
);

for (const node of NODES) {
  testBothWays([node], `${node.name}: modules, workers, children and files are followed`, {
    "main.mjs": `
      import { readdirSync, existsSync, createWriteStream } from "node:fs";
      import { readFile, appendFile } from "node:fs/promises";
      import { execFileSync } from "node:child_process";
      import { Worker } from "node:worker_threads";
      import lib from "./lib.cjs";
      import settings from "./settings.json" with { type: "json" };
      function unused() {}
      async function main() {
        lib.used(), readdirSync("data"), existsSync("override.json"), process.env.SEED;
        process.on("exit", lib.atExit);
        await new Promise((resolve) => new Worker("./worker.cjs").on("exit", resolve));
        execFileSync(process.execPath, ["-e", "require('./lib.cjs').inChild(); process.exit(0)"]);
        createWriteStream("out.txt").end(await readFile("data/in.txt"));
        await appendFile("log.txt", "two\\n");
      }
      await main();`,
    "worker.cjs": "require('./lib.cjs').inWorker(); require('./required.json');",
    "lib.cjs": `// é😀\n${LIBRARY.join("\n")}`,
    "settings.json": "{}",
    "required.json": "{}",
    "data/in.txt": "1",
    "log.txt": "one\n",
  }, async (lab) => {
    const run = await lab.run([node.path, "main.mjs"]);
    assert.deepEqual([run.blindSpots, run.outside, run.variables], [undefined, undefined, ["SEED"]]);
    assert.deepEqual(functionsRun(run, "main.mjs"), ["main"]);
    assert.deepEqual(functionsRun(run, "lib.cjs").map((name) => name.split(".").pop()), [
      "atExit",
      "inChild",
      "inWorker",
      "used",
    ]);
    assert.deepEqual(Object.keys(run.files), ["data/in.txt", "required.json", "settings.json"]);
    assert.deepEqual(howWritten(run), { "log.txt": "appended", "out.txt": "created" });
    assert.deepEqual(await lab.changesIf(run, "data/new.txt", ""), ["data/new.txt"]);
    assert.deepEqual(await lab.changesIf(run, "override.json", ""), ["override.json"]);
  });

  testBothWays([node], `${node.name}: a process that is killed hides nothing`, {
    "a.cjs": "function f() { process.kill(process.pid, 'SIGKILL'); }\nf();",
  }, async (lab) => {
    const run = await lab.run(`${node.path} a.cjs; true`);
    assert.deepEqual(await lab.changesIf(run, "a.cjs", ["SIGKILL", "SIGTERM"]), ["a.cjs"]);
  });

  testBothWays(["npm", node], `${node.name}: npm test is a launcher, and a workspace link leads to source`, {
    "package.json": JSON.stringify({ scripts: { test: `${node.path} --test` } }),
    ".npmrc": "update-notifier=false\n",
    "packages/lib/index.js":
      "function used() { return 1; }\nfunction idle() { return 2; }\nmodule.exports = { used, idle };\n",
    "test/lib.test.js": "require('node:test')('used', () => { require('dep'); require('lib').used(); });\n",
    "node_modules/idle/package.json": '{"version": "1.0.0"}',
    "node_modules/dep/index.js": "",
    "node_modules/dep/package.json": '{"version": "1.0.0"}',
  }, async (lab) => {
    Deno.symlinkSync("../packages/lib", lab.project.path("node_modules/lib"));
    const run = await lab.run(["npm", "test"]);
    assert.deepEqual([run.blindSpots, run.outputs, run.outside], [undefined, undefined, undefined]);
    assert.deepEqual(functionsRun(run, "packages/lib/index.js"), ["used"]);
    assert.deepEqual(await lab.changesIf(run, "NOTES.md", ""), []);
    assert.deepEqual(await lab.changesIf(run, "test/new.test.js", ""), ["test/new.test.js"]);
    assert.deepEqual(await lab.changesIf(run, "package.json", ["--test", "x"]), ["package.json"]);
    assert.deepEqual(await lab.changesIf(run, "node_modules/dep/package.json", ["1.0", "2.0"]), ["package dep"]);
    assert.deepEqual(await lab.changesIf(run, "node_modules/idle/package.json", ["1.0", "2.0"]), []);
  });
}

const TYPESCRIPT = {
  "main.ts": `
    import { readFileSync, writeFileSync } from "node:fs";
    import { Scale, used } from "./lib.ts";
    const value: number = used(Number(readFileSync("in.txt", "utf8"))) * new Scale().factor;
    writeFileSync("out.txt", String(value));`,
  "lib.ts": `
    interface Shape { side: number }
    export function used(side: number): number { return [side].map((it) => it * 2)[0]; }
    export const idle = (shape: Shape): number => { return shape.side; };
    export class Scale { get factor(): number { return 3; } never(): void {} }`,
  "in.txt": "1",
};
const newNode = installed("new-node", "node");
for (const [need, ...command] of [[newNode, newNode.path], ["deno", "deno", "run", "-A"]]) {
  testBothWays([need], `${need.name ?? need}: TypeScript is followed function by function`, TYPESCRIPT, async (lab) => {
    const run = await lab.run([...command, "main.ts"]);
    assert.deepEqual([run.blindSpots, run.outside, Object.keys(run.files)], [undefined, undefined, ["in.txt"]]);
    assert.deepEqual(functionsRun(run, "lib.ts"), ["Scale.factor", "used"]);
    assert.deepEqual(howWritten(run), { "out.txt": "created" });
  });
}

testBothWays(["deno"], "Deno's own file calls are seen, and a confined program is left as it is", {
  "a.ts": `
    import data from "./data.json" with { type: "json" };
    const text = await Deno.readTextFile("in.txt");
    await Deno.writeTextFile("out.txt", text + data.a + [...Deno.readDirSync("more")].length);
    Deno.exit(0);`,
  "confined.ts": "console.log(Deno.readTextFileSync('in.txt'));",
  "data.json": '{"a": 1}',
  "in.txt": "1",
  "more/x": "",
}, async (lab) => {
  const run = await lab.run(["deno", "run", "-A", "a.ts"]);
  assert.deepEqual([run.blindSpots, Object.keys(run.files)], [undefined, ["data.json", "in.txt"]]);
  assert.deepEqual(howWritten(run), { "out.txt": "created" });
  assert.deepEqual(await lab.changesIf(run, "more/y", ""), ["more/y"]);
  assert.deepEqual(await lab.changesIf(run, "deno.json", "{}"), ["deno.json"]);
  const confined = await lab.run(["deno", "run", "--allow-read=in.txt", "confined.ts"]);
  assert.equal(lab.output(confined), "1");
  assert.deepEqual(await lab.changesIf(confined, "in.txt", "2"), ["in.txt"]);
});

testBothWays(["deno"], "where Deno checks types, a function that never ran counts too", {
  "types.ts": "export type Count = number;\n",
  "lib.ts":
    'import type { Count } from "./types.ts";\nexport function used() {}\nexport function idle(): Count { return 1; }\n',
  "lib_test.ts": 'import { used } from "./lib.ts";\nDeno.test("used", used);\n',
}, async (lab) => {
  const wrongType = ["return 1", "return 'one'"];
  const checked = await lab.run(["deno", "test", "-A"]);
  assert.deepEqual(await lab.changesIf(checked, "lib.ts", wrongType), ["lib.ts:idle"]);
  assert.match(String(await lab.changesIf(checked, "types.ts", ["number", "string"])), /^types\.ts/);
  assert.deepEqual(await lab.changesIf(checked, "lib.ts", ["\n", " // A comment\n"]), []);
  assert.deepEqual(await lab.changesIf(await lab.run(["deno", "test", "-A", "--no-check"]), "lib.ts", wrongType), []);
});

testBothWays(["deno"], "a file of types counts where only Deno's import map leads to it", {
  "deno.json": '{ "imports": { "@/": "./" } }',
  "types.ts": "export type Count = number;\n",
  "lib_test.ts": 'import type { Count } from "@/types.ts";\nconst one: Count = 1;\nDeno.test("one", () => void one);\n',
}, async (lab) => {
  const run = await lab.run(["deno", "test", "-A"]);
  assert.match(String(await lab.changesIf(run, "types.ts", ["number", "string"])), /^types\.ts/);
});

testNeeding(["deno", "strace"], "Deno's cache is no data, wherever DENO_DIR puts it", async () => {
  using project = Project.create({ "a.ts": "console.log(1);" });
  using cache = Project.create({}, { git: false });
  const { id } = await project.json(["run", "--", "deno", "run", "-A", "a.ts"], { env: { DENO_DIR: cache.root } });
  assert.equal((await project.json(["show", id])).record.outside, undefined);
});

testBothWays(["node"], "the program's own coverage is left intact, and a computed data import is not missed", {
  "a.mjs": "const name = './data.json';\nfunction f() {}\nf(), f();\nawait import(name, { with: { type: 'json' } });\n",
  "data.json": "{}",
}, async (lab) => {
  assert.deepEqual(await lab.changesIf(await lab.run(["node", "a.mjs"]), "data.json", "[]"), ["data.json"]);
  const run = await lab.run(["node", "a.mjs"], { env: { NODE_V8_COVERAGE: "coverage" } });
  const { result } = JSON.parse(lab.project.read(Object.keys(run.outputs)[0]));
  const { functions } = result.find(({ url }) => url.endsWith("/a.mjs"));
  assert.equal(functions.find(({ functionName }) => functionName === "f").ranges[0].count, 2);
  assert.deepEqual(await lab.changesIf(run, "a.mjs", ["{}", "{ 1; }"]), ["a.mjs"]);
});

testBothWays(["node"], "a module whose name is computed counts although it was missing", {
  "a.cjs": 'try {\n  require(require("node:path").join(__dirname, "settings", "local"));\n} catch {}\n',
  "a.mjs": "await import(`./plugins/${process.platform}.mjs`).catch(() => {});\n",
  "settings/default.json": "1",
  "plugins/other.mjs": "",
}, async (lab) => {
  const required = await lab.run(["node", "a.cjs"]);
  assert.deepEqual(await lab.changesIf(required, "settings/local.json", "1"), ["settings/local.json"]);
  assert.deepEqual(await lab.changesIf(required, "settings/other.json", "1"), []);
  const plugin = `plugins/${Deno.build.os}.mjs`;
  assert.deepEqual(await lab.changesIf(await lab.run(["node", "a.mjs"]), plugin, ""), [plugin]);
});

testBothWays(["node"], "a new file counts in a folder that was copied or listed whole, also in an empty part of it", {
  "copy.cjs": 'require("node:fs").cpSync("site", "node_modules/copy", { recursive: true });\n',
  "list.cjs": 'require("node:fs").readdirSync("site", { recursive: true });\n',
  "site/pages/a.html": "",
}, async (lab) => {
  Deno.mkdirSync(lab.project.path("site/empty"));
  for (const script of ["copy.cjs", "list.cjs"]) {
    const run = await lab.run(["node", script]);
    for (const path of ["site/pages/b.html", "site/empty/b.html"]) {
      assert.deepEqual(await lab.changesIf(run, path, ""), [path], script);
    }
  }
});

testBothWays(["node"], "a file of variables counts, and so does a worker that has an environment of its own", {
  "a.cjs": 'if (process.argv[2]) new (require("node:worker_threads").Worker)("./w" + ".cjs", { env: {} });\n',
  "w.cjs": "console.log(1);\n",
  "test.env": "A=1\n",
}, async (lab) => {
  const withFile = await lab.run(["node", "--env-file", "test.env", "a.cjs"]);
  assert.deepEqual(await lab.changesIf(withFile, "test.env", "A=2\n"), ["test.env"]);
  const withWorker = await lab.run(["node", "a.cjs", "worker"]);
  assert.deepEqual(await lab.changesIf(withWorker, "w.cjs", ["1", "2"]), ["w.cjs"]);
});
