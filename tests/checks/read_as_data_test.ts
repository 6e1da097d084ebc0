import assert from "node:assert/strict";
import { testOnWorkbench } from "../evidence/runs/workbench.ts";

const listing = (command: string) => ({ ".context/system.md": `## Checks\n\n- test: \`${command}\`\n` });

testOnWorkbench(["python3"], "a function that no check executed is named, though a coverage tool read its file", {
  ...listing("python3 test.py"),
  "lib.py": "def used():\n    return 1\n",
  "test.py": "import lib\nassert lib.used() == 1\nprint(len(open('lib.py').readlines()))\n",
}, async (bench) => {
  const { task_id } = await bench.project.json(["task", "add", "More"]);
  bench.project.commit();
  bench.edit("lib.py", "return 1\n", "return 2 - 1\ndef unused():\n    return 2\n");
  await bench.run("python3 test.py");
  const { unexercised, unobserved } = await bench.project.json(["task", "done", task_id]);
  assert.deepEqual([unexercised, unobserved], [[{ path: "lib.py", unit: "unused" }], undefined]);
});

testOnWorkbench(["make"], "a pass under exported build flags counts only with those flags", {
  ...listing("make test"),
  "Makefile": "test:\n\ttrue\n",
}, async (bench) => {
  const flags = { env: { GOFLAGS: "-run=None" } };
  await bench.run("make test", flags);
  const state = async (options = {}) => (await bench.project.json(["status"], options)).checks[0].state;
  assert.deepEqual([await state(), await state(flags)], ["never", "passing"]);
});
