import assert from "node:assert/strict";
import { dirname } from "pathe";
import { CLOCK_SLACK_MS, GUESSABLE_BYTES_MAX } from "../../../lib/base/limits.ts";
import { readCopy } from "../../../lib/evidence/inputs/copies.ts";
import { testNeeding } from "../../support/needs.ts";
import { eventually } from "../../support/servers.ts";
import { howWritten, installed, Lab, PAUSE, PYTHON, testBothWays } from "./lab.ts";

const numbered = (count: number, name: (index: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), String(index)]));

testBothWays(["make"], "a program without a hook rests on what it may have read", {
  "sub/Makefile": "out.txt: ../in.txt\n\t./copy.sh\n",
  "sub/copy.sh": "#!/bin/sh\ncd .. && cat in.txt 'é \"x>.txt' > sub/out.txt\n",
  "in.txt": "1",
  'é "x>.txt': "2",
  "other.txt": "",
}, async (lab) => {
  Deno.chmodSync(lab.project.path("sub/copy.sh"), 0o755);
  const run = await lab.run(["make"], { folder: "sub" });
  assert.deepEqual([run.observers, run.outside], [[lab.noTrace ? "tree" : "strace"], undefined]);
  assert.deepEqual(howWritten(run), { "sub/out.txt": "created" });
  for (const path of ["in.txt", 'é "x>.txt', "sub/Makefile", "sub/copy.sh"]) {
    assert.deepEqual(await lab.changesIf(run, path, "edited"), [path]);
  }
  assert.deepEqual(await lab.changesIf(run, "other.txt", "edited"), lab.noTrace ? ["other.txt"] : []);
  assert.deepEqual(await lab.changesIf(run, "__pycache__/x.pyc", ""), []);
  await lab.run("echo > later.txt");
  using clone = lab.clone();
  assert.deepEqual([await lab.changes(run), await clone.changes(run)], [[], []]);
});

testBothWays(["python3"], "a plain script's redirections count, and git status does not", {
  "sub/a.py":
    "import subprocess, sys\nsubprocess.run(['git', 'status'], capture_output=True)\nprint(sys.stdin.read())\n",
  "in.txt": "1",
  "other.txt": "",
}, async (lab) => {
  lab.project.commit();
  const run = await lab.run(
    `cd sub && env A=1 ${PYTHON} a.py < ../in.txt > one.txt 2>&1; ${PYTHON} a.py < one.txt | tee two.txt`,
  );
  assert.deepEqual([run.blindSpots, run.trees, Object.keys(run.files)], [undefined, undefined, ["in.txt"]]);
  assert.deepEqual(howWritten(run), { "sub/one.txt": "created", "sub/two.txt": "created" });
});

testBothWays(["python3"], "a folder that the project lists counts whole, less the run's own outputs", {
  "a.py":
    "import glob, os\nprint(glob.glob('data/*.csv'), os.listdir(), os.path.getsize('big.bin'))\nopen('data/sum.txt', 'w')\n",
  "data/1.csv": "",
  "big.bin": "1",
}, async (lab) => {
  Deno.mkdirSync(lab.project.path("empty"));
  const run = await lab.run([PYTHON, "a.py"]);
  assert.deepEqual(await lab.changesIf(run, "data/2.csv", ""), ["data/2.csv"]);
  assert.deepEqual(await lab.changesIf(run, "data/1.csv", null), ["data/1.csv"]);
  assert.deepEqual(await lab.changesIf(run, "data/1.csv", "unread"), []);
  assert.deepEqual(await lab.changesIf(run, "data/sum.txt", null), []);
  assert.deepEqual(await lab.changesIf(run, "big.bin", "12"), ["big.bin"]);
  using clone = lab.clone();
  assert.deepEqual(await clone.changes(run), ["?empty"]);
});

/** Too large to be guessed from its hash, which is therefore published as it is. */
const DATA = "1".repeat(GUESSABLE_BYTES_MAX + 1);

testBothWays(["python3"], "ignored data is an input, and a clone that lacks it cannot verify", {
  ".gitignore": "data/\n",
  "a.py": "open('data/in.txt').read()\n",
  "data/in.txt": DATA,
}, async (lab) => {
  const [seen, assumed] = [await lab.run([PYTHON, "a.py"]), await lab.run(["head", "data/in.txt"], { noTrace: true })];
  for (const run of [seen, assumed]) assert.deepEqual(await lab.changesIf(run, "data/in.txt", "2"), ["data/in.txt"]);
  using clone = lab.clone();
  assert.deepEqual([await clone.changes(seen), await clone.changes(assumed)], [["?data/in.txt"], ["?data"]]);
  clone.project.write("data/in.txt", DATA);
  assert.deepEqual([await clone.changes(seen), await clone.changes(assumed)], [[], []]);
  clone.project.write("data/in.txt", "2");
  assert.deepEqual([await clone.changes(seen), await clone.changes(assumed)], [["data/in.txt"], ["."]]);
});

testBothWays(["python3"], "a large folder is one tree hash, and a change in it is still named", {
  "a.py": "import glob\nfor path in glob.glob('data/*/*.txt') + ['config.txt']: open(path).read()\n",
  "config.txt": "",
  ...numbered(600, (index) => `data/${index % 3}/${index}.txt`),
}, async (lab) => {
  const run = await lab.run([PYTHON, "a.py"]);
  assert.deepEqual(Object.keys(run.files), ["config.txt"]);
  assert(JSON.stringify(run).length < 3000, JSON.stringify(run));
  assert.deepEqual(await lab.changesIf(run, "data/1/7.txt", "x"), ["data/1/7.txt"]);
  assert.deepEqual(await lab.changesIf(run, "data/1/new.txt", ""), ["data/1/new.txt"]);
  assert.deepEqual(await lab.changesIf(run, "elsewhere.txt", ""), []);
});

Deno.test("--dep adds files, folders and globs, and refuses one that matches nothing", async () => {
  using lab = new Lab({ "a (1).txt": "", "b/c.txt": "", "d/e.csv": "", "d/f.txt": "" }, true);
  const run = await lab.run(["true"], { deps: ["a (1).txt", "b", "d/*.csv"] });
  for (const path of ["a (1).txt", "b/c.txt", "d/e.csv", "d/new.csv"]) {
    assert.deepEqual(await lab.changesIf(run, path, "x"), [path]);
  }
  assert.deepEqual(await lab.changesIf(run, "d/f.txt", "x"), []);
  await assert.rejects(lab.run(["true"], { deps: ["d/*.tsv"] }), /No file matches/);
});

testBothWays(["python3"], "a symlink is an input, and so is what it leads to", {
  "a.py": "open('current/in.txt').read()\n",
  "v1/in.txt": "1",
  "v2/in.txt": "2",
}, async (lab) => {
  Deno.symlinkSync("v1", lab.project.path("current"));
  const run = await lab.run([PYTHON, "a.py"]);
  assert.deepEqual(await lab.changesIf(run, "v1/in.txt", "x"), ["v1/in.txt"]);
  Deno.removeSync(lab.project.path("current"));
  Deno.symlinkSync("v2", lab.project.path("current"));
  assert.deepEqual(await lab.changes(run), ["current"]);
});

for (const [script, command] of [["a.py", PYTHON], ["a.sh", "sh"]]) {
  testBothWays(["python3"], `an input that someone edits during ${script} makes it stale for good`, {
    "a.py": `text = open('in.txt').read()\n${PAUSE.python}open('out.txt', 'w').write(text)\n`,
    "a.sh": `text=$(cat in.txt); ${PAUSE.sh}; echo $text > out.txt\n`,
    "in.txt": "1",
  }, async (lab) => {
    const running = lab.run([command, script]);
    await eventually(() => lab.project.exists(".git/ready"));
    lab.project.write("in.txt", "2");
    lab.project.write(script, `${lab.project.read(script)}\n`);
    lab.project.write(".git/go", "");
    const run = await running;
    // Python had loaded its script, and a blank line is no change to it. A shell reads as it goes.
    const changed = script === "a.py" ? ["in.txt"] : [script, "in.txt"];
    assert.deepEqual(run.changedDuring.sort(), changed);
    assert.deepEqual(Object.keys(run.outputs).filter((path) => !run.outputs[path].guessed), ["out.txt"]);
    assert.deepEqual((await lab.changes(run)).sort(), changed);
  });
}

testBothWays(["python3"], "code from another worktree is named, and scans skip a nested one", {
  "a.py": "import sys\nsys.path.insert(0, sys.argv[1])\nimport lib\n",
  "lib.py": "",
}, async (lab) => {
  lab.project.commit();
  using sibling = lab.project.worktree("sibling");
  lab.project.git("worktree", "add", "-q", "nested");
  assert.deepEqual((await lab.run([PYTHON, "a.py", sibling.root])).foreignCode, [sibling.path("lib.py")]);
  assert.deepEqual((await lab.run([PYTHON, "a.py", "nested"])).foreignCode, ["nested/lib.py"]);
  assert.deepEqual(await lab.changesIf(await lab.run(["ls"], { noTrace: true }), "nested/lib.py", "x"), []);
});

testNeeding(["python3"], "small inputs are copied for later diffs, but a secrets file is not", async () => {
  using lab = new Lab({ "a.py": "open('in.txt'), open('.env')\n", "in.txt": "1", ".env": "KEY=1" }, true);
  const { code, files } = await lab.run([PYTHON, "a.py"]);
  const copy = (hash: string) => readCopy(lab.project.root, hash)?.length;
  assert.deepEqual([copy(code["a.py"].hash), copy(files["in.txt"]), copy(files[".env"])], [29, 1, undefined]);
});

const HELPER = {
  "a.py": "#!/usr/bin/env python3\nimport m, os, sys\nprint(m.f(), sys.path)\n",
  "src/m.py": "def f():\n  return 1\n",
};

testBothWays(["python3"], "a command that sets PYTHONPATH keeps the hook, and its own path", HELPER, async (lab) => {
  for (
    const command of [`PYTHONPATH=src ${PYTHON} a.py`, `export PYTHONPATH="src"; cat a.py | ${PYTHON} a.py`, [
      "env",
      "PYTHONPATH=src",
      PYTHON,
      "a.py",
    ]]
  ) {
    const run = await lab.run(command);
    assert.deepEqual([run.blindSpots, lab.output(run).includes("observers")], [undefined, false]);
    assert.deepEqual(await lab.changesIf(run, "src/m.py", ["1", "1  # one"]), []);
    assert.deepEqual(await lab.changesIf(run, "src/m.py", ["1", "2"]), ["src/m.py:f"]);
  }
  assert.equal(lab.output(await lab.run("echo 'a; PYTHONPATH=b' PYTHONPATH=c")), "a; PYTHONPATH=b PYTHONPATH=c");
});

testBothWays(["python3"], "a script that is started by its first line counts by function", HELPER, async (lab) => {
  Deno.chmodSync(lab.project.path("a.py"), 0o755);
  const run = await lab.run(["./a.py"], {
    env: { PYTHONPATH: "src", PATH: `${dirname(PYTHON)}:${Deno.env.get("PATH")}` },
  });
  assert.deepEqual(await lab.changesIf(run, "a.py", ["import m", "# Uses m.\nimport m"]), []);
});

testBothWays(["python3", "node"], "a file whose size was asked for is an input", {
  "a.py": "import os\nprint([entry.stat().st_size for entry in os.scandir('dist')])",
  "a.js": "console.log(require('fs').statSync('dist/x').size)",
  "dist/x": "1",
}, async (lab) => {
  for (const command of [[PYTHON, "a.py"], ["node", "a.js"], ["du", "-a", "dist"]]) {
    assert.deepEqual(await lab.changesIf(await lab.run(command), "dist/x", "1234"), ["dist/x"], command[0]);
  }
});

testBothWays(["node"], "a module counts though it is empty, broken, missing or would now be found first", {
  "a.js":
    "require('./m'); for (const load of [() => require('./broken'), () => require('./local')]) try { load() } catch {}",
  "m/index.js": "",
  "broken.js": "(",
}, async (lab) => {
  const run = await lab.run(["node", "a.js"]);
  for (const path of ["m.js", "m/index.js", "broken.js", "local.js"]) {
    assert.deepEqual((await lab.changesIf(run, path, "throw 1")).map((change) => change.split(":")[0]), [path]);
  }
});

testBothWays(["python3"], "data that is reached through a package or a descriptor is an input", {
  "a.py": `import importlib.resources, os
print(list(importlib.resources.files("prompts").iterdir()))
os.open("x.txt", os.O_RDONLY, dir_fd=os.open("data", os.O_RDONLY))`,
  "prompts/a.txt": "",
  "data/x.txt": "1",
}, async (lab) => {
  const run = await lab.run([PYTHON, "a.py"]);
  assert.deepEqual(await lab.changesIf(run, "prompts/b.md", ""), ["prompts/b.md"]);
  assert.deepEqual(await lab.changesIf(run, "data/x.txt", "2"), ["data/x.txt"]);
});

const pytest = installed("py3.12", "pytest");
testBothWays([pytest], "where doctests run, a new module is a new test", { "m.py": '""">>> 1\n1"""' }, async (lab) => {
  const run = await lab.run([pytest.path, "--doctest-modules"]);
  assert.deepEqual(await lab.changesIf(run, "n.py", "raise SystemExit"), ["n.py"]);
  assert.deepEqual(await lab.changesIf(run, "NOTES.md", ""), []);
});

Deno.test("an ignored file that a later run created is no change to the whole tree", async () => {
  using lab = new Lab({ ".gitignore": "*.pt", "a.sh": "echo 1 > $1" }, true);
  const first = await lab.run(["sh", "a.sh", "a.txt"]);
  await lab.run(["sh", "a.sh", "model.pt"]);
  assert.deepEqual(await lab.changes(first), []);
  assert.deepEqual(await lab.changesIf(first, "other.pt", ""), ["other.pt"]);
});

Deno.test("a filter hides nothing unless it names a file", async () => {
  using lab = new Lab({ "5": "a", ".venv/bin/activate": "" }, true);
  const isBlind = async (line: string) => (await lab.run(line)).blindSpots !== undefined;
  assert(!await isBlind(". .venv/bin/activate; echo a b | grep -i 'a b' | tail -n 5 | head -1 | wc -l"));
  for (const line of ["tail 5", "sort -n 5", "grep a 5", "grep -r a", "echo a | grep -f 5"]) {
    assert(await isBlind(line), line);
  }
});

testBothWays(["node"], "the files of a node_modules count where git tracks them", {
  ".gitignore": "node_modules\n",
  "t.js": `require("installed"); require("./fixture/m.js");
    require("fs").readFileSync("fixture/node_modules/read/package.json");`,
  "node_modules/installed/index.js": "",
  "fixture/m.js": 'require("loaded");',
  "fixture/node_modules/loaded/index.js": "exports.a = 1;",
  "fixture/node_modules/read/package.json": "{}",
  "fixture/node_modules/unused/index.js": "",
}, async (lab) => {
  lab.project.git("add", "--force", "fixture");
  await new Promise((resolve) => setTimeout(resolve, CLOCK_SLACK_MS));
  const run = await lab.run(["node", "t.js"]);
  assert.deepEqual(await lab.changes(run), []);
  for (const path of ["fixture/node_modules/loaded/index.js", "fixture/node_modules/read/package.json"]) {
    assert.deepEqual(await lab.changesIf(run, path, "[]"), [path]);
  }
  assert.deepEqual(await lab.changesIf(run, "fixture/node_modules/unused/index.js", "[]"), []);
  assert.deepEqual(Object.keys(run.files).filter((path) => path.startsWith("node_modules")), []);
});
