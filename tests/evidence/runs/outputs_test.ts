import assert from "node:assert/strict";
import { readCopy } from "../../../lib/evidence/inputs/copies.ts";
import { testNeeding } from "../../support/needs.ts";
import { COCKPIT } from "../../support/project.ts";
import { eventually } from "../../support/servers.ts";
import { howWritten, Lab, PAUSE, PYTHON, testBothWays } from "./lab.ts";

const python = (script: string) => [PYTHON, "-c", script];
const upstreamOf = (run) => (run.upstream ?? []).map((edge) => edge.run);

testBothWays(["python3"], "each output says what it owes to the file before it", {
  "a.py": `import os, shutil
open('new.txt', 'w').write('x')
open('replaced.txt', 'w').write('old'); open('replaced.txt').read()
text = open('updated.txt').read(); open('updated.txt', 'w').write(text + '!')
open('patched.txt', 'r+').write('n')
open('appended.txt', 'a').write('new')
open('untouched.txt', 'r+').close()
open('t.tmp', 'w').write('x'); os.replace('t.tmp', 'renamed.txt')
os.mkdir('draft'); open('draft/f.txt', 'w').close(); os.rename('draft', 'final')
shutil.rmtree('cleaned'); os.mkdir('cleaned'); open('cleaned/f.txt', 'a').write('x')
`,
  ...Object.fromEntries(
    ["replaced", "updated", "patched", "appended", "untouched", "renamed", "cleaned/f", "cleaned/g"]
      .map((name) => [`${name}.txt`, "old"]),
  ),
}, async (lab) => {
  const run = await lab.run([PYTHON, "a.py"]);
  assert.deepEqual(howWritten(run), {
    "appended.txt": "appended",
    "cleaned/f.txt": "replaced",
    "final/f.txt": "created",
    "new.txt": "created",
    "patched.txt": "updated",
    "renamed.txt": "replaced",
    "replaced.txt": "replaced",
    "updated.txt": "updated",
  });
  assert.deepEqual([Object.keys(run.files), run.removed], [["patched.txt", "untouched.txt", "updated.txt"], [
    "cleaned/g.txt",
  ]]);
  const text = (hash: string) => new TextDecoder().decode(readCopy(lab.project.root, hash));
  const { hash, before } = run.outputs["updated.txt"];
  assert.deepEqual([text(before.hash), text(hash), run.outputs["appended.txt"].before.bytes], ["old", "old!", 3]);
  assert.deepEqual(await lab.changes(run), []);
});

testBothWays(
  ["python3"],
  "a run depends on the run whose bytes it read, even if it overwrites them",
  {},
  async (lab) => {
    const write = python("open('state.txt', 'w').write('1')");
    await lab.run(write);
    const first = await lab.run(write);
    const resumed = await lab.run(python("text = open('state.txt').read(); open('state.txt', 'w').write(text + '1')"));
    const reader = await lab.run(python("open('state.txt').read()"));
    assert.deepEqual([first, resumed, reader].map(upstreamOf), [[], [first.id], [resumed.id]]);
    assert.deepEqual(reader.upstream[0].paths, ["state.txt"]);
  },
);

testBothWays(["python3"], "appending is not reading, but a reader depends on every appender", {}, async (lab) => {
  const append = () => lab.run(python("open('rows.csv', 'a').write('1\\n')"));
  const appenders = [await append(), await append(), await append()];
  assert.deepEqual(appenders.map((run) => [run.files, run.upstream]), Array(3).fill([undefined, undefined]));
  assert.deepEqual(upstreamOf(await lab.run(python("open('rows.csv').read()"))), appenders.map(({ id }) => id));
});

Deno.test("a pipeline that only the whole tree observes can be renewed step by step", async () => {
  using lab = new Lab({
    "prep.sh": "cat raw.txt > clean.txt",
    "train.sh": "echo $$ | cat clean.txt - > model.txt",
    "raw.txt": "1",
  }, true);
  await lab.run(["sh", "prep.sh"]);
  await lab.run(["sh", "train.sh"]);
  lab.project.write("raw.txt", "2");
  const [prep, train] = [await lab.run(["sh", "prep.sh"]), await lab.run(["sh", "train.sh"])];
  assert.deepEqual([upstreamOf(prep), upstreamOf(train)], [[], [prep.id]]);
  assert.deepEqual([await lab.changes(prep), await lab.changes(train)], [[], []]);
  assert.deepEqual(howWritten(train), { "model.txt": "replaced" });
});

Deno.test("unseen, a file that no run ever wrote is taken as the command's own only when it changes again", async () => {
  using lab = new Lab({ "a.sh": "echo $$ | tee results.txt", "results.txt": "by hand" }, true);
  const [first, second] = [await lab.run(["sh", "a.sh"]), await lab.run(["sh", "a.sh"])];
  assert.deepEqual([first.changedDuring, first.outputs["results.txt"].guessed], [["results.txt"], true]);
  assert.deepEqual([second.changedDuring, howWritten(second)], [undefined, { "results.txt": "unseen" }]);
});

/** Runs `quick` from start to end while `slow` is paused. */
async function sideBySide(lab: Lab, slow, quick) {
  const running = lab.run(slow);
  await eventually(() => lab.project.exists(".git/ready"));
  const second = await lab.run(quick);
  lab.project.write(".git/go", "");
  return [await running, second];
}

testBothWays(["python3"], "parallel runs never get each other's outputs", {}, async (lab) => {
  const [slow, quick] = await sideBySide(
    lab,
    python(`open('a.txt', 'w').close(); open('both.txt', 'a').write('a')\n${PAUSE.python}`),
    python("open('b.txt', 'w').close(); open('both.txt', 'a').write('b')"),
  );
  assert.deepEqual([Object.keys(slow.outputs), Object.keys(quick.outputs)], [["a.txt"], ["b.txt"]]);
  assert.deepEqual([Object.keys(slow.disputed), Object.keys(quick.disputed)], [["both.txt"], ["both.txt"]]);
});

testNeeding(["python3"], "a whole-tree run does not take what a run beside it was seen to write", async () => {
  using lab = new Lab({}, true);
  const [slow, quick] = await sideBySide(lab, `touch a.txt; ${PAUSE.sh}`, python("open('b.txt', 'w')"));
  assert.deepEqual([Object.keys(slow.outputs), Object.keys(quick.outputs)], [["a.txt"], ["b.txt"]]);
  assert.deepEqual(await lab.changes(slow), []);
});

Deno.test("what either of two whole-tree runs may have written belongs to neither", async () => {
  using lab = new Lab({}, true);
  const [slow, quick] = await sideBySide(lab, PAUSE.sh, ["touch", "b.txt"]);
  assert.deepEqual([slow.outputs, quick.outputs], [undefined, undefined]);
  assert.deepEqual(upstreamOf(await lab.run(["cat", "b.txt"])).sort(), [slow.id, quick.id].sort());
});

testNeeding(["python3"], "thousands of outputs keep a small record and their lineage", async () => {
  using lab = new Lab({}, true);
  const run = await lab.run(
    python("import os; os.mkdir('out')\nfor i in range(1500): open(f'out/{i}', 'w')\nopen('sum.json', 'w')"),
  );
  assert.deepEqual([{ ...run.outputFolders }, "sum.json" in run.outputs], [
    { out: 1501 - Object.keys(run.outputs).length },
    true,
  ]);
  assert(Object.keys(run.outputs).length <= 101);
  assert.deepEqual(upstreamOf(await lab.run(python("open('out/0')"))), [run.id]);
});

const TRAINING = { "train.py": `open('model.txt', 'w').close()\n${PAUSE.python}` };

testBothWays(["python3"], "reading the checkpoint of a run in progress depends on that run", TRAINING, async (lab) => {
  const [training, reader] = await sideBySide(lab, [PYTHON, "train.py"], python("open('model.txt')"));
  assert.deepEqual(upstreamOf(reader), [training.id]);
});

testBothWays(["python3"], "a checkpoint that a killed run left still leads to its code", TRAINING, async (lab) => {
  const child = lab.project.spawn(COCKPIT, ["run", ...lab.noTrace ? ["--no-trace"] : [], "--", PYTHON, "train.py"]);
  await child.stdin.close();
  await eventually(() => lab.project.exists(".git/ready"));
  child.kill("SIGKILL");
  lab.project.write(".git/go", "");
  await child.output();
  const [id] = upstreamOf(await lab.run(python("open('model.txt')")));
  const { record: killed } = await lab.call("show", { id });
  assert.deepEqual([killed.ending, await lab.changesIf(killed, "train.py", "")], ["interrupted", [
    "train.py:(top level)",
  ]]);
});
