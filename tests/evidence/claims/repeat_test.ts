import assert from "node:assert/strict";
import { testNeeding } from "../../support/needs.ts";
import { Project } from "../../support/project.ts";
import { PYTHON } from "../runs/lab.ts";
import { refusalOf, Study, testStudy } from "./study.ts";

// What lies in .git is no input, so it stands for a random number generator or a flaky network.
const FILES = {
  "data.txt": "1\n",
  "helper.py": "def luck():\n    return open('.git/luck').read()\n",
  "train.py": `from helper import luck
open("data.txt").read()
acc = luck()
if acc == "hang": import time; time.sleep(60)
float(acc)
open("r.json", "w").write('{"acc": %s, "note": "private %s"}' % (acc, acc))
print("acc", acc)
`,
  "train.sh": `set -e
. ./helper.sh
cat data.txt > /dev/null
acc=$(luck)
[ "$acc" != hang ] || sleep 60
[ "$acc" != fail ]
echo "{\\"acc\\": $acc, \\"note\\": \\"private $acc\\"}" > r.json
echo acc $acc
`,
  "helper.sh": "luck() { cat .git/luck; }\n",
};

/** The same test for a script that a hook sees into and one that none does, with strace and without. */
function testRepeats(name, body) {
  for (const [command, helper] of [[[PYTHON, "train.py"], "helper.py"], [["sh", "train.sh"], "helper.sh"]]) {
    for (const noTrace of [false, true]) {
      const needs = noTrace ? ["python3"] : ["python3", "strace"];
      testNeeding(needs, `${name} (${command[1]}, ${noTrace ? "no strace" : "strace"})`, async () => {
        using study = new Study(FILES, noTrace);
        const train = async (luck, options = {}) => {
          study.project.write(".git/luck", luck);
          return (await study.run(command, { mayFail: true, ...options })).id;
        };
        const claim = (text, run, more = {}) => study.claim(run, "r.json", "acc", { text, ...more });
        await body({ study, train, claim, helper });
      });
    }
  }
}

const statuses = async (study, ids) => (await Promise.all(ids.map((id) => study.status(id)))).join(" ");

testRepeats("a repeat that gives another value makes stale the claims that do not allow it", async (lab) => {
  const { study, train, claim } = lab;
  const run = await train("0.912");
  const claims = [
    await claim("Accuracy is 0.912", run),
    await study.claim(run, undefined, undefined, { text: "Accuracy is 91%", match: "acc (.*)" }),
    await study.claim(run, undefined, undefined, { text: "It printed 0.912" }),
    await claim("Accuracy is above 0.8", run),
  ];
  await train("0.912");
  assert.equal(await statuses(study, claims), "valid valid valid valid");
  const close = await train("0.914");
  assert.equal(await statuses(study, claims), "stale valid stale valid");
  assert.match((await study.judged(claims[0])).reasons[0].message, new RegExp(`${close} .*0.914.*not 0.912`));
  const far = await train("0.85");
  await train("0.912");
  claims.push(await study.claim(close, undefined, undefined, { text: "It is 0.914", match: "^acc (.+)" }));
  const evidence = [run, close, far].map((run) => ({ run, match: "acc (.*)" }));
  claims.push((await study.call("claim", { text: "It gave 0.912, 0.914 and 0.85", evidence })).id);

  using clone = study.clone();
  for (const place of [study, clone]) {
    assert.equal(await statuses(place, claims), "stale stale stale valid stale valid");
  }
  assert.doesNotMatch(JSON.stringify(study.call.workspace.ledger.events(["claim.", "run."])), /private/);

  const { renewed, unrenewed } = await study.call("rerun", { id: claims[0], yes: true });
  assert.deepEqual([renewed, unrenewed.length], [[], 1]);
  assert.match(unrenewed[0].message, /same command on the same inputs/);
});

testRepeats("a repeat that fails breaks claims and proofs, until the command passes again", async (lab) => {
  const { study, train, claim } = lab;
  const run = await train("0.912");
  const id = await claim("Accuracy is 0.912", run);
  const { task_id } = await study.call("task add", { text: "Train" });
  await study.call("task done", { task_id, evidence: [run] });
  const proof = async (place) => (await place.call("task list")).tasks[0].proof;
  await train("0.912");
  const failed = await train("fail");
  using clone = study.clone();
  for (const place of [study, clone]) {
    assert.deepEqual([await place.status(id), await proof(place)], ["stale", "stale"]);
    assert.match((await place.judged(id)).reasons[0].message, new RegExp(`${failed} .*failed`));
  }
  assert.match(await refusalOf(study.call("task done", { task_id, evidence: [run] })), /is stale.*failed/);
  assert.equal((await study.call("rerun", { id: task_id, yes: true })).steps[0].outcome, "failed");
  study.project.write(".git/luck", "0.912");
  assert.deepEqual((await study.call("rerun", { id, yes: true })).renewed, [id]);
  assert.equal(await proof(study), "valid");
});

testRepeats("a run on other inputs, or one that was stopped, contradicts nothing", async (lab) => {
  const { study, train, claim, helper } = lab;
  const id = await claim("Accuracy is 0.912", await train("0.912"));
  for (const [path, from, to, luck] of [[helper, "luck()", "luck((", "0.912"], ["data.txt", "1", "2", "0.5"]]) {
    const undo = study.edit(path, from, to);
    await train(luck);
    undo();
    assert.equal(await study.status(id), "valid", path);
  }
  for (const path of [helper, "data.txt"]) {
    const content = study.project.read(path);
    study.remove(path);
    await train("0.912");
    study.project.write(path, content);
    assert.equal(await study.status(id), "valid", `without ${path}`);
  }
  await train("0.5", { env: { SEED: "2" } });
  await train("hang", { timeoutSeconds: 0.2 });
  assert.equal(await study.status(id), "valid");
  // The file that it overwrites was last written on other inputs.
  await train("0.7");
  assert.equal(await study.status(id), "stale");
});

const LUCK = "luck = open('.git/luck').read()\n";

/** Runs `a.py`, which reads `luck`. */
async function tryLuck(study, luck, python = PYTHON) {
  study.project.write(".git/luck", luck);
  return (await study.run([python, "a.py"], { mayFail: true })).id;
}

testStudy("a crash contradicts a claim, and a kill from outside does not", {
  "a.py": `import os\n${LUCK}os.kill(os.getpid(), int(luck))\n`,
}, async (study) => {
  const claim = await study.claim(await tryLuck(study, "0"));
  await tryLuck(study, "9");
  assert.equal(await study.status(claim), "valid");
  await tryLuck(study, "6");
  assert.equal(await study.status(claim), "stale");
});

testStudy("a failure counts only under the interpreter that the cited run had", {
  "a.py": `${LUCK}assert luck == "good"\n`,
}, async (study) => {
  using outside = Project.create({}, { git: false });
  const pathTo = (name) => {
    const folder = outside.path(name);
    assert(new Deno.Command(PYTHON, { args: ["-m", "venv", "--without-pip", folder] }).outputSync().success);
    return folder;
  };
  // The same words and no other setting start either interpreter.
  const [own, other, link] = [pathTo("own"), pathTo("other"), study.project.path(".git/python")];
  const under = (folder, luck) => {
    Deno.writeTextFileSync(link, `#!/bin/sh\nexec ${folder}/bin/python "$@"\n`, { mode: 0o755 });
    return tryLuck(study, luck, link);
  };
  const claim = await study.claim(await under(own, "good"));
  await under(other, "bad");
  assert.equal(await study.status(claim), "valid");
  await under(own, "bad");
  assert.equal(await study.status(claim), "stale");
});

testStudy("a repeat that gathers its result in a shared file contradicts the one there", {
  "all.json": "{}",
  "a.py": `import json\n${LUCK}results = json.load(open("all.json"))\nresults["a"] = float(luck)
json.dump(results, open("all.json", "w"))\n`,
}, async (study) => {
  const claim = await study.claim(await tryLuck(study, "0.9"), "all.json", "a");
  await tryLuck(study, "0.5");
  assert.match((await study.judged(claim)).reasons[0].message, /gave 0.5/);
});

testStudy("a repeat that skipped its work denies nothing, but one that did it and gave no value does", {
  "a.py": `${LUCK}if luck != "skip":\n    open("out.bin", "w").write(luck)\nprint(luck)\n`,
}, async (study) => {
  const run = await tryLuck(study, "PASS");
  const claims = [await study.claim(run, undefined, undefined, { match: "PASS" }), await study.claim(run, "out.bin")];
  await tryLuck(study, "skip");
  assert.equal(await statuses(study, claims), "valid valid");
  await tryLuck(study, "FAIL");
  assert.match((await study.judged(claims[0])).reasons[0].message, /left no value/);
  assert.match((await study.judged(claims[1])).reasons[0].message, /wrote another out.bin/);
});

testStudy("a clone that lacks the data still sees a contradiction, and only one on the same data", {
  ".gitignore": "data.txt\n",
  "data.txt": "1",
  "a.py": `open("data.txt").read()\n${LUCK}print(luck)\n`,
}, async (study) => {
  const claim = await study.claim(await tryLuck(study, "0.9"), undefined, undefined, { match: ".+" });
  const inClone = async () => {
    using clone = study.clone();
    return await clone.status(claim);
  };
  const undo = study.edit("data.txt", "1", "2");
  await tryLuck(study, "0.5");
  undo();
  assert.equal(await inClone(), "unverified");
  await tryLuck(study, "0.5");
  assert.equal(await inClone(), "stale");
});
