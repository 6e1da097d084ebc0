import assert from "node:assert/strict";
import { foldersToWatch } from "../../lib/http/watch/folders.ts";
import { Relevance } from "../../lib/http/watch/relevance.ts";
import { SourceWatcher } from "../../lib/http/watch/source_watcher.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { eventually } from "../support/servers.ts";

const FILES = {
  ".gitignore": "data/\ncache/\n*.log\n",
  "src/deep/model.py": "",
  "node_modules/left-pad/lib/index.js": "",
  "data/images/cats/1.png": "",
  "data/labels/train.csv": "",
  "cache/a/b.bin": "",
};

function recordRun(call, inputs: object) {
  return call.session().write((transaction) =>
    transaction.record("run.recorded", { id: crypto.randomUUID(), ...inputs })
  );
}

Deno.test("Packages and ignored folders are watched only as far as a run used them", async () => {
  using project = Project.create(FILES);
  const call = callerIn(project);
  const relevance = new Relevance(call.workspace);
  const watched = async () => (relevance.learnRuns(), (await foldersToWatch(project.root, relevance)).sort());
  assert.deepEqual(await watched(), [".", "src", "src/deep"]);

  await recordRun(call, { files: { "data/labels/train.csv": "0" } });
  assert.deepEqual(await watched(), [".", "data", "data/labels", "src", "src/deep"]);
  await recordRun(call, { trees: [{ folder: "data/images", select: "all" }] });
  assert.deepEqual(await watched(), [".", "data", "data/images", "data/images/cats", "data/labels", "src", "src/deep"]);
});

Deno.test("An ignored log is of no interest, whatever a file is called", async () => {
  using project = Project.create(FILES);
  const ignored = await new Relevance(callerIn(project).workspace).ignored([
    "train.log",
    ":odd 名.log",
    ":odd.py",
    "a.py",
  ]);
  assert.deepEqual([...ignored], ["train.log", ":odd 名.log"]);
});

Deno.test("Edits are announced, in folders made later and in data that a later run read", async () => {
  using project = Project.create(FILES);
  const call = callerIn(project);
  let announced = 0;
  using watcher = new SourceWatcher(call.workspace, () => announced++);
  /** An announcement may be left over from the step before, so wait for quiet first. */
  async function announces(action: () => unknown) {
    for (let seen = -1; seen !== announced; await new Promise((resolve) => setTimeout(resolve, 200))) seen = announced;
    const before = announced;
    await action();
    await eventually(() => announced > before);
  }
  await eventually(() => announced > 0);
  await announces(() => project.write("src/deep/model.py", "x = 1"));
  await announces(() => Deno.mkdirSync(project.path("new/inner"), { recursive: true }));
  await announces(() => project.write("new/inner/a.py", ""));
  await announces(() => Deno.removeSync(project.path("src"), { recursive: true }));
  await announces(() => project.write("src/deep/model.py", "x = 2"));
  await announces(() => project.write("src/deep/model.py", "x = 3"));
  await announces(() =>
    recordRun(call, { files: { "data/labels/train.csv": "0" } }).then(() => watcher.recordsChanged())
  );
  await announces(() => project.write("data/labels/train.csv", "a,b"));
});
