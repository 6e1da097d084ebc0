import assert from "node:assert/strict";
import { PYTHON } from "../runs/lab.ts";
import { refusalOf, testStudy } from "./study.ts";

const FILES = {
  "add.py": "def add(a, b):\n    return a + b\n",
  "check.py": "from add import add\nassert add(1, 2) == 3\n",
};

testStudy(
  "a finished task needs a recheck when its code changes, until the same command passes again",
  FILES,
  async (study) => {
    const { task_id } = await study.call("task add", { text: "Write add" });
    const proof = async () => (await study.call("task list")).tasks[0].proof;
    await study.call("task done", { task_id, evidence: [await study.python("check.py")] });
    assert.equal(await proof(), "valid");

    study.edit("add.py", "a + b", "a - b");
    const failed = await study.run([PYTHON, "check.py"], { mayFail: true });
    assert.equal(await proof(), "stale");
    assert.deepEqual((await study.call("status")).stale_proofs, [task_id]);
    assert.equal((await study.call("why", { id: task_id })).reasons[0].unit, "add");
    assert.match(await refusalOf(study.call("task done", { task_id, evidence: [failed.id] })), /failed/);

    study.edit("add.py", "a - b", "b + a");
    assert.equal(await proof(), "stale");
    await study.call("rerun", { id: task_id, yes: true });
    assert.equal(await proof(), "valid");
  },
);

testStudy("a task whose claim was replaced is told how to cite the new one", FILES, async (study) => {
  const { task_id } = await study.call("task add", { text: "Write add" });
  const run = await study.python("check.py");
  const first = await study.claim(run);
  await study.call("task done", { task_id, evidence: [first] });
  assert.equal((await study.call("why", { id: task_id })).advice, undefined);
  await study.call("claim", { text: "The check runs", run, id: first });
  const latest = (await study.call("claims")).claims.find(({ status }) => status === "valid").id;
  assert.ok((await study.project.cli(["claims"])).stdout.includes(`replaced by ${latest}`));

  const command = `\`cockpit task done ${task_id} --evidence ${latest}\``;
  assert.ok((await study.call("why", { id: task_id })).advice.includes(command));
  await assert.rejects(study.call("rerun", { id: task_id, yes: true }), ({ hint }) => hint.includes(command));
  await study.call("task done", { task_id, evidence: [latest] });
  assert.deepEqual((await study.call("status")).stale_proofs, []);
});

testStudy("an ADR that cites a claim is broken with it", FILES, async (study) => {
  const claim = await study.claim(await study.python("check.py"));
  await study.call("adr add", { title: "Keep add", context: "c", decision: "d", consequence: "q", evidence: [claim] });
  const adr = async () => (await study.call("evidence_graph")).nodes.find(({ kind }) => kind === "adr").status;
  assert.equal(await adr(), "valid");
  study.edit("add.py", "a + b", "b + a");
  assert.equal(await adr(), "stale");
});

testStudy("check fails on a stale claim, and not on an archived one", FILES, async (study) => {
  const claim = await study.claim(await study.python("check.py"));
  study.edit("add.py", "a + b", "b + a");
  // In a fresh clone nothing is unreported, so only the claim can fail it.
  using clone = study.clone();
  assert.equal((await clone.project.cli(["check"])).code, 1);
  await clone.call("archive", { id: claim });
  assert.equal((await clone.project.cli(["check"])).code, 0);
});
