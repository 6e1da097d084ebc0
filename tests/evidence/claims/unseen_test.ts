// With no hook and no strace, a command's write and a person's edit look the same.

import assert from "node:assert/strict";
import { eventually } from "../../support/servers.ts";
import { PAUSE } from "../runs/lab.ts";
import { refusalOf, type Study, testStudy } from "./study.ts";

const TRAIN = {
  "train.sh": `rate=$(cat rate.txt); ${PAUSE.sh}; echo "{\\"acc\\": $rate, \\"n\\": 3}" > results.json`,
  "rate.txt": "1",
};

/** Runs a command, during which a person does something. */
async function during(study: Study, command: string | string[], act: () => unknown = () => {}): Promise<string> {
  const running = study.run(command);
  await eventually(() => study.project.exists(".git/ready"));
  await act();
  study.project.write(".git/go", "");
  const { id } = await running;
  for (const path of [".git/go", ".git/ready"]) study.remove(path);
  return id;
}

testStudy("an edit under a silent check is not taken for its output", { "rate.txt": "1" }, async (study) => {
  const run = await during(study, `grep -q 1 rate.txt; ${PAUSE.sh}`, () => study.edit("rate.txt", "1", "2"));
  assert.match(await refusalOf(study.claim(run)), /rate.txt changed during the run/);
});

testStudy("an edit is not taken for the output of a run because another shell line wrote it", TRAIN, async (study) => {
  await study.run("sed s/1/5/ rate.txt > made.txt");
  const run = await during(study, `cp made.txt copy.txt; ${PAUSE.sh}`, () => study.edit("made.txt", "5", "6"));
  assert.match(await refusalOf(study.claim(run, "copy.txt")), /made.txt changed during the run/);
});

testStudy("a setting that is edited under two runs in a row stays an input", TRAIN, async (study) => {
  for (const rate of ["2", "3"]) {
    const run = await during(study, ["sh", "train.sh"], async () => {
      study.project.write("rate.txt", rate);
      await new Promise((resolve) => setTimeout(resolve, 1100));
    });
    assert.match(await refusalOf(study.claim(run, "results.json", "acc")), /rate.txt changed during the run/);
  }
  const claim = await study.claim(await during(study, ["sh", "train.sh"]), "results.json", "acc");
  assert.equal(await study.status(claim), "valid");
  study.edit("rate.txt", "3", "4");
  assert.equal(await study.status(claim), "stale");
});

testStudy("a setting that is saved unchanged under a run stays an input", TRAIN, async (study) => {
  const run = await during(study, ["sh", "train.sh"], () => study.project.write("rate.txt", "1"));
  const claim = await study.claim(run, "results.json", "acc");
  study.edit("rate.txt", "1", "2");
  assert.equal(await study.status(claim), "stale");
});

testStudy("an input that is taken away under a run makes it stale", TRAIN, async (study) => {
  const run = await during(study, ["sh", "train.sh"], () => study.remove("rate.txt"));
  assert.match(await refusalOf(study.claim(run, "results.json", "acc")), /rate.txt changed during the run/);
});

const SWEEP = { "a.sh": `echo "{\\"acc\\": $1, \\"n\\": 3}" | tee results.json`, "results.json": '{"acc": 0}' };

testStudy(
  "a file that no run wrote before can be cited from the first run that overwrites it",
  SWEEP,
  async (study) => {
    const claims = [];
    for (const rate of ["1", "2"]) {
      claims.push(await study.claim((await study.run(["sh", "a.sh", rate])).id, "results.json", "acc"));
    }
    const statuses = () => Promise.all(claims.map((id) => study.status(id)));
    study.edit("results.json", '"n": 3', '"n": 4');
    assert.deepEqual(await statuses(), ["valid", "valid"]);
    const undo = study.edit("results.json", '"acc": 2', '"acc": 9');
    assert.deepEqual(await statuses(), ["stale", "stale"]);
    undo();
    study.edit("a.sh", "$1", "1$1");
    assert.deepEqual(await statuses(), ["stale", "stale"]);
  },
);

testStudy("a step rests on the one that first overwrote its input", SWEEP, async (study) => {
  study.project.write("b.py", "print(open('results.json').read())");
  await study.run(["sh", "a.sh", "1"]);
  const claim = await study.claim(await study.python("b.py"));
  assert.equal(await study.status(claim), "valid");
  study.edit("a.sh", "$1", "1$1");
  assert.equal(await study.status(claim), "stale");
});

testStudy("a cited value that is edited under another run makes the claim stale", {}, async (study) => {
  study.project.write("a.py", `open("results.json", "w").write('{"acc": 1}')`);
  const claim = await study.claim(await study.python("a.py"), "results.json", "acc");
  await during(study, PAUSE.sh, () => study.edit("results.json", "1", "2"));
  assert.equal(await study.status(claim), "stale");
});
