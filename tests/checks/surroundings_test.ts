// What decides a check besides the files that it reads: git's answers, variables, the tracer and a person's new files.

import assert from "node:assert/strict";
import { installed, PAUSE } from "../evidence/runs/lab.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { eventually } from "../support/servers.ts";
import { checkOf, shop, verify } from "./shop.ts";

const listing = (commands) => Object.entries(commands).map(([name, command]) => `- ${name}: \`${command}\``).join("\n");

async function notPassing(project, env = {}) {
  const { checks } = await project.json(["status"], { env });
  return checks.filter(({ state }) => state !== "passing").map(({ name }) => name);
}

const plugins = installed("plugins");

const ASKING_GIT = {
  "gen.txt": "1\n",
  "clean.sh": 'test -z "$(git status --porcelain -- gen.txt)"\n',
  "clean.py": 'import subprocess, sys\nsys.exit(subprocess.call(["git", "diff", "--quiet", "gen.txt"]))\n',
  "subject.sh": "git log -1 --format=%s | grep -qv WIP\n",
  "top.py": `import subprocess, tempfile
subprocess.check_call(["git", "rev-parse", "--show-toplevel"])
with tempfile.TemporaryDirectory() as folder:
    subprocess.check_call(["git", "init", "-q", folder])
    subprocess.check_call(["git", "-C", folder, "status"])
    subprocess.check_call(["git", "status"], cwd=folder)
`,
  "label.py": `import subprocess
subprocess.call(["git", "describe", "--always", "--dirty"])
print("value 1")
`,
};

for (const mode of [[], ["--no-trace"]]) {
  testNeeding(["python3"], `a check follows what it asks git, and a claim does not ${mode}`, async () => {
    const checks = { sh: "sh clean.sh", py: "python3 clean.py", subject: "sh subject.sh", top: "python3 top.py" };
    using project = shop(listing(checks), ASKING_GIT);
    const run = await project.json(["run", ...mode, "--", "python3", "label.py"]);
    const claim = await project.json(["claim", "It holds", "--run", run.id, "--match", "value (.*)"]);
    assert.equal((await verify(project, ...mode)).code, 0);
    project.commit("WIP");
    assert.deepEqual(await notPassing(project), ["subject"]);
    project.write("gen.txt", "2\n");
    const { checks: after } = await verify(project, ...mode);
    assert.deepEqual(after.map(({ state }) => state), ["failing", "failing", "failing", "passing"]);
    project.commit("Generate");
    assert.equal((await verify(project, ...mode)).code, 0, "a failure on another state of git makes nothing flaky");
    assert.equal((await project.json(["why", claim.id])).status, "valid");
  });

  testNeeding([plugins], `a commit outdates no check for what pytest-benchmark asks git ${mode}`, async () => {
    const pytest = `${plugins.path} -m pytest -q -p no:cacheprovider`;
    using project = shop(listing({ plain: `${pytest} test_plain.py`, asking: `${pytest} test_asking.py` }), {
      "test_plain.py": "def test_sum():\n    assert 1 + 1 == 2\n",
      // The very question that the plugin asks.
      "test_asking.py": `import subprocess
def test_version():
    assert subprocess.check_output("git describe --dirty --always --long --abbrev=40".split())
`,
    });
    assert.equal((await verify(project, ...mode)).code, 0);
    project.commit();
    assert.deepEqual(await notPassing(project), ["asking"]);
  });

  testNeeding(["python3"], `a pass counts only with the variables that it found ${mode}`, async () => {
    using project = shop(listing({ py: "python3 t.py", sh: "sh t.sh" }), {
      "t.py": "import os\nassert not os.environ.get('STRICT')\nassert os.environ['API_TOKEN'] == 'good-token-1'\n",
      "t.sh": 'OWN=1\ntest -z "$PEDANTIC" && test "$OWN" = 1\n',
    });
    project.env = { API_TOKEN: "good-token-1" };
    assert.equal((await verify(project, ...mode)).code, 0);
    assert.deepEqual(await notPassing(project, { UNREAD: "1", OTHER_TOKEN: "other-token" }), []);
    assert.deepEqual(await notPassing(project, { STRICT: "1", PEDANTIC: "1" }), ["py", "sh"]);
    assert.deepEqual(await notPassing(project, { PYTHONOPTIMIZE: "1" }), ["py"]);
    assert.match((await checkOf(project, { API_TOKEN: "bad-token-22" })).reason, /its own value of API_TOKEN/);
    assert.equal((await project.cli(["verify", ...mode], { env: { API_TOKEN: "bad-token-22" } })).code, 1);
    assert.deepEqual(await notPassing(project), []);
    project.commit();
    assert.doesNotMatch(project.git("log", "-p", "--", ".context"), /-token-/);
  });
}

testNeeding(["gcc", "strace"], "a leak check runs without strace, and still finds a leak", async () => {
  using project = shop(listing({ test: "sh build.sh" }), {
    ".gitignore": "t\n",
    "build.sh": "gcc -fsanitize=address t.c -o t && ./t\n",
    "t.c": "int main() { return 0; }\n",
  });
  assert.equal((await verify(project)).code, 0);
  assert.equal((await project.json(["run", "--", "./t"])).status, "succeeded");
  assert((await project.json(["run", "--", "cat", "t.c"])).observers.includes("strace"));
  project.write("t.c", "#include <stdlib.h>\nint main() { for (int i = 0; i < 9; i++) malloc(7); return 0; }\n");
  assert.match((await verify(project)).checks[0].output, /leaked/);
});

Deno.test("a file that a person creates during an unobserved check is not taken for its output", async () => {
  using project = shop(listing({ test: "sh t.sh" }), { "t.sh": `test ! -e bad.cfg; r=$?; ${PAUSE.sh}; exit $r\n` });
  const verifying = verify(project, "--no-trace");
  await eventually(() => project.exists(".git/ready"));
  project.write("bad.cfg", "");
  project.write(".git/go", "");
  assert.equal((await verifying).checks[0].state, "failing");
});

Deno.test("an unobserved check passes although it leaves new files", async () => {
  using project = shop(listing({ test: "sh t.sh" }), { "t.sh": "echo ok > report.xml; echo ok > log-$$.txt\n" });
  assert.equal((await verify(project, "--no-trace")).code, 0);
  const count = async () => (await project.json(["runs"])).runs.length;
  const before = await count();
  assert.equal((await verify(project, "--no-trace", "--force")).code, 0);
  assert.equal(await count(), before + 1);
});

testNeeding(["gcc", "make"], "a program that an unobserved check builds costs no second run", async () => {
  using project = shop(listing({ test: "make" }), {
    Makefile: "test:\n\tgcc t.c -o t && ./t\n",
    "t.c": "int main() { return 0; }\n",
  });
  assert.equal((await verify(project, "--no-trace")).code, 0);
  assert.equal((await project.json(["runs"])).runs.length, 1);
});

Deno.test("a pass that may rest on a path that nothing saw is not taken on trust", async () => {
  using outside = Project.create({ "d.txt": "good\n" }, { git: false });
  using project = shop(listing({ test: "sh t.sh" }), {
    "where.txt": outside.root,
    "t.sh": 'grep -q good "$(cat where.txt)/d.txt"\n',
  });
  const first = await verify(project, "--no-trace");
  assert.equal(first.code, 0);
  assert.match((await project.cli(["checks"])).stdout, /^test passing \(t\.sh takes a path from a command/);
  assert.equal((await project.json(["runs"])).runs[0].verdict, "unverified");
  outside.write("d.txt", "bad\n");
  assert.equal((await verify(project, "--no-trace")).code, 1);
});

Deno.test("once its data is allowed, such a pass stands until that data changes", async () => {
  using outside = Project.create({ "d.txt": "good\n" }, { git: false });
  using project = shop(listing({ test: "sh t.sh" }), {
    "where.txt": outside.root,
    "t.sh": 'grep -q good "$(cat where.txt)/d.txt"\n',
  });
  await project.json(["allow", outside.root]);
  await verify(project, "--no-trace");
  assert.equal((await verify(project, "--no-trace")).checks[0].ran, false);
  outside.write("d.txt", "bad\n");
  assert.deepEqual(await notPassing(project), ["test"]);
});

testNeeding(["python3"], "a check whose code imports a git library follows git's state", async () => {
  using project = shop(listing({ test: "python3 t.py" }), {
    // A stand-in that reads the git directory itself, as the real one does.
    "dulwich.py": "def head(): return open('.git/HEAD').read()\n",
    "t.py": "from dulwich import head\nassert 'wip' not in head()\n",
  });
  assert.equal((await verify(project)).code, 0);
  project.git("checkout", "-qb", "wip");
  assert.deepEqual(await notPassing(project), ["test"]);
});

const WRITERS = {
  "plain.py": 'open("out/a.txt", "w").write("1")\nprint("value 1")\n',
  "scratch.py": 'import os\nopen("empty/a", "w").close()\nos.remove("empty/a")\n',
  "plain.cjs": 'require("fs").writeFileSync("out/b.txt", "1");\n',
  "makes.py": 'import os\nos.makedirs("out/deep", exist_ok=True)\nopen("out/c.txt", "w").close()\n',
  "asks.py": 'import os\nif not os.path.exists("out"):\n    os.mkdir("out")\nopen("out/d.txt", "w").close()\n',
  "makes.cjs": `const fs = require("fs");
fs.mkdirSync("out/deep", { recursive: true });
fs.writeFileSync("out/e.txt", "1");
fs.writeFileSync(fs.mkdtempSync("made-") + "/f.txt", "1");
`,
  "removes.cjs": 'require("fs").rmSync("out/old.txt", { force: true });\n',
  "second.py": 'open("out/g.txt", "w").close()\n',
  ".gitignore": "out/\nmade-*\n",
};

for (const mode of [[], ["--no-trace"]]) {
  testNeeding(["python3"], `a check needs the folders that it writes into and does not make ${mode}`, async () => {
    const failing = { py: "python3 plain.py", scratch: "python3 scratch.py", js: "node plain.cjs" };
    const passing = {
      makes: "python3 makes.py",
      asks: "python3 asks.py",
      makesJs: "node makes.cjs",
      removes: "node removes.cjs",
      shell: "mkdir -p out && python3 second.py",
    };
    using project = shop(listing({ ...failing, ...passing }), WRITERS);
    const folders = [project.path("out"), project.path("empty")];
    for (const folder of folders) Deno.mkdirSync(folder);
    const run = await project.json(["run", ...mode, "--", "python3", "-u", "plain.py"]);
    const claim = await project.json(["claim", "It holds", "--run", run.id, "--match", "value (.*)"]);
    assert.equal((await verify(project, ...mode)).code, 0);
    assert.deepEqual(await notPassing(project), []);

    for (const folder of folders) Deno.removeSync(folder, { recursive: true });
    assert.deepEqual(await notPassing(project), Object.keys(failing));
    assert.match((await checkOf(project)).reason, /the folder out is missing/);
    assert.equal((await project.json(["why", claim.id])).status, "valid");
    for (const command of Object.values(failing)) assert.notEqual((await project.exec("sh", ["-c", command])).code, 0);
    for (const folder of folders) Deno.mkdirSync(folder);
    assert.deepEqual(await notPassing(project), []);
  });
}

const MODE_LINTER = `import glob, os, sys
for path in glob.glob(sys.argv[1]):
    assert open(path).read().startswith("#!") or not os.access(path, os.X_OK), path
`;

for (const mode of [[], ["--no-trace"]]) {
  testNeeding(["python3"], `source that a check read as data must not become executable ${mode}`, async () => {
    const checks = {
      named: "python3 lint.py 'few/*'",
      crowded: "python3 lint.py 'many/*'",
      setsMode: "chmod +x tool.py && python3 lint.py tool.py",
      imports: "python3 -c 'import few.a'",
    };
    using project = shop(listing(checks), {
      "lint.py": MODE_LINTER,
      "few/a.py": "a = 1\n",
      "few/tool.py": "#!/usr/bin/env python3\n",
      "tool.py": "#!/usr/bin/env python3\n",
      ...Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`many/m${at}.py`, `m = ${at}\n`])),
      ".gitignore": "__pycache__\n",
    });
    Deno.chmodSync(project.path("few/tool.py"), 0o755);
    const run = await project.json(["run", ...mode, "--", "python3", "-B", "lint.py", "many/*"]);
    const claim = await project.json(["claim", "The modes are right", "--run", run.id]);
    assert.equal((await verify(project, ...mode)).code, 0);
    assert.deepEqual(await notPassing(project), []);

    for (const [name, path] of [["named", "few/a.py"], ["crowded", "many/m7.py"]]) {
      Deno.chmodSync(project.path(path), 0o755);
      const { checks: judged } = await project.json(["status"]);
      assert.equal(judged.find((check) => check.name === name).reason, `${path} is now executable`);
      assert(!(await notPassing(project)).includes("imports"));
      assert.equal((await project.json(["why", claim.id])).status, "valid");
      assert.notEqual((await project.exec("sh", ["-c", checks[name]])).code, 0);
      Deno.chmodSync(project.path(path), 0o644);
      assert.deepEqual(await notPassing(project), []);
    }
  });
}
