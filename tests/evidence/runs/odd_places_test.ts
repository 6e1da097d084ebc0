// Runs in repositories that are laid out, named, owned or timed in unusual ways.

import assert from "node:assert/strict";
import { testNeeding } from "../../support/needs.ts";
import { Project } from "../../support/project.ts";
import { testOnWorkbench, Workbench } from "./workbench.ts";

const SUM = {
  "sum.py":
    "import glob\nprint('value', sum(int(open(p).read()) for p in glob.glob('data/**/*.txt', recursive=True)))\n",
};
const INHERITED = ["constructor", "toString", "valueOf", "__proto__"];

testOnWorkbench(["python3"], "files may be named like the members that every object has", {
  ...Object.fromEntries(INHERITED.map((name) => [name, "1"])),
  "a.py": `print('value', [open(name).read() for name in ${
    JSON.stringify(INHERITED)
  }])\nopen('hasOwnProperty', 'w').write('[1]')\n`,
}, async (bench) => {
  const claims = [await bench.claim("python3 a.py", ["--path", "hasOwnProperty", "--key", "0"])];
  // Enough events that the runs are read back from a snapshot.
  await Promise.all(Array.from({ length: 25 }, (_, index) => bench.project.json(["task", "add", `Task ${index}`])));
  claims.push(await bench.claim("wc constructor toString valueOf __proto__", []));
  for (const name of INHERITED) {
    const undo = bench.edit(name, "1", "2");
    for (const claim of claims) assert.equal(await bench.verdict(claim), `stale: ${name} changed`);
    undo();
  }
});

testOnWorkbench(["python3"], "an input whose name is not UTF-8 is watched", SUM, async (bench) => {
  const [file, inFolder] = ["data/caf\\351.txt", "data/d\\351/in.txt"].map((path) => `"$(printf '${path}')"`);
  await bench.prepare(`mkdir -p "$(dirname ${inFolder})"; echo 1 > ${file}; echo 1 > ${inFolder}`);
  const claims = [await bench.claim("python3 sum.py"), await bench.claim("cat data/*.txt data/*/*", [])];
  for (const path of [file, inFolder]) {
    await bench.prepare(`echo 2 > ${path}`);
    for (const claim of claims) assert.match(await bench.verdict(claim), /^stale: data\/\w+\ufffd/);
    await bench.prepare(`echo 1 > ${path}`);
    for (const claim of claims) assert.equal(await bench.verdict(claim), "valid");
  }
});

testOnWorkbench(["python3"], "an input whose name is not UTF-8 is not missed if it is edited during the run", {
  "wait.py": `import os, sys, time
open(os.path.join("data", os.listdir("data")[0])).read()
os.mkdir(sys.argv[1] + "/read")
while not os.path.isdir(sys.argv[1] + "/edited"): time.sleep(0.01)
`,
}, async (bench) => {
  const file = `"$(printf 'data/caf\\351.txt')"`;
  await bench.prepare(`mkdir data; echo 1 > ${file}`);
  const { root } = bench.disk;
  const [run] = await Promise.all([
    bench.run(`python3 wait.py ${root}`),
    bench.prepare(`until [ -d ${root}/read ]; do sleep 0.01; done; echo 2 > ${file}; mkdir ${root}/edited`),
  ]);
  assert.match(await bench.verdict(run.id), /data\/caf\ufffd.txt changed during the run/);
});

testOnWorkbench(["python3"], "a board in a subfolder follows the rest of its repository, in every clone", {
  "common/k.py": "def used(): return 4\ndef idle(): return 5\n",
  "apps/shared/n.txt": "1",
  "apps/a/.context/state.md": "",
  "apps/a/a.py":
    "import sys\nsys.path.insert(0, '../../common')\nimport k\nprint('value', k.used(), open('../shared/n.txt').read())\n",
  "apps/a/a.sh": "cat ../*/n.txt ../../common/k.py\n",
}, async (bench) => {
  using whole = bench.project;
  bench.project = new Project(whole.path("apps/a"), whole.env);
  const [seen, unseen] = [await bench.claim("python3 a.py"), await bench.claim("sh a.sh", [])];
  whole.commit();
  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", whole.root, ".");
  bench.project = new Project(clone.path("apps/a"), whole.env);
  assert.deepEqual([await bench.verdict(seen), await bench.verdict(unseen)], ["valid", "valid"]);
  bench.edit("../../common/k.py", "5", "6");
  assert.equal(await bench.verdict(seen), "valid");
  assert.match(await bench.verdict(unseen), /^stale/);
  bench.edit("../../common/k.py", "4", "3");
  bench.edit("../shared/n.txt", "1", "2");
  assert.equal(await bench.verdict(seen), "stale: used in ../../common/k.py changed: ../shared/n.txt changed");
  assert.doesNotMatch(whole.git("grep", "-h", "", "--", "apps/a/.context"), new RegExp(whole.root));
});

testOnWorkbench(
  ["python3"],
  "a run is recorded though git refuses the repository",
  { ...SUM, "data/a.txt": "1" },
  async (bench) => {
    // Git then treats the repository as it does one that another user owns.
    bench.project.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = "1";
    assert.match((await bench.plain("git status")).stderr, /dubious ownership/);
    const claim = await bench.claim("python3 sum.py");
    bench.edit("data/a.txt", "1", "2");
    assert.equal(await bench.verdict(claim), "stale: data/a.txt changed");
  },
);

testNeeding(["python3", "faketime"], "a run under a fast clock does not block later claims", async () => {
  using bench = new Workbench({ "a.py": "open('r.json', 'w').write('[1]')\n" }, true);
  const library = (await bench.plain("faketime -m now sh -c 'echo $LD_PRELOAD'")).stdout.trim();
  const env = { LD_PRELOAD: library, FAKETIME: "+2h", DONT_FAKE_MONOTONIC: "1", NO_FAKE_STAT: "1" };
  const { id, outputs } = await bench.run("python3 a.py", { env });
  assert(Date.parse((await bench.project.json(["show", id])).record.startedAt) > Date.now() + 3_600_000);
  assert.deepEqual(outputs, ["r.json"]);
  await bench.claim("python3 a.py", ["--path", "r.json", "--key", "0"]);
});

testOnWorkbench([], "an edit of source in any language is unreported, also when a run made it", {
  "A.java": "1",
  "a.rb": "1",
  "a.hpp": "1",
  "a.kt": "1",
}, async (bench) => {
  await bench.project.json(["init"]);
  bench.project.commit();
  await bench.run("sed -i s/1/2/ A.java a.rb a.hpp a.kt");
  const { unreported } = await bench.project.json(["status"]);
  assert.deepEqual(unreported.map(({ path }) => path), ["A.java", "a.hpp", "a.kt", "a.rb"]);
});

testOnWorkbench([], "a variable that a shell script read is a setting of the run", {
  "a.sh": 'echo "value ${RATE:-1} $UNSET"\n',
}, async (bench) => {
  assert.deepEqual((await bench.run("sh a.sh", { env: { RATE: "5", OTHER: "1" } })).settings, ["RATE=5"]);
});

const IMPOSSIBLE = JSON.stringify([
  "a/".repeat(10_000),
  `/tmp/${"a/".repeat(10_000)}`,
  "x".repeat(300),
  "字".repeat(100),
]);

testOnWorkbench(["python3", "node"], "a run may try paths that no file can have", {
  "a.py": `import os
for path in ${IMPOSSIBLE}:
    for use in os.stat, open, os.listdir, lambda path: open(path + '/a.py', 'w'):
        try: use(path)
        except OSError: pass
print('value', open('data').read())\n`,
  "a.js": `const fs = require("fs");
for (const path of ${IMPOSSIBLE}) {
  for (const use of [fs.statSync, fs.readFileSync, fs.readdirSync]) try { use(path); } catch {}
}
console.log("value", fs.readFileSync("data", "utf8"));\n`,
  "data": "1",
}, async (bench) => {
  const claims = [await bench.claim("python3 a.py"), await bench.claim("node a.js")];
  assert.doesNotMatch(bench.published(), /xxxx|字字|a\/a\/a/);
  bench.edit("data", "1", "2");
  for (const claim of claims) assert.equal(await bench.verdict(claim), "stale: data changed");
});

testOnWorkbench(["python3"], "a program may start itself again through /proc", {
  "a.py": "import subprocess\nsubprocess.run(['/proc/self/exe', '--version'])\nprint('value', 1)\n",
}, (bench) => bench.claim("python3 a.py"));

testOnWorkbench(["python3"], "tracked files count in a folder that is also a Python environment", {
  "api/rates.py": "RATE = int(open('api/rate.txt').read())\n",
  "api/rate.txt": "1",
  "a.py": "from api.rates import RATE\nprint('value', RATE)\n",
}, async (bench) => {
  bench.project.commit();
  await bench.prepare("python3 -m venv --without-pip api");
  const claim = await bench.claim("python3 a.py");
  for (const [path, from, to] of [["api/rate.txt", "1", "2"], ["api/rates.py", "= ", "= 1 + "]]) {
    const undo = bench.edit(path, from, to);
    assert.equal(await bench.verdict(claim), `stale: ${path} changed`);
    undo();
  }
});
