import assert from "node:assert/strict";
import { openEvidence } from "../../../lib/evidence/evidence.ts";
import { claimsUsing } from "../../../lib/evidence/verdicts/reach.ts";
import { eventually } from "../../support/servers.ts";
import { PAUSE } from "../runs/lab.ts";
import { PIPELINE, refusalOf, testStudy } from "./study.ts";

testStudy(
  "a change flows through runs to claims and what rests on them; a revert undoes it",
  PIPELINE,
  async (study) => {
    const { claim } = await study.pipeline();
    const { id: above } = await study.call("claim", { text: "So 60% is the floor", rests_on: [claim] });
    const edits = [
      ["grader.py", "sum(values)", "max(values)", "mean"],
      ["prepare.py", "strip()", "rstrip()", "clean"],
      ["raw.txt", "0.5", "0.4", null],
      ["clean.txt", "0.5", "0.4", null],
    ];
    for (const [path, from, to, unit] of edits) {
      const reached = await claimsUsing(openEvidence(study.call.session()), path, unit ? [unit] : undefined);
      assert.deepEqual(reached.map(({ id }) => id), [claim, above]);
      const undo = study.edit(path, from, to);
      for (const id of [claim, above]) {
        const { status, reasons } = await study.judged(id);
        assert.deepEqual([status, reasons.map((it) => [it.path, it.unit])], ["stale", [[path, unit]]]);
      }
      undo();
      assert.equal(await study.status(above), "valid");
    }
    study.edit("grader.py", "return 1", "return 2  # never runs");
    assert.equal(await study.status(above), "valid");
    assert.deepEqual(await claimsUsing(openEvidence(study.call.session()), "grader.py", ["unused"]), []);
  },
);

testStudy("an edit of the cited value counts, and an edit beside it does not", PIPELINE, async (study) => {
  const { score, claim } = await study.pipeline();
  const whole = await study.claim(score, "results.json");
  study.project.write("results.json", '{\n  "note": "x",\n  "test": {"n": 9, "acc": 0.60}\n}\n');
  assert.deepEqual([await study.status(claim), await study.status(whole)], ["valid", "stale"]);
  for (const [from, to, message] of [["0.60", "0.61", /0.6 became 0.61/], ["acc", "f1", /no longer be read/]]) {
    const undo = study.edit("results.json", from, to);
    assert.match((await study.judged(claim)).reasons[0].message, message);
    undo();
  }
  study.remove("results.json");
  assert.equal(await study.status(claim), "stale");
});

testStudy("a sweep that overwrites the file breaks no earlier claim", PIPELINE, async (study) => {
  const { score, claim } = await study.pipeline();
  const first = study.project.read("results.json");
  const half = await study.claim(await study.python("score.py", "0.5"), "results.json", "test.acc");
  const late = await study.claim(score, "results.json", "test.acc", { text: "It was 0.6" });
  study.edit("results.json", '"n": 2', '"n": 3');
  assert.deepEqual(
    [await study.status(claim), await study.status(half), await study.status(late)],
    Array(3).fill("valid"),
  );
  study.project.write("results.json", first);
  assert.equal(await study.status(half), "stale", "an older run does not account for the file");
});

testStudy("rows added later do not move a cited row, nor hide an edit of it", {
  "log.py": 'import sys\nopen("t.csv", "a").write(sys.argv[1] + "\\n")\n',
  "t.csv": "model,acc\n",
}, async (study) => {
  const run = await study.python("log.py", "a,0.1");
  const claims = [await study.claim(run, "t.csv", "[-1].acc"), await study.claim(run, "t.csv", "[model=a].acc")];
  const statuses = () => Promise.all(claims.map((id) => study.status(id)));
  await study.python("log.py", "a,0.2");
  study.edit("t.csv", "a,0.2", "a,0.25");
  assert.deepEqual(await statuses(), ["valid", "valid"]);
  study.edit("t.csv", "a,0.1", "a,0.9");
  await study.python("log.py", "b,0.3");
  assert.deepEqual(await statuses(), ["stale", "stale"]);
});

const UPDATE = `
import json, os, sys
state = json.load(open("all.json")) if os.path.exists("all.json") else {}
state[sys.argv[1]] = state.get("rate", 1) * float(sys.argv[2])
json.dump(state, open("all.json", "w"))
`;

testStudy("in a results file that runs share, only the cited value counts", { "update.py": UPDATE }, async (study) => {
  await study.python("update.py", "a", "0.1");
  const claim = await study.claim(await study.python("update.py", "b", "0.2"), "all.json", "b");
  await study.python("update.py", "c", "0.3");
  study.edit("all.json", "0.3", "0.4");
  assert.equal(await study.status(claim), "valid");
  study.edit("all.json", "0.2", "0.4");
  assert.equal(await study.status(claim), "stale");
});

testStudy("a results file that also holds a person's settings counts whole", {
  "update.py": UPDATE,
  "all.json": '{"rate": 2}',
}, async (study) => {
  const claim = await study.claim(await study.python("update.py", "a", "0.1"), "all.json", "a");
  study.edit("all.json", '"rate": 2', '"rate": 3');
  assert.equal(await study.status(claim), "stale");
});

testStudy("a stale step that writes the same bytes again clears the steps after it; a touch does not", {
  ...PIPELINE,
  "prepare.py": `import os, sys
if os.path.exists("keep"):
    text = open("clean.txt").read()
else:
    text = open("raw.txt").read().strip()
open("clean.txt", "w").write(text)
`,
}, async (study) => {
  const { claim } = await study.pipeline();
  study.edit("raw.txt", "0.7\n", "0.7\n\n");
  study.project.write("keep", "");
  await study.python("prepare.py");
  assert.equal(await study.status(claim), "stale");
  study.remove("keep");
  await study.python("prepare.py");
  assert.equal(await study.status(claim), "valid");
});

testStudy("a fresh clone gives the same verdicts, or unverified where it lacks an ignored input", {
  ...PIPELINE,
  ".gitignore": "results.json\nprivate.txt\n",
  "private.txt": "1",
  "count.py": 'print(open("private.txt").read())',
}, async (study) => {
  const { claim } = await study.pipeline();
  const counted = await study.claim(await study.python("count.py"), undefined, undefined, { match: "\\d" });
  using clone = study.clone();
  assert.equal(await clone.status(claim), "valid");
  const { status, reasons } = await clone.judged(counted);
  assert.deepEqual([status, reasons[0].path], ["unverified", "private.txt"]);
  clone.edit("grader.py", "sum", "max");
  assert.match((await clone.call("why", { id: claim })).diffs[0].diff, /-.*sum.*\n\+.*max/);
});

testStudy(
  "retracting a claim breaks what rests on it; archiving quiets only the claim itself",
  PIPELINE,
  async (study) => {
    study.project.commit();
    const { score, claim } = await study.pipeline();
    const { id: above } = await study.call("claim", { text: "So it works", rests_on: [claim] });
    assert.equal((await study.call("archive", { id: claim })).commit, study.project.git("rev-parse", "HEAD"));
    assert.equal(await study.status(above), "valid");
    const undo = study.edit("grader.py", "sum", "max");
    assert.deepEqual([await study.status(claim), await study.status(above)], ["archived", "stale"]);
    undo();
    assert.deepEqual((await study.call("retract", { id: claim, reason: "Leak" })).stale, [above]);
    assert.deepEqual([await study.status(claim), await study.status(above)], ["retracted", "stale"]);
    assert.match(await refusalOf(study.claim(score, undefined, undefined, { rests_on: [claim] })), /was retracted/);
  },
);

testStudy("a rejected premise makes the claims that lean on it stale", PIPELINE, async (study) => {
  const { score, claim } = await study.pipeline();
  const record = (type, data) => study.call.session().write((it) => it.record(type, { id: "premise-1", ...data }));
  await record("premise.recorded", { text: "Labels are clean" });
  const lean = () => study.claim(score, undefined, undefined, { premises: ["premise-1"] });
  const leaning = await lean();
  await record("premise.resolved", { verdict: "rejected" });
  assert.match((await study.judged(leaning)).reasons[0].message, /Labels are clean/);
  assert.equal(await study.status(claim), "valid");
  assert.match(await refusalOf(lean()), /was rejected/);
});

testStudy("a record that cannot be checked is stale, and costs no other verdict", PIPELINE, async (study) => {
  const { claim } = await study.pipeline();
  await study.call.session().write((transaction) => {
    const run = { command: ["x"], folder: ".", ending: "exited", exit: 0, observers: [] };
    transaction.record("run.recorded", { ...run, id: "run-bad", files: { "a\0b": "0" } });
    transaction.record("claim.recorded", { id: "claim-bad", text: "It holds", evidence: [{ run: "run-bad" }] });
  });
  assert.deepEqual([await study.status("claim-bad"), await study.status(claim)], ["stale", "valid"]);
});

testStudy("a run that resumed a checkpoint rests on the run that wrote it, though it overwrote it", {
  "start.py": 'def first():\n    return "1"\nopen("step.txt", "w").write(first())\n',
  "resume.py": 'step = int(open("step.txt").read())\nopen("step.txt", "w").write(str(step + 1))\n',
}, async (study) => {
  await study.python("start.py");
  const claim = await study.claim(await study.python("resume.py"), "step.txt", undefined, { match: "\\d+" });
  await study.python("resume.py");
  assert.equal(await study.status(claim), "valid");
  study.edit("start.py", '"1"', '"5"');
  assert.equal((await study.judged(claim)).reasons[0].unit, "first");
});

testStudy("a run whose input someone changed while it ran is never evidence", {
  "in.txt": "1",
  "slow.py": `print(open("in.txt").read())\n${PAUSE.python}`,
}, async (study) => {
  const running = study.python("slow.py");
  await eventually(() => study.project.exists(".git/ready"));
  const undo = study.edit("in.txt", "1", "2");
  study.project.write(".git/go", "");
  const run = await running;
  assert.match(await refusalOf(study.claim(run)), /in.txt changed during the run/);
  undo();
  assert.match(await refusalOf(study.claim(run)), /is stale/);
});

testStudy("showing a run gives its verdict", PIPELINE, async (study) => {
  const { score } = await study.pipeline();
  study.edit("raw.txt", "0.5", "0.4");
  assert.match(JSON.stringify(await study.call("show", { id: score })), /Verdict: stale; raw.txt changed/);
});
