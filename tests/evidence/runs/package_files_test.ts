// Packages that a run uses without importing them, and edits of packages while a run goes on.

import assert from "node:assert/strict";
import { eventually } from "../../support/servers.ts";
import { installed, PAUSE } from "./lab.ts";
import { environment, testOnWorkbench } from "./workbench.ts";

const LINTERS = installed("linters");
const RUFF = installed("linters", "ruff");

/** Lists one check, and gives a way to verify it and a way to ask for its state and reason. */
function listCheck(bench, command) {
  bench.project.write(".context/system.md", `## Checks\n\n- types: \`${command}\`\n`);
  const verify = async () => (await bench.project.cli(["verify", ...bench.noTrace ? ["--no-trace"] : []])).code;
  const state = async () => {
    const [{ state, reason }] = (await bench.project.json(["status"])).checks;
    return reason ? `${state}: ${reason}` : state;
  };
  return { verify, state };
}

const OTHER_PACKAGES = "outdated: it lists the installed packages, and those differ";

testOnWorkbench([LINTERS], "mypy rests on the packages that it takes types from, also with a warm cache", {
  "a.py": "import mylib, extra\nname: str = mylib.VERSION\nother: str = extra.VERSION\n",
}, async (bench) => {
  const { site, install, python } = await environment(bench, "env", `${LINTERS.path} -m venv --system-site-packages`);
  const installTyped = (name, version, value) => {
    install(name, version, `${name}/__init__.py`);
    site.write(`${name}/__init__.py`, `VERSION = ${value}\n`);
    site.write(`${name}/py.typed`, "");
  };
  installTyped("mylib", "1.0", "'one'");
  install("unused", "1.0");
  const command = `${python} -m mypy --ignore-missing-imports a.py`;
  const { verify, state } = listCheck(bench, command);
  await bench.prepare(command);
  assert.equal(await verify(), 0);
  install("unused", "2.0");
  assert.equal(await state(), "passing");

  installTyped("mylib", "2.0", "2");
  assert.equal(await state(), "outdated: the package mylib was 1.0, and is now 2.0");
  installTyped("mylib", "1.0", "'one'");
  assert.equal(await state(), "passing");

  installTyped("extra", "1.0", "1");
  assert.equal(await state(), OTHER_PACKAGES);
  assert.equal(await verify(), 1);
  // Installing the stubs that a failure called for is a change, so the pass that follows is not flaky.
  site.write("extra-stubs/__init__.pyi", "VERSION: str\n");
  site.write("types_extra-1.0.dist-info/RECORD", "extra-stubs/__init__.pyi,,\n");
  assert.equal(await verify(), 0);
  assert.equal(await state(), "passing");
});

testOnWorkbench(["tsc"], "tsc rests on which packages of types are installed", {
  ".gitignore": "node_modules\n",
  "tsconfig.json": '{ "compilerOptions": { "noEmit": true, "lib": ["es5"] } }',
  "a.ts": "const limit: number = LIMIT;\n",
}, async (bench) => {
  const installTypes = (project, name, text) => {
    project.write(`node_modules/@types/${name}/package.json`, '{"version": "1.0.0"}');
    project.write(`node_modules/@types/${name}/index.d.ts`, text);
  };
  installTypes(bench.project, "one", "declare const LIMIT: number;");
  const { verify, state } = listCheck(bench, "tsc");
  assert.equal(await verify(), 0);
  bench.project.write("node_modules/plain/package.json", '{"version": "1.0.0"}');
  assert.equal(await state(), "passing");

  installTypes(bench.project, "two", "declare const LIMIT: string;");
  assert.equal(await state(), OTHER_PACKAGES);
  assert.notEqual((await bench.plain("tsc")).code, 0);
});

testOnWorkbench([RUFF], "a compiled program in the repository's environment counts, by its package if it has one", {
  ".gitignore": ".venv\n.ruff_cache\n",
  "a.py": "x = 1\n",
  "uv.lock": 'name = "ruff"\nversion = "1.0"\n',
}, async (bench) => {
  const { project } = bench;
  await bench.prepare("python3 -m venv --without-pip .venv");
  const site = `.venv/lib/${[...Deno.readDirSync(project.path(".venv/lib"))][0].name}/site-packages`;
  Deno.copyFileSync(RUFF.path, project.path(".venv/bin/ruff"));
  project.write(`${site}/ruff-1.0.dist-info/RECORD`, "../../../bin/ruff,,\n");
  const { verify, state } = listCheck(bench, ".venv/bin/ruff check a.py");
  assert.equal(await verify(), 0);
  assert.equal(await state(), "passing");

  const undo = bench.edit("uv.lock", "1.0", "2.0");
  assert.match(await state(), /^outdated: uv.lock changed/);
  undo();
  await bench.prepare(`mv ${site}/ruff-1.0.dist-info ${site}/ruff-2.0.dist-info`);
  assert.match(await state(), /^outdated: the (package ruff was 1.0, and is now 2.0|packages installed in .venv)/);

  // As conda installs it, with no list among Python's packages.
  await bench.prepare(`rm -r ${site}/ruff-2.0.dist-info`);
  bench.activate(project.path(".venv/bin/ruff"));
  const unowned = listCheck(bench, "ruff check a.py");
  assert.equal(await unowned.verify(), 0);
  Deno.copyFileSync("/bin/false", project.path(".venv/bin/ruff"));
  assert.match(await unowned.state(), /^outdated: .venv\/bin\/ruff was replaced/);
});

testOnWorkbench(["python3"], "a package's data files count if the run read them, but not a cache that it wrote there", {
  "a.py": `import importlib.util, mylib, os, pathlib
folder = pathlib.Path(mylib.__file__).parent
(folder / "cache.tmp").write_bytes(os.urandom(8))
(folder / "cache.tmp").replace(folder / "cache.bin")
(folder / "cache.bin").read_bytes()
importlib.util.find_spec("sought")
print("value", (folder / "model.yaml").read_text(), (folder.parent / "words/en.txt").read_text())
`,
}, async (bench) => {
  const { site, install, python } = await environment(bench, "env");
  const installAll = (versions = {}) => {
    for (const name of ["mylib", "words", "sought"]) install(name, versions[name] ?? "1.0", `${name}/__init__.py`);
  };
  installAll();
  site.write("mylib/model.yaml", "8");
  site.write("words/en.txt", "a");
  const claim = await bench.claim(`${python} a.py`);
  await bench.prepare(`${python} a.py`);
  site.write("mylib/other.yaml", "9");
  installAll({ sought: "2.0" });
  assert.equal(await bench.verdict(claim), "valid");

  site.write("mylib/model.yaml", "16");
  assert.match(await bench.verdict(claim), /^stale: the installed package mylib was edited: mylib\/model.yaml/);
  site.write("mylib/model.yaml", "8");
  installAll({ words: "2.0" });
  assert.equal(await bench.verdict(claim), "stale: the package words was 1.0, and is now 2.0");
});

testOnWorkbench(["python3"], "an edit of a package while a run goes on makes that run stale", {
  "a.py": `import mylib\n${PAUSE.python}print("value", mylib.VERSION)\n`,
}, async (bench) => {
  const { site, install, python } = await environment(bench, "env");
  install("mylib", "1.0");
  const running = bench.run(`${python} a.py`);
  await eventually(() => bench.project.exists(".git/ready"));
  site.write("mylib.py", "VERSION = 'edited'\n");
  bench.project.write(".git/go", "");
  assert.equal(await bench.verdict((await running).id), "stale: the installed file mylib.py changed during the run");
});

testOnWorkbench(["node"], "a run may generate code in a package and then load it", {
  ".gitignore": "node_modules\n",
  "node_modules/client/package.json": '{"version": "1.0.0"}',
  "generate.cjs": 'require("fs").writeFileSync("node_modules/client/index.js", "module.exports = 1;");\n',
  "a.cjs": 'console.log("value", require("client"));\n',
}, async (bench) => {
  for (const generate of ["node generate.cjs", "echo 'module.exports = 1;' > node_modules/client/index.js"]) {
    assert.equal(await bench.verdict((await bench.run(`${generate} && node a.cjs`)).id), "valid", generate);
  }
});
