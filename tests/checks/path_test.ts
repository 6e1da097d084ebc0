// What a run rests on in PATH: which programs it got there, and which it did not find.

import assert from "node:assert/strict";
import { dirname } from "pathe";
import { installed } from "../evidence/runs/lab.ts";
import { environment, listCheck, testOnWorkbench } from "../evidence/runs/workbench.ts";
import { which } from "../support/needs.ts";
import { Project } from "../support/project.ts";

const NEW_NODE = installed("new-node", "node");
const OLD_PYTHON = installed("py3.9");
const NEW_PYTHON = installed("py3.12");

/** Sets what `source FOLDER/bin/activate` does, in place of any environment before it. */
function activator({ project }) {
  const { PATH } = project.env;
  return (folder) => Object.assign(project.env, { VIRTUAL_ENV: folder, PATH: folder ? `${folder}/bin:${PATH}` : PATH });
}

testOnWorkbench([NEW_NODE, "npm"], "a check is outdated for a caller who has switched to another Node", {
  "package.json": '{ "scripts": { "test": "./a.js" } }',
  "a.js": "#!/usr/bin/env node\nconsole.log('value 1');\nprocess.exitCode = Object.groupBy ? 0 : 1;\n",
}, async (bench) => {
  const { project } = bench;
  const { PATH } = project.env;
  await bench.prepare("chmod +x a.js");
  const { verify, state } = listCheck(bench, "npm test");
  bench.activate(NEW_NODE.path);
  assert.equal(await verify(), 0);
  const claim = await bench.claim("node a.js");

  // As fnm does, which gives each shell a link of its own.
  Deno.symlinkSync(dirname(NEW_NODE.path), bench.disk.path("shell"));
  project.env.PATH = `${bench.disk.path("shell")}:${PATH}`;
  assert.equal(await state(), "passing");
  assert.equal((await project.cli(["verify", "--force", "--no-trace"])).code, 0);
  await bench.prepare(`ln -sfn ${dirname(which("node"))} ${bench.disk.path("shell")}`);
  assert.match(await state(), /^outdated: .*shell\/node/);

  project.env.PATH = PATH;
  assert.match(await state(), new RegExp(`^outdated: it ran .*, and node is now ${which("node")}$`));
  assert.equal(await bench.verdict(claim), "valid");
  assert.equal(await state(bench.clone()), "passing");
  const code = (await bench.plain("npm test")).code;
  assert.equal(await verify(), code);

  bench.activate(NEW_NODE.path);
  assert.equal(await state(), "passing", "the result under the other Node says nothing of this one");
});

testOnWorkbench(["python3"], "a check is outdated in another activated environment, and not where none is", {
  "a.py": "import mylib\nassert mylib.VERSION == '1.0'\n",
}, async (bench) => {
  (await environment(bench, "one")).install("mylib", "1.0");
  (await environment(bench, "two")).install("mylib", "2.0");
  const activate = activator(bench);
  const { verify, state } = listCheck(bench, "python3 a.py");
  activate(bench.disk.path("one"));
  assert.equal(await verify(), 0);

  activate("");
  assert.equal(await state(), "passing");
  activate(bench.disk.path("two"));
  assert.match(await state(), /^outdated: it ran .*\/one\/bin\/python3, and python3 is now .*\/two\/bin\/python3$/);
  assert.equal(await verify(), 1);
  activate(bench.disk.path("one"));
  assert.equal(await state(), "passing");

  const byPath = listCheck(bench, `${bench.disk.path("one")}/bin/python3 a.py`);
  assert.equal(await byPath.verify(), 0);
  activate(bench.disk.path("two"));
  assert.equal(await byPath.state(), "passing", "a command that gives a path does not go by PATH");
});

testOnWorkbench(
  ["python3"],
  "a tool of the repository's environment is the same in each worktree, but not in another",
  {
    ".gitignore": ".venv*\n",
    "a.txt": "1\n",
  },
  async (bench) => {
    const { project } = bench;
    async function installTool(project, folder) {
      await project.exec("python3", ["-m", "venv", "--without-pip", folder]);
      const [library] = Deno.readDirSync(project.path(`${folder}/lib`));
      project.write(`${folder}/lib/${library.name}/site-packages/tool-1.0.dist-info/RECORD`, "../../../bin/tool,,\n");
      project.write(`${folder}/bin/tool`, `#!${project.path(folder)}/bin/python\nopen("a.txt").read()\n`);
      Deno.chmodSync(project.path(`${folder}/bin/tool`), 0o755);
      return project.path(folder);
    }
    const activate = activator(bench);
    const { verify, state } = listCheck(bench, "tool");
    activate(await installTool(project, ".venv"));
    assert.equal(await verify(), 0);
    project.commit();
    project.git("worktree", "add", "-qb", "agent", bench.machine.path("agent"));
    const worktree = new Project(bench.machine.path("agent"), project.env);
    const own = await installTool(worktree, ".venv");
    assert.equal(await state(worktree), "passing");
    activate(own);
    assert.equal(await state(worktree), "passing");

    activate(await installTool(worktree, ".venv39"));
    assert.match(await state(worktree), /^outdated: /);
    activate(await installTool(bench.disk, "other"));
    assert.match(await state(), /^outdated: it ran .venv\/bin\/tool, and tool is now /);
  },
);

testOnWorkbench([OLD_PYTHON, NEW_PYTHON], "a check follows the version that pyenv's shim leads to", {
  "a.py": "import tomllib\n",
}, async (bench) => {
  const { home, project } = bench;
  home.write(
    ".pyenv/shims/python",
    '#!/bin/sh\nread chosen <~/.pyenv/version\nexec ~/.pyenv/versions/${PYENV_VERSION:-$chosen}/bin/python "$@"\n',
  );
  home.write(".pyenv/version", "3.12\n");
  await bench.prepare(`cd ~/.pyenv && chmod +x shims/python && mkdir versions &&
    ln -s ${dirname(dirname(OLD_PYTHON.path))} versions/3.9 && ln -s ${
    dirname(dirname(NEW_PYTHON.path))
  } versions/3.12`);
  bench.activate(home.path(".pyenv/shims/python"));
  const { verify, state } = listCheck(bench, "python a.py");
  assert.equal(await verify(), 0);
  assert.equal(await state(), "passing");

  const other =
    "outdated: it ran ~/.pyenv/versions/3.12/bin/python, and python is now ~/.pyenv/versions/3.9/bin/python";
  home.write(".pyenv/version", "3.9\n");
  assert.equal(await state(), other);
  project.env.PYENV_VERSION = "3.12";
  assert.equal(await state(), "passing");
});

const WAYS_TO_ASK = {
  "which.py": "import shutil\nprint('value', int(bool(shutil.which('converter'))))\n",
  "start.py": `import subprocess
try:
    print("value", subprocess.call(["converter"]) + 1)
except FileNotFoundError:
    print("value 0")
`,
  "start.cjs": 'console.log("value", require("node:child_process").spawnSync("converter").error ? 0 : 1);\n',
  "which.cjs": 'console.log("value", require("./node_modules/which")("converter") ? 1 : 0);\n',
  "ask.sh": "if command -v converter >/dev/null; then echo value 1; else echo value 0; fi\n",
};

testOnWorkbench(["python3", "node"], "installing a program that a run did without is a change", {
  ...WAYS_TO_ASK,
  ".gitignore": "node_modules\n",
  "node_modules/which/package.json": '{ "version": "1.0.0" }',
  "node_modules/which/index.js": `module.exports = (name) =>
  process.env.PATH.split(":").some((folder) => require("node:fs").existsSync(folder + "/" + name));
`,
}, async (bench) => {
  const install = (name) => bench.prepare(`mkdir -p ~/bin && cp /bin/true ~/bin/${name}`);
  bench.project.env.PATH += `:${bench.home.path("bin")}`;
  const interpreters = { py: "python3", cjs: "node", sh: "sh" };
  const claims = new Map();
  for (const script of Object.keys(WAYS_TO_ASK)) {
    const line = `${interpreters[script.split(".")[1]]} ${script}`;
    claims.set(line, await bench.claim(line));
  }
  await install("unrelated");
  for (const [line, claim] of claims) assert.equal(await bench.verdict(claim), "valid", line);

  await install("converter");
  for (const [line, claim] of claims) {
    assert.equal((await bench.plain(line)).stdout, "value 1\n");
    assert.match(await bench.verdict(claim), /^stale: ~\/bin\/converter now exists/, line);
  }
});
