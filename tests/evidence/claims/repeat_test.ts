import assert from "node:assert/strict";
import { testNeeding } from "../../support/needs.ts";
import { PYTHON } from "../runs/lab.ts";
import { refusalOf, Study } from "./study.ts";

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
