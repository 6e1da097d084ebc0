import assert from "node:assert/strict";
import { type Lab, PYTHON, testBothWays } from "./lab.ts";

function setExecutable({ project }: Lab, path: string, isExecutable: boolean) {
  Deno.chmodSync(project.path(path), isExecutable ? 0o755 : 0o644);
}

const SCRIPTS = {
  "tool.sh": "#!/bin/sh\necho 1\n",
  "tool.py": "#!/usr/bin/env python3\nprint(1)\n",
  "tool.js": "#!/usr/bin/env node\nconsole.log(1);\n",
  "starts.sh": "for tool in ./tool.sh; do $tool; done\n",
  "starts.py": "import subprocess\nsubprocess.run(['./tool.sh'], check=True)\n",
  "tests.py": "import os\nassert os.access('tool.sh', os.X_OK)\n",
  "measures.py": "import os\nassert os.stat('tool.sh').st_mode & 0o100\n",
};

testBothWays(["python3", "node"], "a script that is no longer executable is a change", SCRIPTS, async (lab) => {
  for (
    const [path, ...command] of [
      ["tool.sh", "./tool.sh"],
      ["tool.py", "./tool.py"],
      ["tool.js", "./tool.js"],
      ["tool.sh", "sh", "starts.sh"],
      ["tool.sh", "sh", "-c", "test -x tool.sh"],
      ...["starts.py", "tests.py", "measures.py"].map((script) => ["tool.sh", PYTHON, script]),
    ]
  ) {
    setExecutable(lab, path, true);
    const run = await lab.run(command);
    assert.deepEqual(await lab.changes(run), []);
    setExecutable(lab, path, false);
    assert.deepEqual(await lab.changes(run), [path], command.join(" "));
    assert.notEqual((await lab.run(command, { mayFail: true })).exit, 0);
  }
});

testBothWays(
  ["python3"],
  "the mode of a script that was handed to its interpreter does not count",
  SCRIPTS,
  async (lab) => {
    const plain = await lab.run([PYTHON, "tool.py"]);
    setExecutable(lab, "tool.py", true);
    assert.deepEqual(await lab.changes(plain), []);
    const executable = await lab.run([PYTHON, "tool.py"]);
    setExecutable(lab, "tool.py", false);
    assert.deepEqual(await lab.changes(executable), []);
  },
);

testBothWays([], "modes count only between disks on which git keeps them", SCRIPTS, async (lab) => {
  setExecutable(lab, "tool.sh", true);
  const run = await lab.run(["./tool.sh"]);
  using clone = lab.clone();
  assert.deepEqual(await clone.changes(run), []);
  clone.project.git("config", "core.fileMode", "false");
  const withoutModes = await clone.run(["./tool.sh"]);
  setExecutable(clone, "tool.sh", false);
  assert.deepEqual(await clone.changes(run), []);
  setExecutable(lab, "tool.sh", false);
  assert.deepEqual(await lab.changes(withoutModes), []);
});

testBothWays(
  ["python3", "node"],
  "a Windows editor's marks count only in a #! line that is used",
  SCRIPTS,
  async (lab) => {
    for (const [interpreter, path] of [[PYTHON, "tool.py"], ["node", "tool.js"]]) {
      setExecutable(lab, path, true);
      const started = await lab.run([`./${path}`]);
      const handed = await lab.run([interpreter, path]);
      for (const text of [SCRIPTS[path].replaceAll("\n", "\r\n"), `\ufeff${SCRIPTS[path]}`]) {
        assert.deepEqual(await lab.changesIf(started, path, text), [path]);
      }
      assert.deepEqual(await lab.changesIf(handed, path, SCRIPTS[path].replaceAll("\n", "\r\n")), []);
    }
  },
);

testBothWays(["python3"], "a file that becomes a folder is a change, and so is the reverse", {
  "t.py": "import os\nprint(os.path.isdir('one'), os.path.isdir('two'))\n",
  "one": "",
  "two/.keep": "",
}, async (lab) => {
  const run = await lab.run([PYTHON, "t.py"]);
  assert.deepEqual(await lab.changesIf(run, "one", "other content"), []);
  for (const path of ["one", "two"]) Deno.removeSync(lab.project.path(path), { recursive: true });
  lab.project.write("one/.keep", "");
  lab.project.write("two", "");
  assert.deepEqual(await lab.changes(run), ["one", "two"]);
});

testBothWays(["python3"], "a folder that the run only entered must stay", {
  "t.py": "import os\nos.chdir('work')\n",
  "t.sh": "cd work\n",
  "work/.keep": "",
}, async (lab) => {
  const runs = [await lab.run([PYTHON, "t.py"]), await lab.run(["sh", "t.sh"])];
  Deno.removeSync(lab.project.path("work"), { recursive: true });
  for (const run of runs) assert.match((await lab.changes(run)).join(), /^work/);
});

testBothWays(["python3"], "rows that are still in SQLite's log are a change", {
  "sql.py": "import os, sqlite3, sys\ndb = sqlite3.connect('d.db')\ndb.executescript(sys.argv[1])\n" +
    "os._exit(0) if sys.argv[2:] else db.close()\n",
}, async (lab) => {
  await lab.project.exec(PYTHON, ["sql.py", "pragma journal_mode=wal; create table t(a)"]);
  const run = await lab.run([PYTHON, "sql.py", "select * from t"]);
  await lab.project.exec(PYTHON, ["sql.py", "select * from t"]);
  assert.deepEqual(await lab.changes(run), []);
  await lab.project.exec(PYTHON, ["sql.py", "insert into t values (1)", "and do not close"]);
  assert.deepEqual(await lab.changes(run), ["d.db-wal"]);
});
