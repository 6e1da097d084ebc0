// A hook reports a write before it is tried, so it also reports those that fail.

import assert from "node:assert/strict";
import { CTIME_STEP_MS } from "../../../lib/base/limits.ts";
import { sleep } from "../../../lib/base/wait.ts";
import { assertAllNotice, node, python } from "./value_scripts.ts";
import { testOnWorkbench } from "./workbench.ts";

const attempt = (statement) => `try:\n    ${statement}\nexcept OSError:\n    pass`;
const READ = 'open(D + "/a.txt").read()';

for (const where of ["disk", "project"]) {
  testOnWorkbench(["python3", "node"], `a file on the ${where} counts that was read after a write to it had failed`, {
    "defaults/b.txt": "0",
  }, async (bench) => {
    const folder = bench[where].path("in");
    bench[where].write("in/a.txt", "1");
    // Outside the repository, only a time in whole seconds tells that the file is older than the run.
    if (where === "disk") await sleep(CTIME_STEP_MS + 50);
    await assertAllNotice(
      bench,
      {
        "create.py": python(READ, attempt('open(D + "/a.txt", "x").write("0")')),
        "rename.py": python(READ, attempt('os.rename(D + "/missing.txt", D + "/a.txt")')),
        "merge.cjs": node('(fs.cpSync("defaults", D, { recursive: true }), fs.readFileSync(D + "/a.txt", "utf8"))'),
      },
      folder,
      `printf 2 > ${folder}/a.txt`,
    );
  });
}

testOnWorkbench(["python3"], "a copy outside that keeps an old time is still the run's own work", {
  "a.txt": "1",
  "a.py": python(READ, 'import shutil\nshutil.copy2("a.txt", D)'),
}, async (bench) => {
  Deno.utimeSync(bench.project.path("a.txt"), 1e9, 1e9);
  bench.disk.write("a.txt", "from an earlier run");
  const claim = await bench.claim(`python3 a.py ${bench.disk.root}`);
  Deno.removeSync(bench.disk.path("a.txt"));
  assert.equal(await bench.verdict(claim), "valid");
});
