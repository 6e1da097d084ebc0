import assert from "node:assert/strict";
import { PYTHON } from "../runs/lab.ts";
import { PIPELINE, refusalOf, testStudy } from "./study.ts";

const TRAINING = {
  "config.yaml": "decay: 0.05\nmomentum: 0.9\n",
  "train.py": `import json, os, sys
open("config.yaml").read()
lr, seed = float(sys.argv[2]), int(sys.argv[4])
os.environ.get("DROPOUT")
json.dump({"acc": round(0.7 + lr + seed / 100, 4), "curve": [n / 1000 for n in range(400)]}, open(f"{lr}_{seed}.json", "w"))
`,
};

async function train(study, lr, seed) {
  const { id } = await study.run([PYTHON, "train.py", "--lr", lr, "--seed", seed], { env: { DROPOUT: "0.35" } });
  return { run: id, path: `${lr}_${seed}.json`, key: "acc" };
}

testStudy("a claim may state the statistics and settings of a sweep, and nothing else", TRAINING, async (study) => {
  const evidence = [];
  for (const lr of ["0.1", "0.2"]) for (const seed of ["1", "2", "6"]) evidence.push(await train(study, lr, seed));
  const claim = (text) => study.call("claim", { text, evidence });
  await claim("lr 0.2 gives 0.930 ± 0.026 and lr 0.1 gives 0.830, at decay 0.05 and 35% dropout: 12.0% better");
  assert.match(await refusalOf(claim("lr 0.2 gives 0.99 ± 0.0001 (best seed 0.96)")), /says "0.99" and "0.0001"/);
  assert.match(await refusalOf(claim("At decay 0.075 the best is 0.96")), /says "0.075"/);
  assert.match(await refusalOf(claim("Accuracy is 0.35")), /says "0.35"/);
  const inLine = await study.run(`DROPOUT=0.45 ${PYTHON} train.py --lr 0.1 --seed 9`);
  await study.claim(inLine.id, "0.1_9.json", "acc", { text: "Dropout 0.45 gives 0.89" });
  const curve = [{ ...evidence[0], key: "curve" }];
  await study.call("claim", { text: "It ends at 0.399", evidence: curve });
  assert.match(await refusalOf(study.call("claim", { text: "It ends at 0.75", evidence: curve })), /says "0.75"/);
});

testStudy("rerun does not renew a claim whose stated setting has changed", TRAINING, async (study) => {
  const evidence = [await train(study, "0.1", "1")];
  const { id: stated } = await study.call("claim", { text: "With decay 0.05, accuracy is 0.81", evidence });
  const { id: silent } = await study.call("claim", { text: "Accuracy is 0.81", evidence });
  study.edit("config.yaml", "0.05", "0.07");
  const { renewed, unrenewed } = await study.call("rerun", { yes: true });
  assert.deepEqual([renewed, unrenewed[0].id], [[silent], stated]);
  assert.match(unrenewed[0].message, /says "0.05"/);
});

testStudy("a claim that cites no value may state only what its run printed or wrote", PIPELINE, async (study) => {
  const { score: run } = await study.pipeline();
  await study.call("claim", { text: "Accuracy is 60%", run });
  assert.match(await refusalOf(study.call("claim", { text: "Accuracy is 99%", run })), /cites no value.*--key/);
});

const SUITE = {
  "count.txt": "486",
  // A setting that happens to be the same number must not stand in for the count.
  "setup.cfg": "max-line-length = 486\n",
  "suite.py": 'open("setup.cfg").read()\nprint(open("count.txt").read(), "passed, 0 failed")\n',
};

testStudy("a count that the run no longer prints is not renewed, here or in another clone", SUITE, async (study) => {
  const run = await study.python("suite.py");
  const text = "All 486 tests pass";
  const claim = async (more) => (await study.call("claim", { text, run, ...more })).id;
  const counted = [await claim({}), await claim({ match: "(\\d+) failed" })];
  const uncounted = await claim({ text: "The 2 parsers pass" });
  assert.match(await refusalOf(claim({ text: "All 480 tests pass" })), /printed "486"/);
  assert.match(await refusalOf(claim({ text: "There are 480", match: "(\\d+) passed" })), /says "480"/);
  using clone = study.clone();
  for (const [place, count] of [[study, "488"], [clone, "9000"]]) {
    place.edit("count.txt", "486", count);
    const { renewed, unrenewed, steps: [step] } = await place.call("rerun", { yes: true });
    assert.deepEqual([renewed, unrenewed.map(({ id }) => id)], [[uncounted], counted]);
    assert.match(await refusalOf(place.call("claim", { text, run: step.run, id: counted[0] })), /says "486"/);
    place.edit("count.txt", count, "486 ");
    assert.deepEqual((await place.call("rerun", { yes: true })).renewed, [...counted, uncounted]);
  }
});

testStudy("a claim names only a hypothesis that exists", PIPELINE, async (study) => {
  const run = await study.python("prepare.py");
  const claim = (hypothesis) => study.call("claim", { text: "It holds", run, hypothesis });
  assert.match(await refusalOf(claim("H1")), /not found.*none yet/);
  await study.call("hypothesis", { id: "H1", label: "Cleaning helps" });
  assert.match(await refusalOf(claim("NOPE")), /"NOPE".*Known hypotheses: H1/);
  await claim("h1");
});

testStudy("an integer that is given as a cited value must be that value, and one in prose need not", {
  "a.py": `open("r.json", "w").write('{"ours": 0.912, "n": 40, "accuracy": 0.75}')`,
}, async (study) => {
  const run = await study.python("a.py");
  const claim = (text, key) => study.call("claim", { text, run, path: "r.json", key });
  const wrong = [
    ...[["n is 400", "n"], ["n = 400 samples", "n"], ["We have n: 4", "n"], ["Accuracy is 99", "ours"]],
    ...[["Ours reaches 99 on the test set", "ours"], ["Accuracy is above 99", "accuracy"]],
    ["It gives 0.75, so accuracy is 99", "accuracy"],
  ];
  for (const [text, key] of wrong) assert.match(await refusalOf(claim(text, key)), /The text says "(400|4|99)"/, text);
  const right = [
    ...[["n is 40", "n"], ["Accuracy is 91", "ours"], ["Accuracy is above 70", "accuracy"]],
    ...[["Accuracy over 4 seeds is 0.75", "accuracy"], ["The accuracy of 3 models is 75%", "accuracy"]],
    ...[["Accuracy is 3 points higher, at 75%", "accuracy"], ["It beats all 3 baselines", "ours"]],
    ...[["Ours gets 91% when k is 5", "ours"], ["Ours is the best of 3", "ours"], ["Ours was 1 of the best", "ours"]],
  ];
  for (const [text, key] of right) assert.equal((await claim(text, key)).status, "valid", text);
});
