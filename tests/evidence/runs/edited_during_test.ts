import assert from "node:assert/strict";
import { eventually } from "../../support/servers.ts";
import { Lab, PAUSE, PYTHON, testBothWays } from "./lab.ts";

/** Makes these edits while the command waits. */
async function editDuring(lab: Lab, command: string[], edits: Record<string, string>) {
  for (const flag of [".git/ready", ".git/go"]) if (lab.project.exists(flag)) Deno.removeSync(lab.project.path(flag));
  const running = lab.run(command);
  await eventually(() => lab.project.exists(".git/ready"));
  for (const [path, text] of Object.entries(edits)) lab.project.write(path, text);
  lab.project.write(".git/go", "");
  return await running;
}

const MODEL = "def plot():\n    return 1\ndef score():\n    return 0.91\n";
const FILES = {
  "model.py": MODEL,
  "config.json": '{"a": 1}',
  "main.py": `import json, model\njson.load(open('config.json'))\n${PAUSE.python}print('acc', model.score())\n`,
};

testBothWays(["python3"], "a harmless edit during a run changes nothing", FILES, async (lab) => {
  const run = await editDuring(lab, [PYTHON, "main.py"], {
    "model.py": `# One\n# Two\n${MODEL.replace("return 1", "return 2")}`,
    "config.json": '{\n  "a": 1\n}\n',
  });
  assert.deepEqual(await lab.changes(run), []);
  assert.deepEqual(await lab.changesIf(run, "model.py", ["0.91", "0.5"]), ["model.py:score"]);
});

testBothWays(
  ["python3"],
  "after a real edit during a run, it can be cited and is stale until that is undone",
  FILES,
  async (lab) => {
    const run = await editDuring(lab, [PYTHON, "main.py"], { "model.py": MODEL.replace("0.91", "0.5") });
    const claim = () => lab.call("claim", { text: "Accuracy is 0.91", run: run.id, match: "acc (.*)" });
    const { id, status } = await claim();
    assert.equal(status, "stale");
    lab.project.write("model.py", MODEL);
    assert.equal((await lab.call("why", { id })).status, "valid");
    lab.project.write("config.json", '{"a": 2}');
    await assert.rejects(claim(), /is stale/);
  },
);

testBothWays(["python3"], "a file that is loaded after it was edited is never taken for its old version", {
  "model.py": MODEL,
  "main.py": `${PAUSE.python}import model\nprint(model.score())\n`,
}, async (lab) => {
  const run = await editDuring(lab, [PYTHON, "main.py"], { "model.py": MODEL.replace("0.91", "0.5") });
  lab.project.write("model.py", MODEL);
  assert.deepEqual(await lab.changes(run), ["model.py", "model.py:score"]);
  const commented = await editDuring(lab, [PYTHON, "main.py"], { "model.py": `# One\n# Two\n${MODEL}` });
  assert.deepEqual(await lab.changes(commented), []);
  assert.deepEqual(await lab.changesIf(commented, "model.py", ["0.91", "0.5"]), ["model.py:score"]);
});

const WAIT =
  'fs.writeFileSync(".git/ready", "");\nwhile (!fs.existsSync(".git/go")) await new Promise((go) => setTimeout(go, 20));\n';
const SCORE = "export function plot() { return 1; }\nexport function score() { return 0.91; }\n";

testBothWays(["node"], "a Node run rests on the code that it loaded, and not to what it loaded later", {
  "early.mjs": SCORE,
  "late.mjs": SCORE,
  "main.mjs":
    `import fs from "node:fs";\nimport { score } from "./early.mjs";\n${WAIT}const late = await import("./late.mjs");\nconsole.log(score(), late.score());\n`,
}, async (lab) => {
  const run = await editDuring(lab, ["node", "main.mjs"], { "early.mjs": `// A note\n${SCORE.replace("1;", "2;")}` });
  assert.deepEqual(await lab.changes(run), []);
  assert.deepEqual(await lab.changesIf(run, "early.mjs", ["0.91", "0.5"]), ["early.mjs:score"]);
  const second = await editDuring(lab, ["node", "main.mjs"], { "late.mjs": SCORE.replace("0.91", "0.5") });
  lab.project.write("late.mjs", SCORE);
  assert.deepEqual(await lab.changes(second), ["late.mjs", "late.mjs:score"]);
});
