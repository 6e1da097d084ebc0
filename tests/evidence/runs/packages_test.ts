import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { hashText } from "../../../lib/base/hash.ts";
import { GUESSABLE_BYTES_MAX, RACY_WINDOW_MS } from "../../../lib/base/limits.ts";
import { sleep } from "../../../lib/base/wait.ts";
import { presentOf } from "../../../lib/evidence/inputs/present.ts";
import { hashPackages } from "../../../lib/evidence/packages/all_packages.ts";
import { hashPins } from "../../../lib/evidence/packages/lock_files.ts";
import { callerIn } from "../../support/in_process.ts";
import { Project } from "../../support/project.ts";
import { environment, installedAnHourAgo, testOnWorkbench, Workbench } from "./workbench.ts";

const USES_LIBRARY = { "a.py": "import mylib\nprint('value', mylib.VERSION)\n" };

testOnWorkbench(["python3"], "a package counts if the run loaded it, and why names both versions", {
  "a.py": "import mylib, yaml, cloud.storage\nprint('value', mylib.VERSION)\n",
}, async (bench) => {
  const { install, python } = await environment(bench, "env");
  const modules = { mylib: "mylib.py", PyYAML: "yaml/__init__.py", cloud_storage: "cloud/storage/__init__.py" };
  for (const [name, module] of Object.entries(modules)) install(name, "1.5", module);
  install("cloud_vision", "1.0", "cloud/vision/__init__.py");
  const claim = await bench.claim(`${python} a.py`);
  install("ruff", "0.1");
  install("cloud_vision", "2.0", "cloud/vision/__init__.py");
  assert.equal(await bench.verdict(claim), "valid");
  for (const [name, module] of Object.entries(modules)) {
    install(name, "2.5", module);
    const shown = name.toLowerCase().replace("_", "-");
    assert.equal(await bench.verdict(claim), `stale: the package ${shown} was 1.5, and is now 2.5`);
    install(name, "1.5", module);
  }
  assert.equal(await bench.verdict(claim), "valid");
});

testOnWorkbench(
  ["python3"],
  "another clone compares with the environment that it finds",
  USES_LIBRARY,
  async (bench) => {
    const [mine, theirs] = [await environment(bench, "mine"), await environment(bench, "theirs")];
    mine.install("mylib", "1.5");
    bench.activate(mine.python);
    const claim = await bench.claim("python a.py");
    bench.activate(theirs.python);
    const clone = bench.clone();
    assert.match(await bench.verdict(claim, clone), /^unverified: the run used the package mylib 1.5/);
    theirs.install("mylib", "2.5");
    assert.equal(await bench.verdict(claim, clone), "stale: the package mylib was 1.5, and is now 2.5");
    assert.equal(await bench.verdict(claim), "valid");
    theirs.install("mylib", "1.5");
    assert.equal(await bench.verdict(claim, clone), "valid");
  },
);

testOnWorkbench(["python3"], "a package from git counts by its commit, and a module with no installer by its content", {
  "a.py": "import mylib, loose\nprint('value', mylib.VERSION)\n",
}, async (bench) => {
  const { site, install, python } = await environment(bench, "env");
  const checkOut = (commit: string) =>
    site.write("mylib-1.0.dist-info/direct_url.json", `{"vcs_info": {"commit_id": "${commit}"}}`);
  install("mylib", "1.0");
  checkOut("aaaaaaaa11");
  site.write("loose.py", "");
  const claim = await bench.claim(`${python} a.py`);
  checkOut("bbbbbbbb22");
  site.write("loose.py", "X = 1");
  assert.match(
    await bench.verdict(claim),
    /^stale: .*loose.py changed: the package mylib was 1.0@aaaaaaaa, and is now 1.0@bbbbbbbb$/,
  );
});

testOnWorkbench(
  ["python3"],
  "a Python package that is edited where it is installed counts by the files that were loaded",
  {
    "a.py": "import mylib.core\nprint('value', mylib.core.RATE)\n",
  },
  async (bench) => {
    const { site, install, python } = await environment(bench, "env");
    install("mylib", "1.0", "mylib/__init__.py");
    site.write("mylib/core.py", "RATE = 1\n");
    site.write("mylib/idle.py", "");
    const claim = await bench.claim(`${python} a.py`);
    site.write("mylib/idle.py", "RATE = 5\n");
    install("mylib", "1.0", "mylib/__init__.py");
    assert.equal(await bench.verdict(claim), "valid", "an unused file and a reinstall are no change");

    site.write("mylib/core.py", "RATE = 2\n");
    const first = await bench.verdict(claim);
    assert.match(first, /^stale: the installed package mylib was edited: mylib\/core.py \(edit \w+\)$/);
    site.write("mylib/core.py", "RATE = 3\n");
    assert.notEqual(await bench.verdict(claim), first, "a vouch for one edit must not cover the next");
    Deno.removeSync(site.path("mylib/core.py"));
    assert.match(await bench.verdict(claim), /^stale: the installed package mylib was edited/);
    site.write("mylib/core.py", "RATE = 1\n");
    assert.equal(await bench.verdict(claim), "valid");
  },
);

testOnWorkbench(["node"], "a result that rested on a patch in node_modules goes stale when a reinstall removes it", {
  ".gitignore": "node_modules\n",
  "a.mjs": "import rate from '@team/rate';\nimport unit from 'unit';\nconsole.log('value', rate, unit);\n",
}, async (bench) => {
  const files = {
    "@team/rate/package.json": '{"version": "1.0.0", "type": "module", "main": "lib/index.js"}',
    "@team/rate/lib/index.js": "export default 1;",
    "unit/package.json": '{"version": "1.0.0"}',
    "unit/index.js": "module.exports = require('./scale.json');",
    "unit/scale.json": "1",
  };
  const write = (path, text) => bench.project.write(`node_modules/${path}`, text);
  for (const [path, text] of Object.entries(files)) write(path, text);
  const claim = await bench.claim("node a.mjs");
  for (const path of ["@team/rate/lib/index.js", "unit/index.js", "unit/scale.json", "unit/package.json"]) {
    write(path, `${files[path]}\n\n`);
    assert.match(await bench.verdict(claim), new RegExp(`^stale: the installed package \\S+ was edited: ${path} `));
    write(path, files[path]);
    assert.equal(await bench.verdict(claim), "valid", path);
  }
});

testOnWorkbench(["node"], "a patch in one worktree's node_modules does not make a result valid in another", {
  ".gitignore": "node_modules\n",
  "a.cjs": "console.log('value', require('unit'));\n",
}, async (bench) => {
  const install = (project, value) => {
    project.write("node_modules/unit/package.json", '{"version": "1.0.0"}');
    project.write("node_modules/unit/index.js", `module.exports = ${value};`);
  };
  const main = bench.project;
  main.commit();
  main.git("worktree", "add", "-qb", "agent", bench.machine.path("agent"));
  bench.project = new Project(bench.machine.path("agent"), main.env);
  install(bench.project, 2);
  const claim = await bench.claim("node a.cjs");
  bench.project.commit();
  main.git("worktree", "remove", "--force", bench.project.root);
  main.git("merge", "-q", "agent");
  bench.project = main;

  assert.match(await bench.verdict(claim), /^unverified: [^:]* not in the environment found here$/);
  install(main, 1);
  assert.match(await bench.verdict(claim), /^stale: the installed package unit was edited: unit\/index.js/);
  install(main, 2);
  assert.equal(await bench.verdict(claim), "valid");
});

/** Long enough that its hash gives nothing away. */
const COMMENTS = "# A comment\n".repeat(GUESSABLE_BYTES_MAX / 8);

testOnWorkbench(["python3"], "a result that rests on a patched Python package is stale in a clone without the patch", {
  "a.py": "import mylib.core\nprint('value', mylib.core.RATE)\n",
}, async (bench) => {
  const [mine, theirs] = [await environment(bench, "mine"), await environment(bench, "theirs")];
  for (const { install } of [mine, theirs]) install("mylib", "1.0", "mylib/__init__.py");
  // This one is newer than its package too, but only because it was touched.
  const digest = createHash("sha256").update(mine.site.read("mylib/__init__.py")).digest("base64url");
  mine.site.write("mylib-1.0.dist-info/RECORD", `mylib/__init__.py,sha256=${digest},16\r\n`);
  installedAnHourAgo(mine.site, "mylib-1.0.dist-info");
  mine.site.write("mylib/core.py", `${COMMENTS}RATE = 2\n`);
  theirs.site.write("mylib/core.py", `${COMMENTS}RATE = 1\n`);
  bench.activate(mine.python);
  const claim = await bench.claim("python a.py");
  bench.activate(theirs.python);
  const clone = bench.clone();
  assert.equal(
    await bench.verdict(claim, clone),
    "stale: the run used a patch to the package mylib, which this clone lacks: mylib/core.py",
  );
  theirs.site.write("mylib/core.py", mine.site.read("mylib/core.py"));
  assert.equal(await bench.verdict(claim, clone), "valid");
});

testOnWorkbench(["node"], "a small patched file is private, and an unpatched package publishes no file", {
  ".gitignore": "node_modules\n",
  "a.cjs": "console.log('value', require('unit'));\n",
}, async (bench) => {
  const install = (project) => {
    project.write("node_modules/unit/package.json", '{"version": "1.0.0"}');
    project.write("node_modules/unit/index.js", "module.exports = 1;");
  };
  install(bench.project);
  const plain = await bench.claim("node a.cjs");
  assert.doesNotMatch(bench.published(), /unit\/index\.js/);

  const patch = "module.exports = 2; // password";
  installedAnHourAgo(bench.project, "node_modules/unit/package.json");
  bench.project.write("node_modules/unit/index.js", patch);
  const patched = await bench.claim("node a.cjs patched");
  assert(!bench.published().includes(hashText(patch)));
  const clone = bench.clone();
  install(clone);
  assert.equal(await bench.verdict(plain, clone), "valid");
  assert.match(await bench.verdict(patched, clone), /^unverified: the patch to the package unit is private/);
});

testOnWorkbench(["python3"], "a new plugin counts if a loaded package takes up all its plugins", {
  "a.py": "import pytest\nprint('value', pytest.VERSION)\n",
}, async (bench) => {
  const { site, install, python } = await environment(bench, "env");
  const installPlugin = (name, group) => {
    install(name, "1.0");
    site.write(`${name}-1.0.dist-info/entry_points.txt`, `[${group}]\r\n${name} = ${name}\r\n`);
  };
  install("pytest", "8.0");
  installPlugin("turned_off", "pytest11");
  bench.activate(python);
  const claim = await bench.claim("python a.py");
  installPlugin("tool", "console_scripts");
  installPlugin("bugbear", "flake8.extension");
  assert.equal(await bench.verdict(claim), "valid");
  installPlugin("pytest_randomly", "pytest11");
  assert.equal(
    await bench.verdict(claim),
    "stale: the plugin pytest-randomly is now installed, and the run would load it",
  );
  assert.equal(await bench.verdict(claim, bench.clone()), "valid");
});

testOnWorkbench([], "an installed program that is replaced is a change, in the clone that ran it", {
  "in.txt": "1",
}, async (bench) => {
  const install = (text: string) => {
    bench.disk.write("bin/tool", `#!/bin/sh\necho value ${text}; cat in.txt\n`);
    Deno.chmodSync(bench.disk.path("bin/tool"), 0o755);
  };
  install("1");
  bench.activate(bench.disk.path("bin/tool"));
  const claim = await bench.claim("tool");
  install("22");
  assert.match(await bench.verdict(claim), /^stale: .*bin\/tool was replaced$/);
});

Deno.test("in a lock file, only the entries of loaded packages count", () => {
  const formats = {
    "requirements.txt": (name, version) => `${name}==${version}  # via x\n`,
    "environment.yml": (name, version) => `  - conda-forge::${name}=${version}\n`,
    "uv.lock": (name, version) => `[[package]]\nname = "${name}"\nversion = "${version}"\n\n`,
    "conda-lock.yml": (name, version) => `- name: ${name}\n  version: ${version}\n`,
    "package-lock.json": (name, version) => `"node_modules/${name}":{"license":"MIT","version":"${version}"},`,
    "yarn.lock": (name, version) => `"${name}@^1":\n  version "${version}"\n`,
    "pnpm-lock.yaml": (name, version) => `  ${name}@${version}:\n`,
  };
  using project = Project.create({}, { git: false });
  for (const [path, entry] of Object.entries(formats)) {
    const hashOf = (...entries: string[]) => {
      project.write(path, path.endsWith(".json") ? `{"packages":{${entries.join("")}"":{}}}` : entries.join(""));
      return hashPins(callerIn(project).workspace, path, [{ packages: { "my-lib": "1.0" } }]);
    };
    const first = hashOf(entry("my-lib", "1.0"));
    assert.equal(hashOf(entry("idle", "1.0"), entry("my-lib", "1.0"), entry("my-lib-extra", "3")), first, path);
    assert.notEqual(hashOf(entry("my-lib", "1.1")), first, path);
  }
});

testOnWorkbench(["node"], "the versions that mise chooses count, and its tasks do not", {
  "mise.toml": '[tools]\nnode = "20"\n\n[tasks.test]\nrun = "node a.cjs"\n',
  "a.cjs": "console.log('value', 1);\n",
}, async (bench) => {
  const claim = await bench.claim("node a.cjs");
  bench.edit("mise.toml", 'a.cjs"\n', 'b.cjs"\n\n[tasks.lint]\nrun = "true"\n');
  assert.equal(await bench.verdict(claim), "valid");
  bench.edit("mise.toml", '"20"', '"22"');
  assert.match(await bench.verdict(claim), /^stale: mise.toml changed/);
});

Deno.test("a new version in a lock file is seen however the file was saved", () => {
  const utf16 = (text) => new Uint8Array(Uint16Array.from(`\ufeff${text}`, (unit) => unit.charCodeAt(0)).buffer);
  const savings = [
    ["requirements.txt", (version) => utf16(`my-lib==${version}\r\n`)],
    ["requirements.txt", (version) => `\ufeff# pinned\rmy-lib==${version}\r`],
    ["uv.lock", (version) => `name = "my-lib"\n\n# held back\nversion = "${version}"\n`],
    ["package-lock.json", (version) => `{"dependencies":{"a":{"dependencies":{"my-lib":{"version":"${version}"}}}}}`],
    ["package-lock.json", (version) => `<<<<<<< ours\n"node_modules/my-lib": { "version": "${version}" }`],
  ];
  using project = Project.create({}, { git: false });
  for (const [path, saved] of savings) {
    const [before, after] = ["1.0", "1.1"].map((version) => {
      project.write(path, saved(version));
      return hashPins(callerIn(project).workspace, path, [{ packages: { "my-lib": "1.0" } }]);
    });
    assert.notEqual(after, before, String(saved));
  }
});

testOnWorkbench(["python3"], "an installed copy of the project's own package rests on its source", {
  "src/mylib.py": "VERSION = 1\n",
  ...USES_LIBRARY,
}, async (bench) => {
  const { site, python } = await environment(bench, "env");
  const install = () => {
    const source = bench.project.read("src/mylib.py");
    Deno.mkdirSync(site.path("mylib-1.0.dist-info"), { recursive: true });
    Deno.removeSync(site.path("mylib-1.0.dist-info"), { recursive: true });
    site.write("mylib.py", source);
    site.write("mylib-1.0.dist-info/RECORD", `mylib.py,sha256=${btoa(source)},\n`);
    site.write("mylib-1.0.dist-info/direct_url.json", `{"dir_info": {}, "url": "file://${bench.project.root}"}`);
  };
  install();
  const claim = await bench.claim(`${python} a.py`);
  const undo = bench.edit("src/mylib.py", "1", "0 + 1");
  assert.equal(await bench.verdict(claim), "stale: src/mylib.py changed");
  assert.match((await bench.project.cli(["rerun", "--yes"])).stdout, /is newer than the installed package mylib/);
  install();
  undo();
  assert.match(await bench.verdict(claim), /^stale: the package mylib was 1.0 \(build \w+\), and is now 1.0 \(build/);
});

testOnWorkbench(["python3"], "a module that the project did without counts once it is installed", {
  "a.py": "import mylib\ntry: import faster\nexcept ImportError: print('value slow')\n",
}, async (bench) => {
  const { install, site, python } = await environment(bench, "env");
  install("mylib", "1.0");
  site.write("mylib.py", "try: import colours\nexcept ImportError: pass\n");
  const claim = await bench.claim(`${python} a.py`);
  install("colours", "1.0");
  assert.equal(await bench.verdict(claim), "valid");
  install("faster", "1.0");
  assert.match(await bench.verdict(claim), /^stale: the module faster now exists/);
});

testOnWorkbench(["python3", "make"], "packages count for a Python that dropped its hook", {
  ...USES_LIBRARY,
  "Makefile": "all:\n\tPYTHONPATH=. python a.py\n",
}, async (bench) => {
  const { install, python } = await environment(bench, "env");
  install("mylib", "1.0");
  bench.activate(python);
  const claims = [await bench.claim("make"), await bench.claim("python -I a.py")];
  install("mylib", "1.1");
  for (const claim of claims) {
    assert.equal(await bench.verdict(claim), "stale: the package mylib was 1.0, and is now 1.1");
  }
});

testOnWorkbench(["node"], "under pnpm, the version that is linked counts, though the old one stays in the store", {
  ".gitignore": "node_modules\n",
  "a.js": "console.log('value', require('ms'))\n",
}, async (bench) => {
  const add = (version: string) => {
    const folder = `.pnpm/ms@${version}/node_modules/ms`;
    bench.project.write(`node_modules/${folder}/package.json`, JSON.stringify({ name: "ms", version }));
    bench.project.write(`node_modules/${folder}/index.js`, `module.exports = "${version}";`);
    return bench.prepare(`ln -sfn ${folder} node_modules/ms`);
  };
  await add("2.1.3");
  const claim = await bench.claim("node a.js");
  await add("2.0.0");
  assert.equal(await bench.verdict(claim), "stale: the package ms was 2.1.3, and is now 2.0.0");
});

Deno.test("where any package may have been loaded, a new version counts however its package.json is laid out", async () => {
  const files = { ".gitignore": "node_modules\n", "run.sh": "cat data.txt\n", "data.txt": "value 1\n" };
  using bench = new Workbench(files, true);
  const layouts = {
    "one-line": (version) => JSON.stringify({ name: "one-line", version }),
    "version-script": (version) => JSON.stringify({ scripts: { version: "changelog" }, version }, null, 2),
    "byte-order-mark": (version) => `\ufeff${JSON.stringify({ version })}`,
  };
  const install = (name, version) => bench.project.write(`node_modules/${name}/package.json`, layouts[name](version));
  for (const name of Object.keys(layouts)) install(name, "1.0.0");
  const claim = await bench.claim("sh run.sh");
  for (const name of Object.keys(layouts)) {
    install(name, "1.1.0");
    assert.equal(await bench.verdict(claim), "stale: the packages installed in node_modules changed", name);
    install(name, "1.0.0");
    assert.equal(await bench.verdict(claim), "valid", name);
  }
});

Deno.test("what is remembered of a settled lock file or package lasts only until that is edited", async () => {
  const [lockFile, manifest] = ["requirements.txt", "node_modules/my-lib/package.json"];
  using project = Project.create({
    [lockFile]: "my-lib==1.0\nother==1.0\n",
    [manifest]: '{"version": "1.0"}',
    ".context/state.md": "",
  });
  const pinsOf = (name) => hashPins(callerIn(project).workspace, lockFile, [{ packages: { [name]: "1.0" } }]);
  const packages = async () => hashPackages("node_modules", await presentOf(callerIn(project).workspace));
  const fresh = [pinsOf("my-lib"), pinsOf("other"), await packages()];
  await sleep(RACY_WINDOW_MS + 50);
  for (let round = 0; round < 2; round++) {
    assert.deepEqual([pinsOf("my-lib"), pinsOf("other"), await packages()], fresh);
  }
  assert(project.exists(".context/.local/cache/pins-1.stats"));

  for (const path of [lockFile, manifest]) project.write(path, project.read(path).replace("1.0", "2.0"));
  assert.notEqual(pinsOf("my-lib"), fresh[0]);
  assert.equal(pinsOf("other"), fresh[1]);
  assert.notEqual(await packages(), fresh[2]);
});
