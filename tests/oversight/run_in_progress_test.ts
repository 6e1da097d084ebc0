import assert from "node:assert/strict";
import { PAUSE } from "../evidence/runs/lab.ts";
import { testOnWorkbench } from "../evidence/runs/workbench.ts";
import { eventually } from "../support/servers.ts";

testOnWorkbench(["python3"], "a run in progress is not blamed for its outputs, but an edit beside it is", {
  "train.py": `import sys
for path in sys.argv[2:]: open(path, "w").write("[")
if sys.argv[1] == "slow":\n    exec(${JSON.stringify(PAUSE.python)})
for path in sys.argv[2:]: open(path, "w").write("[1]")\n`,
  "use.py": "print('value', open('r.json').read())\n",
  "old.json": "[0]",
  "config.json": "{}",
}, async (bench) => {
  const { project } = bench;
  await project.json(["init"]);
  project.commit();
  const claims = [
    await bench.claim("python3 train.py quick r.json", ["--path", "r.json", "--key", "0"]),
    await bench.claim("python3 use.py"),
  ];
  const running = bench.run("python3 train.py slow r.json old.json new.json");
  await eventually(() => project.exists(".git/ready"));
  const { unreported, decisions, stale } = await project.json(["status"]);
  assert.deepEqual([unreported, decisions, stale], [[], [], []]);
  for (const claim of claims) assert.match(await bench.verdict(claim), /^unverified: run-\w+, which is still running/);
  project.write("config.json", "{ }");
  assert.deepEqual((await project.json(["status"])).unreported.map(({ path }) => path), ["config.json"]);

  project.write("by-hand.txt", "");
  project.write(".git/go", "");
  await running;
  for (const claim of claims) assert.equal(await bench.verdict(claim), "valid");
  assert.deepEqual((await project.json(["status"])).unreported.map(({ path }) => path), ["by-hand.txt", "config.json"]);
  const { events } = await project.json(["log"]);
  assert.deepEqual(events.filter(({ type }) => /^(decision|claim\.seen)/.test(type)), []);
});
