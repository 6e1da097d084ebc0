import assert from "node:assert/strict";
import { installed } from "../../evidence/runs/lab.ts";
import { testOnWorkbench } from "../../evidence/runs/workbench.ts";
import { type Edit, harmlessTo, install, LIBRARY, npmPackages, passing } from "./javascript_runners.ts";

const [v3, v4, v5] = ["vitest-3", "test-runners", "vitest-5"].map(npmPackages);
const newNode = installed("new-node", "node");

const IDLE = "// first\nexport function idle() { return 1; }\n";
const FILES = {
  "package.json": '{ "type": "module" }',
  "tsconfig.json": '{ "extends": "./settings/base" }',
  "settings/base.json": '{ "compilerOptions": { "useDefineForClassFields": true } }',
  "settings/patterns.ts": 'export const include = ["checks/**/*.ts"];',
  "vitest.config.ts": `import { include } from "./settings/patterns";
    export default { test: { include, globalSetup: "./settings/setup.ts" } }; // first`,
  "settings/setup.ts": 'import { inSetup } from "../src/both";\nexport default () => { inSetup(); };',
  "src/both.ts": "export function inSetup() { return 1; }\nexport function inTest() { return 2; }\n",
  "src/lib.ts": LIBRARY,
  "src/text.ts": IDLE,
  "src/raw.ts": IDLE,
  "src/shown.ts": "export function shown() { return 'first'; }\n",
  "src/saved.ts": IDLE,
  "src/throws.ts": "export const unused = 1;\nthrow new Error('it was loaded');\n",
  "src/elided.ts": 'import { unused } from "./throws";\nexport function idle() { return 1; }\n',
  "src/folder/index.ts": "export const name = 'folder';",
  "src/plugins/one.ts": "",
  "checks/lib.ts": `import { expect, test } from "vitest";
    import { add, Box } from "../src/lib";
    import { inTest } from "../src/both";
    import { name } from "../src/folder";
    import "../src/elided";
    function helper() { return 1; }
    test("adds", () => { expect(add(1, 2) + new Box(2).area + inTest()).toMatchInlineSnapshot(\`9\`); });
    test("resolves", () => { expect(name).toBe("folder"); });
    test("defines", () => { expect(Object.keys(new (class { field: number })())).toEqual(["field"]); });`,
  "checks/texts.ts": `import { readFileSync } from "node:fs";
    import { expect, test } from "vitest";
    import "../src/text";
    import "../src/raw";
    import "../src/saved";
    import raw from "../src/raw.ts?raw";
    import { shown } from "../src/shown";
    test("reads text", () => { expect(readFileSync("src/text.ts", "utf8")).toContain("first"); });
    test("imports text", () => { expect(raw).toContain("first"); });
    test("shows text", () => { expect(String(shown)).toContain("first"); });
    test("saved text", () => expect(${JSON.stringify(IDLE)}).toMatchFileSnapshot("../src/saved.ts"));
    test("globs", () => { expect(Object.keys(import.meta.glob("../src/plugins/*.ts")).length).toBe(1); });`,
};

const HARMLESS: Edit[] = [
  ...harmlessTo("src/lib.ts"),
  ["checks/lib.ts", "return 1;", "return 10; /* @ts-expect-error */"],
  ["vitest.config.ts", "// first", "// second"],
  ["NOTES.md", ""],
  ["src/unrelated.ts", "export {};"],
  ["src/data.json", "{}"],
];
/** Each of these fails one test. */
const USES_OF_TEXT: Edit[] = [
  ...["text", "raw", "shown", "saved"].map((name): Edit => [`src/${name}.ts`, "first", "second"]),
  ["src/plugins/two.ts", ""],
];
const RESOLVING: Edit[] = [
  ["src/folder.ts", "export const name = 'file';"],
  ["settings/base.json", "true", "false"],
  ["checks/new.ts", "throw new Error('a new test');"],
];

for (const [name, packages, ...needs] of [["3", v3], ["4", v4], ["5", v5, newNode]]) {
  testOnWorkbench([packages, ...needs], `Vitest ${name} is followed function by function`, FILES, async (bench) => {
    install(bench, packages);
    for (const { path } of needs) bench.activate(path);
    // The second run finds the caches warm.
    for (const pool of ["forks", "threads"]) {
      const run = await passing(bench, `vitest run --pool=${pool}`);
      assert.deepEqual([run.record.outside, run.record.present], [undefined, undefined]);
      await run.quiet(...HARMLESS);
      await run.alarms(
        ["src/lib.ts", "a + b", "a - b"],
        ["src/both.ts", "return 1", "throw 1"],
        ["checks/lib.ts", "`9`", "`8`"],
        ["settings/patterns.ts", "checks", "others"],
        ...USES_OF_TEXT,
        ...RESOLVING,
      );
    }
  });
}

testOnWorkbench([v4], "what Vitest obeys in comments and in idle functions is a change", FILES, async (bench) => {
  install(bench, v4);
  const run = await passing(bench, "vitest run --pool=vmThreads");
  await run.quiet(...HARMLESS);
  const hoisted: Edit = ["checks/lib.ts", "return 1;", 'vi.mock("../src/lib", () => ({}));'];
  const elided: Edit = ["src/elided.ts", "return 1", "return unused"];
  const pragma: Edit = ["checks/texts.ts", "import", "// @vitest-environment missing\nimport"];
  const unloadable: Edit = ["src/lib.ts", "return inner()", "return await inner()"];
  await run.alarms(hoisted, elided, pragma, unloadable);
  await run.alarms(...USES_OF_TEXT);
  // What an edit does is the same in both modes.
  if (bench.noTrace) return;
  await run.fails([...USES_OF_TEXT, ...RESOLVING], "7 failed", "a new test");
  await run.fails([hoisted, ["checks/lib.ts", "expect, test", "expect, test, vi"], pragma], "vi.mock", "missing");
  await run.fails([elided], "it was loaded");
  await run.fails([unloadable], "await");
});

const SMALL = {
  "package.json": '{ "type": "module" }',
  "src/lib.ts": LIBRARY,
  "src/lib.test.ts": `import { expect, test } from "vitest";
    import { add, Box } from "./lib";
    test("adds", () => { expect(add(1, 2) + new Box(2).area).toBe(7); });`,
};

testOnWorkbench([v4], "a file's first JSX or decorator is a change, even in a function that never ran", {
  ...SMALL,
  "src/plain.js": IDLE,
  "src/first.tsx": IDLE,
  "src/decorated.js": IDLE,
  "src/view.tsx": "/** @jsxRuntime classic */\nexport function idle() { return <b>1</b>; }\n",
  ...Object.fromEntries(["plain", "first", "decorated", "view"].map((name) => [
    `src/${name}.test.ts`,
    `import { test } from "vitest";\nimport "./${name}";\ntest("loads", () => {});`,
  ])),
}, async (bench) => {
  install(bench, v4);
  const run = await passing(bench, "vitest run");
  const edits: Edit[] = [
    ["src/plain.js", "return 1", "return <b />"],
    ["src/first.tsx", "return 1", "return <b />"],
    ["src/decorated.js", "return 1", "return class { @idle a() {} }"],
  ];
  await run.quiet(["src/view.tsx", "<b>1</b>", "<i a={1}><b /></i>"]);
  await run.alarms(...edits);
  if (!bench.noTrace) await run.fails(edits, "3 failed");
});

testOnWorkbench(
  [v4],
  "Vitest's own coverage is left intact, and a threshold makes idle code count",
  SMALL,
  async (bench) => {
    install(bench, v4);
    const line = "vitest run --coverage --coverage.reporter=json-summary --coverage.reporter=html";
    await bench.prepare(line);
    const figures = bench.project.read("coverage/coverage-summary.json");
    bench.project.write("package.json", JSON.stringify({ type: "module", scripts: { test: line } }));
    bench.project.write(".npmrc", "update-notifier=false\n");
    const measured = await passing(bench, "npm test");
    assert.equal(bench.project.read("coverage/coverage-summary.json"), figures);
    await measured.quiet(...harmlessTo("src/lib.ts"), ["NOTES.md", ""]);
    await measured.alarms(["src/lib.ts", "* this.side", "+ this.side"]);
    // Code that never ran does bear on the figures.
    const summary = ["--path", "coverage/coverage-summary.json", "--key", "total.statements.total"];
    await bench.project.json(["claim", "It has few statements", "--run", measured.record.id, ...summary]);
    await measured.alarms(["src/lib.ts", "return 4", "void 0; return 4"]);

    const gated = await passing(bench, `${line} --coverage.thresholds.statements=40`);
    const untested: Edit = ["src/lib.ts", "return 4", `${"console.log(1); ".repeat(9)}return 4`];
    await gated.alarms(untested);
    await gated.fails([untested], "threshold");
  },
);

testOnWorkbench([v4], "a type checker or a plugin beside Vitest makes source count whole", {
  ...SMALL,
  "plugin.config.js":
    `const refuse = { name: "refuse", transform(code) { if (code.includes("TODO")) throw "a TODO"; } };
    export default { plugins: [{ ...refuse, enforce: "pre" }] };`,
}, async (bench) => {
  install(bench, v4);
  const checked = await passing(
    bench,
    "tsc --noEmit --lib es2020 --typeRoots none --skipLibCheck src/lib.ts && vitest run",
  );
  await checked.alarms(["src/lib.ts", "return 4", "return '4'"]);
  const plugged = await passing(bench, "vitest run --config plugin.config.js");
  const comment: Edit = ["src/lib.ts", "Sums", "TODO"];
  await plugged.alarms(comment);
  await plugged.fails([comment], "a TODO");
});

testOnWorkbench([v4], "native code that reads source, and a worker that is killed, hide nothing", {
  ...SMALL,
  "src/bundled.ts": "export default 1;",
  "vitest.config.js": "export default { test: { globalSetup: process.env.SETUP } };",
  "bundle.ts": `import { rolldown } from "rolldown";
    export default async () => void await (await rolldown({ input: ["src/lib.ts", "src/bundled.ts"] })).generate();`,
  "killed.test.ts": `import { test } from "vitest";
    import { idle } from "./src/lib";
    test("dies", () => { idle(1); process.kill(process.pid, "SIGKILL"); });`,
}, async (bench) => {
  install(bench, v4);
  for (
    const [line, path, from] of [
      ["SETUP=bundle.ts vitest run src", "src/bundled.ts", "1"],
      ["vitest run; true", "src/lib.ts", "a * 3"],
    ]
  ) {
    const { id } = await bench.run(line);
    for (const undo of [() => bench.edit(path, from, "0"), () => bench.edit("src/lib.ts", "a * 2", "0")]) {
      const restore = undo();
      assert.equal((await bench.project.json(["show", id])).record.verdict.status, "stale", line);
      restore();
    }
  }
});

const MODULES = Array.from({ length: 80 }, (_, at) => `m${at}`);

testOnWorkbench([v4], "among many modules a new one is no change, and `task done` names what Vitest did not run", {
  ...SMALL,
  ...Object.fromEntries(MODULES.map((name) => [`src/${name}.ts`, `export const ${name} = 1;`])),
  "src/lib.test.ts": MODULES.map((name) => `import "./${name}";\n`).join("") + SMALL["src/lib.test.ts"],
  ".context/system.md": "## Checks\n\n- test: `vitest run`\n",
}, async (bench) => {
  install(bench, v4);
  const { task_id } = await bench.project.json(["task", "add", "More"]);
  bench.project.commit();
  bench.edit("src/lib.ts", "a + b", "b + a");
  bench.edit("src/lib.ts", "a * 2", "2 * a");
  const run = await passing(bench, "vitest run");
  await run.quiet(["src/unrelated.ts", ""]);
  await run.alarms(["src/m7.js", "throw 1;"], ["src/new.test.ts", ""]);
  const { unexercised, unobserved } = await bench.project.json(["task", "done", task_id]);
  assert.deepEqual([unexercised, unobserved], [[{ path: "src/lib.ts", unit: "idleArrow" }], undefined]);
});
