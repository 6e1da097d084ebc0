// Packages' data files, and edits of packages while a run goes on.

import assert from "node:assert/strict";
import { eventually } from "../../support/servers.ts";
import { PAUSE } from "./lab.ts";
import { environment, installedAnHourAgo, testOnWorkbench } from "./workbench.ts";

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

testOnWorkbench(["python3"], "neither a program nor a key that was put into a package later is published as a patch", {
  "a.py": `import mylib, pathlib
folder = pathlib.Path(mylib.__file__).parent
print("value", sum(len((folder / name).read_bytes()) for name in ["engine", "credentials.json", "model.yaml"]))
`,
}, async (bench) => {
  const { site, install, python } = await environment(bench, "env");
  install("mylib", "1.0", "mylib/__init__.py");
  installedAnHourAgo(site, "mylib-1.0.dist-info");
  for (const name of ["engine", "credentials.json", "model.yaml"]) site.write(`mylib/${name}`, "1");
  await bench.claim(`${python} a.py`);
  assert.match(bench.published(), /mylib\/model\.yaml/);
  assert.doesNotMatch(bench.published(), /mylib\/(engine|credentials)/);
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

testOnWorkbench(["node"], "a run that loads Prisma's generated client rests on the schema, and on its copy there", {
  ".gitignore": "node_modules\n",
  "prisma/schema.prisma": "model User {}\n",
  "a.cjs": 'console.log("value", require(".prisma/client").models);\n',
}, async (bench) => {
  // As `prisma generate` of version 6 leaves it.
  function generate(project) {
    const folder = "node_modules/.prisma/client";
    project.write(`${folder}/package.json`, '{"version": "6.0.0"}');
    project.write(`${folder}/index.js`, `exports.models = 1; exports.root = ${JSON.stringify(project.root)};`);
    project.write(`${folder}/schema.prisma`, project.read("prisma/schema.prisma"));
  }
  generate(bench.project);
  const claim = await bench.claim("node a.cjs");
  const clone = bench.clone();
  generate(clone);
  assert.equal(await bench.verdict(claim, clone), "valid");

  const undo = bench.edit("prisma/schema.prisma", "User", "Account");
  assert.equal(await bench.verdict(claim), "stale: prisma/schema.prisma changed");
  generate(bench.project);
  undo();
  assert.match(await bench.verdict(claim), /^stale: the installed package .prisma\/client was edited/);
});

const EXTENSION = `#include <Python.h>
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "fast"};
PyMODINIT_FUNC PyInit_fast(void) {
  PyObject *made = PyModule_Create(&module);
  PyModule_AddIntConstant(made, "X", 100);
  return made;
}
`;

testOnWorkbench(["python3", "cc"], "what an editable install compiled into the environment rests on its source", {
  "csrc/fast.c": EXTENSION,
  "a.py": "import fast\nprint('value', fast.X)\n",
}, async (bench) => {
  const { site, python } = await environment(bench, "env");
  // As maturin and scikit-build-core leave it.
  async function installEditable(checkout) {
    const headers = `$(${python} -c "import sysconfig; print(sysconfig.get_path('include'))")`;
    await bench.prepare(`cc -shared -fPIC -I ${headers} ${checkout.path("csrc/fast.c")} -o ${site.path("fast.so")}`);
    await bench.prepare(`rm -rf ${site.path("fast-1.0.dist-info")}`);
    site.write("fast-1.0.dist-info/RECORD", "fast.so,,\n");
    const origin = { dir_info: { editable: true }, url: `file://${checkout.root}` };
    site.write("fast-1.0.dist-info/direct_url.json", JSON.stringify(origin));
  }
  await installEditable(bench.project);
  const own = await bench.claim(`${python} a.py`);
  bench.edit("csrc/fast.c", "100", "200");
  assert.equal(await bench.verdict(own), "stale: csrc/fast.c changed");
  const notRebuilt = await bench.run(`${python} a.py`);
  assert.match(await bench.verdict(notRebuilt.id), /csrc\/fast.c is newer than the installed package fast/);

  bench.disk.write("csrc/fast.c", EXTENSION);
  await installEditable(bench.disk);
  const fork = await bench.claim(`${python} -B a.py`);
  bench.disk.write("csrc/fast.c", EXTENSION.replace("100", "300"));
  await installEditable(bench.disk);
  assert.match(await bench.verdict(fork), /^stale: the installed package fast was edited: fast.so/);
});
