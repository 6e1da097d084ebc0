// What a check rests on among installed packages, besides those that it imports.

import assert from "node:assert/strict";
import { dirname } from "pathe";
import { which } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { installed } from "../evidence/runs/lab.ts";
import { environment, listCheck, testOnWorkbench } from "../evidence/runs/workbench.ts";

const LINTERS = installed("linters");
const RUFF = installed("linters", "ruff");

const OTHER_PACKAGES = "outdated: the installed packages differ from those that it ran with";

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
  const command = `${python} -m mypy --ignore-missing-imports a.py`;
  const { verify, state } = listCheck(bench, command);
  await bench.prepare(command);
  assert.equal(await verify(), 0);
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

testOnWorkbench(["tsc"], "tsc rests on which packages of types are installed, in any clone", {
  ".gitignore": "node_modules\n",
  "tsconfig.json": '{ "compilerOptions": { "noEmit": true, "lib": ["es5"] } }',
  "a.ts": "const limit: number = LIMIT;\n",
}, async (bench) => {
  const installTypes = (project, name, text) => {
    project.write(`node_modules/@types/${name}/package.json`, '{"version": "1.0.0"}');
    project.write(`node_modules/@types/${name}/index.d.ts`, text);
  };
  const compiler = dirname(dirname(Deno.realPathSync(which("tsc"))));
  async function installAll(project) {
    installTypes(project, "one", "declare const LIMIT: number;");
    await project.exec("cp", ["-r", compiler, "node_modules/typescript"]);
  }
  await installAll(bench.project);
  const tsc = "node_modules/typescript/bin/tsc";
  const { verify, state } = listCheck(bench, `node ${tsc}`);
  assert.equal(await verify(), 0);
  const clone = bench.clone();
  await installAll(clone);
  assert.equal(await state(clone), "passing");

  installTypes(clone, "two", "declare const LIMIT: string;");
  assert.equal(await state(clone), OTHER_PACKAGES);
  assert.notEqual((await clone.exec("node", [tsc])).code, 0);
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

testOnWorkbench(["python3"], "any change of a Python environment outdates a check there, but no claim", {
  "a.py": `from importlib.metadata import entry_points, version
assert version("asked") == "1.0" and not entry_points(group="shop")
print("value 1")
`,
}, async (bench) => {
  const { site, install, python } = await environment(bench, "env");
  const installAsked = (version) => {
    install("asked", version);
    site.write(`asked-${version}.dist-info/METADATA`, `Name: asked\nVersion: ${version}\n`);
  };
  installAsked("1.0");
  const { state } = listCheck(bench, `${python} a.py`);
  const claim = await bench.claim(`${python} a.py`);
  assert.equal(await state(), "passing");
  installAsked("2.0");
  assert.equal(await state(), OTHER_PACKAGES);
  installAsked("1.0");
  assert.equal(await state(), "passing");

  install("plugin", "1.0");
  site.write("plugin-1.0.dist-info/entry_points.txt", "[shop]\none = plugin\n");
  assert.equal(await state(), OTHER_PACKAGES);
  assert.notEqual((await bench.plain(`${python} a.py`)).code, 0);
  assert.equal(await bench.verdict(claim), "valid");
  assert.equal(await state(bench.clone()), "passing");
});

testOnWorkbench(["python3"], "a check follows where an editable install points, in each worktree", {
  ".gitignore": ".venv\n__pycache__\n",
  "new/shop.py": "CODE = 0\n",
  "old/shop.py": "CODE = 1\n",
  "a.py": "import shop\nraise SystemExit(shop.CODE)\n",
}, async (bench) => {
  async function installEditable(project, folder) {
    await project.exec("python3", ["-m", "venv", "--without-pip", ".venv"]);
    const [library] = Deno.readDirSync(project.path(".venv/lib"));
    project.write(`.venv/lib/${library.name}/site-packages/shop.pth`, `${project.path(folder)}\n`);
  }
  await installEditable(bench.project, "new");
  const { verify, state } = listCheck(bench, ".venv/bin/python a.py");
  assert.equal(await verify(), 0);
  bench.project.commit();
  bench.project.git("worktree", "add", "-qb", "agent", bench.machine.path("agent"));
  const worktree = new Project(bench.machine.path("agent"), bench.project.env);
  await installEditable(worktree, "new");
  assert.equal(await state(worktree), "passing");
  await installEditable(worktree, "old");
  assert.equal(await state(worktree), OTHER_PACKAGES);
  assert.equal(await state(), "passing");
});

testOnWorkbench(["npm"], "what npm installs outdates a check that loaded no package", {
  ".gitignore": "node_modules\n",
  "package.json": "{}",
  "a.cjs": 'try {\n  process.exitCode = require("optional/package.json").version === "1.0.0" ? 0 : 1;\n} catch {}\n',
}, async (bench) => {
  async function install(name, version, more = {}) {
    bench.disk.write(`${name}/package.json`, JSON.stringify({ name, version, ...more }));
    const all = [...Deno.readDirSync(bench.disk.root)].filter((it) => it.isDirectory).map((it) =>
      bench.disk.path(it.name)
    );
    await bench.prepare(`npm install --offline --no-save --no-audit --install-links ${all.join(" ")}`);
  }
  await install("other", "1.0.0");
  const { verify, state } = listCheck(bench, "node a.cjs");
  assert.equal(await verify(), 0);
  await install("native", "1.0.0", { os: [Deno.build.os] });
  assert.equal(await state(), "passing", "a build for one system does not count");
  for (const [version, code] of [["1.0.0", 0], ["2.0.0", 1]]) {
    assert.equal(await verify(), 0);
    await install("optional", version);
    assert.equal(await state(), OTHER_PACKAGES);
    assert.equal((await bench.plain("node a.cjs")).code, code);
  }
});

testOnWorkbench([RUFF], "a compiled program that is linked from node_modules/.bin counts by its package", {
  ".gitignore": "node_modules\n.ruff_cache\n",
  "node_modules/linter/package.json": '{"version": "1.0.0"}',
  "a.py": "x = 1\n",
}, async (bench) => {
  await bench.prepare(`cd node_modules && cp ${RUFF.path} linter && mkdir .bin && ln -s ../linter/ruff .bin/lint`);
  const { verify, state } = listCheck(bench, "node_modules/.bin/lint check a.py");
  assert.equal(await verify(), 0);
  bench.edit("node_modules/linter/package.json", "1.0.0", "2.0.0");
  assert.match(await state(), /^outdated: the (package linter was 1.0.0|packages installed in node_modules)/);
});

testOnWorkbench(["python3", "perl"], "a program with no hook rests on the activated environment, which it may read", {
  "a.txt": "VERSION\n",
}, async (bench) => {
  const { install } = await environment(bench, "env");
  install("mylib", "1.0");
  bench.project.env.VIRTUAL_ENV = bench.disk.path("env");
  bench.project.write("types.pl", 'open(F, "a.txt"); open(G, glob("$ENV{VIRTUAL_ENV}/lib/*/site-packages/mylib.py"));');
  const { verify, state } = listCheck(bench, "perl types.pl");
  assert.equal(await verify(), 0);
  assert.equal(await state(), "passing");
  install("mylib", "2.0");
  assert.match(await state(), /^outdated: the (package mylib was 1.0|installed packages differ)/);
});
