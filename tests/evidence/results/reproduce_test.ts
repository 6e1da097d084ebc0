import assert from "node:assert/strict";
import { showExplanation } from "../../../lib/evidence/explain/explanation.ts";
import { isComplete, showRerun } from "../../../lib/evidence/rerun/report.ts";
import { callerIn } from "../../support/in_process.ts";
import { PIPELINE, refusalOf, testStudy, testStudyBothWays } from "../claims/study.ts";
import { SWEEP, sweep } from "./sweep.ts";

const reproduce = (call, id: string) => call("rerun", { id, force: true, yes: true });

testStudyBothWays("a colleague reproduces a valid claim's whole chain, and why shows it", PIPELINE, async (study) => {
  const { claim } = await study.pipeline();
  assert.deepEqual((await study.call("rerun", { id: claim, yes: true })).steps, []);
  assert.match(await refusalOf(study.call("rerun", { force: true })), /Name a claim/);
  using clone = study.clone();
  const colleague = callerIn(clone.project, "colleague");
  const report = await reproduce(colleague, claim);
  assert.deepEqual([report.steps.map(({ outcome }) => outcome), isComplete(report)], [["ran", "ran"], true]);
  clone.project.commit();
  study.project.git("pull", "-q", clone.project.root, "main");
  const why = await study.call("why", { id: claim });
  assert.deepEqual([why.status, why.reproductions[0].by, why.reproductions[0].outcome], ["valid", "colleague", "same"]);
  assert.match(showExplanation(why), /It was reproduced exactly \(colleague, .*\n {2}with python 3\./);
});

/** It reads what no observer counts, as a clock or a server would be. */
const DRIFTING = {
  "a.py": "import sys\nvalue = open('.git/value').read()\nprint('acc', value)\nsys.exit(value == 'crash')",
};

for (
  const [value, outcome, status] of [["0.912", "fits", "valid"], ["0.5", "differs", "stale"], [
    "crash",
    "inconclusive",
    "stale",
  ]]
) {
  testStudy(`a repeat that gives ${value} for 0.91 is recorded as "${outcome}"`, DRIFTING, async (study) => {
    study.project.write(".git/value", "0.91");
    const { id } = await study.call("claim", { text: "It is 91%", run: await study.python("a.py"), match: "acc (.*)" });
    study.project.write(".git/value", value);
    const report = await reproduce(study.call, id);
    const why = await study.call("why", { id });
    assert.deepEqual([why.reproductions[0].outcome, why.status, isComplete(report)], [
      outcome,
      status,
      status === "valid",
    ]);
  });
}

testStudy("a run that only reads its own cache reproduces nothing", {
  "a.py":
    "import os\nif not os.path.exists('cache.txt'): open('cache.txt', 'w').write('0.91')\nprint('acc', open('cache.txt').read())",
}, async (study) => {
  const { id } = await study.call("claim", { text: "It is 91%", run: await study.python("a.py"), match: "acc (.*)" });
  const [{ outcome, message }] = (await reproduce(study.call, id)).reproductions;
  assert.deepEqual([outcome, message.includes("cache.txt")], ["inconclusive", true]);
});

testStudy("a cache that no recorded run wrote is told from data", {
  "variable.py":
    "import os\nKEPT = os.path.join('out', 'score.txt')\nif not os.path.exists(KEPT): open(KEPT, 'w').write('0.91')\nprint('acc', open(KEPT).read())",
  "pattern.py":
    "from pathlib import Path\nkept = Path(f'f{1}.txt')\nif not kept.exists(): kept.write_text('0.91')\nprint('acc', kept.read_text())",
  "named.py": "print('acc', open('.cache/a').read())",
  "data.py":
    "import json\nrows = open('data.json').read()\nname = 'r'\njson.dump(rows, open(f'{name}.json', 'w'))\nopen('cache_sizes.csv').read()\nprint('acc', rows)",
  ...Object.fromEntries(
    ["out/score.txt", "f1.txt", ".cache/a", "data.json", "cache_sizes.csv"].map((it) => [it, "0.91"]),
  ),
}, async (study) => {
  const caches = {
    "variable.py": "out/score.txt",
    "pattern.py": "f1.txt",
    "named.py": ".cache/a",
    "data.py": undefined,
  };
  for (const [script, cache] of Object.entries(caches)) {
    const { id } = await study.call("claim", { text: "It is 91%", run: await study.python(script), match: "acc (.*)" });
    const [{ outcome, message = "" }] = (await reproduce(study.call, id)).reproductions;
    assert.deepEqual(
      [outcome, /read (\S+), a cache/.exec(message)?.[1]],
      [cache ? "inconclusive" : "same", cache],
      script,
    );
  }
});

testStudy("rerun restates a claim that cockpit worded, and no other", SWEEP, async (study) => {
  await sweep(study, ["0.1"]);
  await study.call("compare claim", { id: "plain" });
  const own = await study.call("compare claim", { id: "own", text: "We win, with 91.0%" });
  study.edit("metric.py", "0.9 -", "0.5 -");
  const { restated, unrenewed } = await study.call("rerun", { yes: true });
  assert.deepEqual(restated.map(({ text }) => text), ["acc is 0.510 ± 0.010 over 3 runs"]);
  assert.deepEqual(unrenewed.map(({ id }) => id), [own.id]);
  assert.equal((await study.call("why", { id: "plain" })).status, "valid");
  study.edit("metric.py", "0.5 -", "0.504 -");
  await study.call("rerun", { id: "plain", yes: true });
  assert.equal((await study.call("why", { id: "plain" })).claim.text, "acc is 0.514 ± 0.010 over 3 runs");
  await reproduce(study.call, "plain");
  assert.equal((await study.call("compare")).rows.length, 3);
});

testStudy("a claim in its author's words is stated anew in one step, which rerun names", SWEEP, async (study) => {
  await sweep(study, ["0.1"]);
  const { id } = await study.call("compare claim", { id: "own", text: "We win, with 91.0%" });
  study.project.write("paper.tex", "We win, with 91.0\\%. % claim:own\n");
  study.edit("metric.py", "0.9 -", "0.5 -");
  assert.match(await refusalOf(study.call("claim", { id, text: "We lose, with 51.0%" })), /stale|changed/);
  const report = showRerun(await study.call("rerun", { yes: true }));
  assert.match(report, new RegExp(`mean is now 0.510 ± 0.010\n.*cockpit claim "NEW TEXT" --id ${id}`));
  assert.match(await refusalOf(study.call("claim", { id, text: "We win, with 91.0%" })), /91\.0/);
  const { status, evidence } = await study.call("claim", { id, text: "We lose, with 51.0%" });
  assert.deepEqual([status, evidence.map(({ value }) => value)], ["valid", [0.5, 0.51, 0.52]]);
  await study.call("quotes", { update: true });
  assert.equal(study.project.read("paper.tex"), "We win, with 51.0\\%. % claim:own\n");
});

testStudy("a command that skips its work because the result is there reproduces nothing", {
  "a.py": "import os\nif not os.path.exists('r.json'): open('r.json', 'w').write('{\"acc\": 0.91}')",
}, async (study) => {
  const { id } = await study.call("claim", {
    text: "91%",
    run: await study.python("a.py"),
    path: "r.json",
    key: "acc",
  });
  const report = showRerun(await reproduce(study.call, id));
  assert.match(report, /could not be reproduced: the command found the old r\.json/);
  assert.doesNotMatch(report, /Renewed/);
});
