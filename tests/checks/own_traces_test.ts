// What a check does to files while it runs must not outdate its own pass.

import assert from "node:assert/strict";
import { sleep } from "../../lib/base/wait.ts";
import { testNeeding } from "../support/needs.ts";
import { shop, verify } from "./shop.ts";

const FILES = {
  "data.txt": "1",
  "tool.sh": "#!/bin/sh\ncat data.txt\n",
  "mode.sh": "chmod +x tool.sh\n./tool.sh\n",
  "times.sh": "touch data.txt\ncat data.txt\n",
  "mode.py": "import os\nos.chmod('data.txt', 0o644)\nopen('data.txt').read()\n",
  "times.py": "import os\nos.utime('data.txt')\nopen('data.txt').read()\n",
  "mode.js": 'import fs from "node:fs";\nfs.chmodSync("data.txt", 0o644);\nfs.readFileSync("data.txt");\n',
  "times.js":
    'import fs from "node:fs";\nfs.utimesSync("data.txt", 1, Date.now() / 1000);\nfs.readFileSync("data.txt");\n',
  "packages.py": `import os, sys, tempfile
folder = tempfile.mkdtemp(dir=os.environ.get('SCRATCH')) + '/lib/site-packages'
os.makedirs(folder)
with open(folder + '/made.py', 'w') as file: file.write('x = 1')
sys.path.append(folder)
import made
open('data.txt').read()
`,
  "generated.py": `import sys, tempfile
with tempfile.TemporaryDirectory() as folder:
    with open(folder + '/made.py', 'w') as file: file.write('x = 1')
    sys.path.append(folder)
    import made
open('data.txt').read()
`,
};
const PROGRAMS = { sh: "sh", py: "python3", js: "node" };
const SCRIPTS = Object.keys(FILES).slice(2);

for (const mode of [[], ["--no-trace"]]) {
  testNeeding(["python3", "node"], `a check may set modes and times, and import what it wrote ${mode}`, async () => {
    const projects = SCRIPTS.map((script) => shop(`- test: \`${PROGRAMS[script.split(".")[1]]} ${script}\``, FILES));
    using cleanUp = new DisposableStack();
    for (const project of projects) cleanUp.use(project);
    const scratch = Deno.makeTempDirSync();
    cleanUp.defer(() => Deno.removeSync(scratch, { recursive: true }));
    // A ctime is known only to the second.
    await sleep(1100);
    for (const [at, project] of projects.entries()) {
      project.env.SCRATCH = scratch;
      const { code, checks } = await verify(project, ...mode);
      const { runs } = await project.json(["runs"]);
      assert.deepEqual([code, runs.length], [0, 1], `${SCRIPTS[at]}: ${checks[0].reason}`);
      project.write(SCRIPTS[at], `${FILES[SCRIPTS[at]]}${SCRIPTS[at].endsWith("js") ? "let " : ""}edited=1\n`);
      assert.equal((await verify(project, ...mode)).code, 0, `${SCRIPTS[at]} after an edit`);
      project.write("data.txt", "2");
      assert.equal((await project.json(["status"])).checks[0].state, "outdated", SCRIPTS[at]);
    }
  });
}
