import assert from "node:assert/strict";
import { testNeeding } from "../../support/needs.ts";
import { connectMcp } from "../../support/servers.ts";
import { PYTHON } from "../runs/lab.ts";
import { PIPELINE, refusalOf, Study, testStudy } from "./study.ts";

const GATHER = {
  "gather.py": `
import json, os, sys
results = json.load(open("all.json")) if os.path.exists("all.json") else {}
results[sys.argv[1]] = float(sys.argv[2])
json.dump(results, open("all.json", "w"))
`,
  "append.py": `
import sys
open(sys.argv[1], "a").write(sys.argv[2] + "\\n")
`,
};

testStudy("a value, a match, a whole file and a success are all evidence", PIPELINE, async (study) => {
  const { score } = await study.pipeline();
  const { evidence, status } = await study.call("claim", {
    text: "Accuracy is 60%",
    evidence: [
      { run: score, path: "./results.json", key: "/test/acc" },
      { run: score, match: "accuracy: (.*)" },
      { run: score, path: study.project.path("results.json"), match: '"n": (\\d+)' },
      { run: score, path: "results.json" },
      { run: score.slice(0, 9) },
    ],
  });
  assert.deepEqual(evidence.map(({ value }) => value), [0.6, 0.6, 2, undefined, undefined]);
  assert.equal(status, "valid");
});

testStudy("the gate refuses what a run did not write, says why, and logs it", PIPELINE, async (study) => {
  const { prepare, score } = await study.pipeline();
  const failed = (await study.run([PYTHON, "score.py", "x"], { mayFail: true })).id;
  const cases = [
    [{}, /needs a run/],
    [{ run: "run-zzzzzzzz" }, /not found/],
    [{ run: failed }, /failed with exit code 1/],
    [{ run: prepare, path: "results.json", key: "test.acc" }, /did not write results.json \| It wrote: clean.txt/],
    [{ run: score, path: "raw.txt" }, /did not write raw.txt/],
    [{ run: score, path: "../outside.json" }, /did not write/],
    [{ run: score, path: "results.json", key: "test.ac" }, /Nearest keys: test.acc/],
    [{ run: score, path: "results.json", key: "test.acc", text: "Accuracy is 95%" }, /"95%".*test.acc = 0.6/],
  ];
  for (const [input, expected] of cases) {
    assert.match(await refusalOf(study.call("claim", { text: "It holds", ...input })), expected);
  }
  assert.equal(study.call.workspace.ledger.events(["refused"]).length, cases.length);
  assert.equal((await study.call("claims")).claims.length, 1);
});

testStudy("a stale run, or a value edited since, cannot be cited", PIPELINE, async (study) => {
  const { score } = await study.pipeline();
  const undo = study.edit("prepare.py", "strip()", "rstrip()");
  assert.match(await refusalOf(study.claim(score)), /is stale: clean in prepare.py changed/);
  undo();
  study.edit("results.json", "0.6", "0.99");
  assert.match(await refusalOf(study.claim(score, "results.json", "test.acc")), /0.6 became 0.99/);
  await study.claim(score, "results.json", "test.n");
});

testStudy("a run that only types a number into a file is not evidence", { "r.json": "{}" }, async (study) => {
  const echo = await study.run(`echo '{"acc": 0.99}' > made.json`);
  assert.match(await refusalOf(study.claim(echo.id, "made.json", "acc")), /touched no code or data/);
  const typed = await study.python("-c", `open("r.json").read(); open("r.json", "w").write('{"acc": 0.99}')`);
  assert.match(await refusalOf(study.claim(typed, "r.json", "acc")), /touched no code or data/);
});

testStudy("a value carried over from an older run or a hand is refused", GATHER, async (study) => {
  const first = await study.python("gather.py", "a", "0.1");
  const second = await study.python("gather.py", "b", "0.2");
  await study.claim(second, "all.json", "b");
  assert.match(await refusalOf(study.claim(second, "all.json", "a")), new RegExp(`carried over from ${first}`));
  study.edit("all.json", "{", '{"forged": 0.99, ');
  const third = await study.python("gather.py", "c", "0.3");
  assert.match(await refusalOf(study.claim(third, "all.json", "forged")), /may have been carried over.*stdout/);
});

testStudy("an old row stays old when a run sorts the table", {
  "t.csv": "model,acc\nb,0.99\n",
  "sort.py": `
head, *rows = open("t.csv").read().split()
open("t.csv", "w").write("\\n".join([head, *sorted([*rows, "a,0.5"])]))
`,
}, async (study) => {
  const run = await study.python("sort.py");
  await study.claim(run, "t.csv", "a.acc");
  assert.match(await refusalOf(study.claim(run, "t.csv", "1.acc")), /carried over/);
});

testStudy("a run that appends can cite only its own rows", { ...GATHER, "t.csv": "model,acc\n" }, async (study) => {
  for (const [path, old, own] of [["t.csv", "a,0.1", "a,0.2"], ["t.jsonl", '{"acc": 0.1}', '{"acc": 0.2}']]) {
    await study.python("append.py", path, old);
    const run = await study.python("append.py", path, own);
    for (const selector of [{ key: "1.acc" }, { key: "[-1].acc" }, { key: "acc" }, { match: "0\\.\\d" }]) {
      assert.equal((await study.call("claim", { text: "It holds", run, path, ...selector })).evidence[0].value, 0.2);
    }
    assert.match(await refusalOf(study.claim(run, path, "0.acc")), /only appended.*Cite run-/);
    assert.match(await refusalOf(study.claim(run, path)), /only appended/);
  }
});

testStudy("where nothing saw the write, an unchanged value counts only if the same command still gives it", {
  "in.txt": "0.5\n",
  "copy.sh": "cp in.txt out.txt\n",
  "keep.sh": "cat in.txt; touch out.txt\n",
}, async (study) => {
  const claim = (run) => study.claim(run.id, "out.txt", undefined, { match: ".+" });
  await study.run(["sh", "copy.sh"]);
  await claim(await study.run(["sh", "copy.sh"]));
  assert.match(await refusalOf(claim(await study.run(["sh", "keep.sh"]))), /carried over/);
});

testStudy("a run that loaded another worktree's code is not evidence", PIPELINE, async (study) => {
  study.project.commit();
  using other = study.project.worktree("other");
  await study.python("prepare.py");
  study.remove("grader.py");
  const run = await study.run([PYTHON, "score.py"], { env: { PYTHONPATH: other.root } });
  assert.match(await refusalOf(study.claim(run.id, "results.json", "test.acc")), /another worktree/);
});

testStudy("restating a claim renews it, and changing it makes a new one", PIPELINE, async (study) => {
  const { score } = await study.pipeline();
  const first = await study.claim(score, "results.json", "test.acc", { id: "C1" });
  const { id: above } = await study.call("claim", { text: "So it works", rests_on: ["C1"] });
  assert.equal(await study.claim(await study.python("score.py"), "results.json", "test.acc", { id: "C1" }), first);
  assert.equal(await study.status(above), "valid");

  const second = await study.claim(await study.python("score.py", "0.5"), "results.json", "test.acc", { id: first });
  assert.deepEqual([await study.status(first), await study.status(second)], ["retracted", "valid"]);
  assert.match((await study.judged(above)).reasons[0].message, new RegExp(`replaced by ${second}`));
  assert.equal((await study.call("why", { id: "C1" })).id, second);
  assert.match(await refusalOf(study.claim(score, undefined, undefined, { id: score })), /Claim not found/);
});

testStudy(
  "an agent claims with Agent Cockpit's arguments, and a person from a sub-folder",
  PIPELINE,
  async (study: Study) => {
    const { score } = await study.pipeline();
    await using mcp = await connectMcp(study.project);
    const evidence = [{ run: score, path: "results.json", key: "test.acc" }];
    assert.match(await mcp.text("cockpit_claim", { id: "C1", text: "Accuracy is 0.6", evidence }), /test.acc = 0.6/);
    assert.equal((await mcp.call("cockpit_claim", { text: "Accuracy is 0.7", evidence })).isError, true);
    study.project.write("sub/keep", "");
    const words = ["claim", "There are 2", "--run", score, "--path", "../results.json", "--key", "test.n"];
    const { id } = await study.project.json(words, { cwd: "sub" });
    assert.equal((await study.project.json(["claims"])).claims.at(-1).id, id);
  },
);

testNeeding(
  ["node", "strace"],
  "a typed number is refused, however it is quoted and whatever the runtime reads",
  async () => {
    using study = new Study({ "package.json": "{}" });
    const typed = [
      await study.run('echo "{\\"a\\": 9}" > r.json', { noTrace: true }),
      await study.run(["node", "-p", "9"]),
    ];
    for (const { id } of typed) assert.match(await refusalOf(study.claim(id)), /touched no code or data/);
  },
);
