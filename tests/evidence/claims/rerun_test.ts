import assert from "node:assert/strict";
import { testNeeding } from "../../support/needs.ts";
import { connectMcp, eventually } from "../../support/servers.ts";
import { PAUSE, PYTHON } from "../runs/lab.ts";
import { PIPELINE, Study, testStudy } from "./study.ts";

const steps = (report) => report.steps.map(({ command, outcome }) => `${command.replace(/^\S+ /, "")}: ${outcome}`);

testStudy("rerun asks first, runs in order, and renews only unchanged values", PIPELINE, async (study) => {
  const { score, claim } = await study.pipeline();
  const count = await study.claim(score, "results.json", "test.n");
  const { id: above } = await study.call("claim", { text: "So both rows count", rests_on: [count] });
  study.edit("raw.txt", "0.5", "0.1");
  const asked = await study.project.cli(["rerun"]);
  assert.deepEqual([asked.code, (await study.call("runs")).runs.length], [1, 2]);
  assert.match(asked.stdout, /prepare.py\n.*score.py\nNothing was run/);

  const report = await study.call("rerun", { yes: true });
  assert.deepEqual(steps(report), ["prepare.py: ran", "score.py: ran"]);
  assert.deepEqual(report.renewed, [count, above]);
  assert.deepEqual(report.unrenewed.map(({ id, moved: [it] }) => [id, it.old, it.new]), [[claim, 0.6, 0.4]]);
  assert.deepEqual([await study.status(claim), await study.status(above)], ["stale", "valid"]);
  assert.deepEqual(steps(await study.call("rerun", { yes: true })), ["prepare.py: reused", "score.py: reused"]);
});

testStudy("rerun skips a step whose inputs came out the same, and stops at one that fails", PIPELINE, async (study) => {
  const { claim } = await study.pipeline();
  study.edit("prepare.py", "line.strip()", "line.strip().lower()");
  assert.deepEqual(steps(await study.call("rerun", { yes: true })), ["prepare.py: ran", "score.py: unneeded"]);
  assert.equal(await study.status(claim), "valid");
  study.edit("prepare.py", "lower", "no_such_method");
  assert.deepEqual(steps(await study.call("rerun", { id: claim, yes: true })), [
    "prepare.py: failed",
    "score.py: blocked",
  ]);
  assert.equal(await study.status(claim), "stale");
});

testStudy("a revert restores a claim that was renewed in the meantime", PIPELINE, async (study) => {
  const { score, claim } = await study.pipeline();
  const undo = study.edit("grader.py", ", 3)", ", 4)");
  assert.deepEqual((await study.call("rerun", { yes: true })).renewed, [claim]);
  undo();
  const { status, chain } = await study.call("why", { id: claim });
  assert.deepEqual([status, chain[1].id], ["valid", score]);
  study.edit("grader.py", ", 3)", ", 5)");
  assert.equal(await study.status(claim), "stale");
});

testStudy("rerun restores an edited result and a lost intermediate file", PIPELINE, async (study) => {
  const { claim } = await study.pipeline();
  study.edit("results.json", "0.6", "0.9");
  assert.deepEqual((await study.call("rerun", { yes: true })).renewed, [claim]);
  study.remove("clean.txt");
  assert.deepEqual(steps(await study.call("rerun", { yes: true })), ["prepare.py: ran", "score.py: unneeded"]);
  assert.equal(await study.status(claim), "valid");
});

testStudy("each run of a sweep renews its own claim", {
  "step.py": `import os, sys
def value():
    return os.environ["RATE"]
open("out.json", "w").write('{"rate": %s}' % value())
open("log.jsonl", "a").write('{"rate": %s}\\n' % value())
`,
}, async (study) => {
  const claims = [];
  for (const [index, RATE] of ["0.1", "0.2"].entries()) {
    const { id } = await study.run([PYTHON, "step.py"], { env: { RATE } });
    claims.push(await study.claim(id, "out.json", "rate"), await study.claim(id, "log.jsonl", `${index}.rate`));
  }
  study.edit("step.py", '["RATE"]', '["RATE"].strip()');
  assert.deepEqual((await study.call("rerun", { yes: true })).renewed, claims);
});

testStudy("a rerun that reads a stale cache renews nothing, and names the file", {
  "cached.py": `import os
def slow():
    return "0.5"
if not os.path.exists("cache.txt"):
    open("cache.txt", "w").write(slow())
print(open("cache.txt").read())
`,
}, async (study) => {
  await study.python("cached.py");
  const claim = await study.claim(await study.python("cached.py"), undefined, undefined, { match: ".+" });
  study.edit("cached.py", '"0.5"', '"0.6"');
  const report = await study.call("rerun", { yes: true });
  assert.deepEqual([steps(report), report.renewed], [["cached.py: ran"], []]);
  assert.match(report.steps[0].message, /cache.txt: have it compute that afresh/);
  study.remove("cache.txt");
  const { unrenewed: [{ id, moved }] } = await study.call("rerun", { yes: true });
  assert.deepEqual([id, moved[0].new], [claim, 0.6]);
});

testStudy("runs that gather their results in one file are renewed once it is moved away", {
  "gather.py": `import json, os, sys
results = json.load(open("all.json")) if os.path.exists("all.json") else {}
results[sys.argv[1]] = len(sys.argv[1])
json.dump(results, open("all.json", "w"))
`,
}, async (study) => {
  const claims = [];
  for (const name of ["a", "bb"]) {
    claims.push(await study.claim(await study.python("gather.py", name), "all.json", name));
  }
  study.edit("gather.py", "len(sys.argv[1])", "len(list(sys.argv[1]))");
  assert.deepEqual((await study.call("rerun", { yes: true })).renewed, []);
  study.remove("all.json");
  assert.deepEqual((await study.call("rerun", { yes: true })).renewed, claims);
});

testStudy("a pipeline that no observer sees into is renewed, and loses no output when it fails", {
  "raw.txt": "1\n2\n",
  "prepare.sh": "sort raw.txt > clean.txt\n",
  "count.sh": "set -e\ntest ! -e broken\ngrep -c . clean.txt > count.txt\n",
}, async (study) => {
  await study.run(["sh", "prepare.sh"]);
  const claim = await study.claim((await study.run(["sh", "count.sh"])).id, "count.txt", undefined, { match: "\\d+" });
  for (const [from, to] of [["1", "3"], ["2", "4"]]) {
    study.edit("raw.txt", from, to);
    const report = await study.call("rerun", { yes: true });
    assert.deepEqual(report.renewed, [claim], JSON.stringify(report));
  }
  study.project.write("broken", "");
  assert.equal((await study.call("rerun", { yes: true })).steps.at(-1).outcome, "failed");
  assert.equal(study.project.read("count.txt"), "2\n");
});

testStudy("over MCP, rerun runs only commands recorded in this clone", PIPELINE, async (study) => {
  const { claim } = await study.pipeline();
  using clone = study.clone();
  for (const [place, reply, status] of [[clone, /not recorded in this clone/, "stale"], [study, /Renewed/, "valid"]]) {
    place.edit("grader.py", ", 3)", ", 4)");
    await using mcp = await connectMcp(place.project, { args: ["--tools", "all"] });
    assert.match((await mcp.call("cockpit_rerun")).text, reply);
    assert.equal(await place.status(claim), status);
  }
});

testStudy("a variable that the code read is shown, kept out of the ledger and replayed", {
  "read.py": 'import os\nprint("v", os.environ.get("RATE", "0.1"), os.getenv("MODE"), os.getenv("HF_TOKEN"))\n',
}, async (study) => {
  const { project } = study;
  const env = { RATE: "0.5625", HF_TOKEN: "hunter2hunter2" };
  const { id } = await project.json(["run", "--", PYTHON, "read.py"], { env });
  const claim = await project.json(["claim", "It has no mode", "--run", id, "--match", "v \\S+ (\\S+)"]);
  for (const command of [["show", id], ["why", claim.id]]) {
    assert.match((await project.cli(command)).stdout, /RATE=0\.5625/);
  }
  project.write("read.py", project.read("read.py") + "print()\n");
  const { renewed, steps } = await project.json(["rerun", "--yes"], { env: { RATE: "9", MODE: "fast" } });
  assert.deepEqual(renewed, [claim.id]);
  assert.equal((await project.json(["show", steps[0].run])).record.output, "v 0.5625 None None");
  using clone = study.clone();
  assert.doesNotMatch(project.git("grep", "-h", "", "--", ".context/ledger"), /0\.5625|hunter2/);
  assert.match((await clone.project.cli(["show", id])).stdout, /with RATE=…/);
});

testStudy("metric tells the runs of a sweep apart by their variables", {
  "step.py": 'import os\nopen("r.json", "w").write("[%s]" % os.environ["RATE"])\n',
}, async ({ project }) => {
  await project.json(["run", "--env", "RATE=1", "--", PYTHON, "step.py"]);
  await project.json(["run", "--", PYTHON, "step.py"], { env: { RATE: "2" } });
  const { points } = await project.json(["metric", "--path", "r.json", "--key", "0"]);
  assert.deepEqual(points.map(({ command, value }) => [command.split(" ")[0], value]), [["RATE=1", 1], ["RATE=2", 2]]);
});

testStudy("a run that read the checkpoint of one still going is rerun after it", {
  "train.py": `def step():\n    return "1"\nwith open("step.txt", "w") as out:\n    out.write(step())\n${PAUSE.python}`,
  "peek.py": 'print(open("step.txt").read())\n',
}, async (study) => {
  const training = study.python("train.py");
  await eventually(() => study.project.exists(".git/ready"));
  const claim = await study.claim(await study.python("peek.py"), undefined, undefined, { match: "\\d" });
  assert.equal(await study.status(claim), "unverified");
  study.project.write(".git/go", "");
  await training;
  assert.equal(await study.status(claim), "valid");
  study.edit("train.py", '"1"', '"2"');
  assert.deepEqual(steps(await study.call("rerun", { yes: true })), ["train.py: ran", "peek.py: ran"]);
});

testNeeding(["python3", "make", "strace"], "a rerun makes `make` redo what its rules think is up to date", async () => {
  using study = new Study({ ...PIPELINE, "Makefile": `results.json:\n\t${PYTHON} prepare.py\n\t${PYTHON} score.py\n` });
  const claim = await study.claim((await study.run(["make"])).id, "results.json", "test.acc");
  study.project.write("NOTES.md", "A file that no rule could match");
  assert.equal(await study.status(claim), "valid");
  study.edit("grader.py", "3)", "4)");
  await study.run(["make"]);
  assert.deepEqual((await study.call("rerun", { yes: true })).renewed, [claim]);
});

testStudy("a rerun that skipped its work says so", {
  "a.py": "import os\nif not os.path.exists('r.json'): open('r.json', 'w').write('[1]')\n",
}, async (study) => {
  const claim = await study.claim(await study.python("a.py"), "r.json", "[0]");
  study.edit("a.py", "import os", "import os, sys");
  assert.match((await study.call("rerun", { yes: true })).unrenewed[0].message, /it found the old one/);
  study.remove("r.json");
  assert.deepEqual((await study.call("rerun", { yes: true })).renewed, [claim]);
});
