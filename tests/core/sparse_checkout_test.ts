import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";

async function boardIn(folder = ".") {
  const project = Project.create({ [`${folder}/src/a.txt`]: "a\n" });
  await project.json(["task", "add", "Real task", "--repo", folder]);
  project.commit();
  return project;
}

/** Each way to keep the board off the disk, as a shell line. */
const WAYS = {
  "cone mode": "git sparse-checkout set --cone src",
  "a sparse index": "git sparse-checkout set --cone --sparse-index src",
  "a split index": "git config core.splitIndex true && git sparse-checkout set src && git update-index --split-index",
  "a cone inside the board": "git sparse-checkout set --cone .context/threads",
  "patterns that leave out the ledger": "git sparse-checkout set --no-cone '/*' '!/.context/ledger/'",
  "patterns that leave out one file": "git sparse-checkout set --no-cone '/*' '!state.md'",
  "a file marked by hand": "git update-index --skip-worktree .context/state.md && rm .context/state.md",
};

for (const [way, line] of Object.entries(WAYS)) {
  testNeeding(["sh"], `with ${way}, nothing passes or is written until the advice is followed`, async () => {
    using project = await boardIn();
    assert.equal((await project.exec("sh", ["-c", line])).code, 0);
    for (const args of [["check", "--strict"], ["task", "add", "New task"], ["init"], ["import", "."], ["doctor"]]) {
      const { code, stdout, stderr } = await project.cli(args);
      assert.equal(code, 1, args[0]);
      assert.match(stdout + stderr, /leaves it out of this checkout/);
    }
    const hook = await project.cli(["check", "--hook", "git"]);
    assert.deepEqual([hook.code, /could not check/.test(hook.stdout)], [0, true]);
    assert.equal(project.git("status", "--porcelain"), "");

    const { error } = JSON.parse((await project.cli(["--json", "status"])).stdout);
    await project.exec("sh", ["-c", error.hint.split("run: ")[1]]);
    assert.match((await project.cli(["task", "list"])).stdout, /Real task/);
  });
}

Deno.test("a board in a subfolder is missed there, and troubles no other folder", async () => {
  using project = await boardIn("app");
  project.git("sparse-checkout", "set", "--cone", "app/src");
  assert.match((await project.cli(["check"], { cwd: "app/src" })).stderr, /sparse-checkout add app\/\.context/);
  assert.equal((await project.cli(["check"])).code, 0);
});

Deno.test("a marked file serves for as long as it is on the disk", async () => {
  using project = await boardIn();
  project.git("update-index", "--skip-worktree", ".context/state.md");
  assert.match((await project.cli(["task", "list"])).stdout, /Real task/);
  Deno.removeSync(project.path(".context/state.md"));
  assert.equal((await project.cli(["task", "list"])).code, 1);
});

const READERS = {
  "a file that it read": ["python3", "-c", "print(len(open('data/a.txt').read()))"],
  "a module": ["python3", "-c", "from data import b; print(b.size())"],
  "a folder that it listed": ["python3", "-c", "import os; print(len(os.listdir('data')))"],
  "what a native program read": ["wc", "-c", "data/a.txt"],
};

for (const flags of [[], ["--no-trace"]]) {
  testNeeding(["python3"], `no claim is valid where the checkout lacks its input ${flags}`, async () => {
    using project = Project.create({
      "data/a.txt": "abc",
      "data/b.py": "def size():\n    return 3\n",
      ".gitignore": "__pycache__\n",
    });
    project.commit();
    for (const [input, command] of Object.entries(READERS)) {
      const run = await project.json(["run", ...flags, "--", ...command]);
      await project.json(["claim", `It rests on ${input}`, "--run", run.id]);
    }
    project.commit();
    const valid = async () => (await project.json(["claims"])).claims.filter(({ status }) => status === "valid");
    assert.equal((await valid()).length, 4);
    project.git("sparse-checkout", "set", "--cone", ".context");
    assert.deepEqual(await valid(), []);
    assert.equal((await project.cli(["check"])).code, 1);
    assert.deepEqual((await project.json(["status"])).unreported, []);
  });
}
