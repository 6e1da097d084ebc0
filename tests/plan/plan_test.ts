import assert from "node:assert/strict";
import { agentIn, LOOSE_JUDGE, openLab } from "../oversight/lab.ts";
import { testNeeding } from "../support/needs.ts";

const close = (caller, id, evidence) => caller("stage", { id, status: "done", evidence });

Deno.test("stages close in order, after their tasks, and later tasks wait for them in every worktree", async () => {
  using lab = await openLab();
  const { agent } = lab;
  const [a, b] = [(await agent("task add", { text: "A" })).task_id, (await agent("task add", { text: "B" })).task_id];
  lab.project.commit();
  using sibling = lab.project.worktree("work");
  const ready = async () => (await agentIn(sibling)("task list", { ready: true })).tasks.map(({ id }) => id);
  await agent("plan", { stages: [{ id: "P1", title: "Baseline", tasks: [a] }] });
  await agent("plan add", { title: "Improve", tasks: [b] });
  assert.deepEqual(await ready(), [a]);
  await assert.rejects(close(agent, "2"), /still needs the earlier stage "Baseline"/);
  await assert.rejects(close(agent, "P1"), new RegExp(`still needs ${a}`));
  await agent("task done", { task_id: a });
  await close(agent, "P1");
  assert.deepEqual(await ready(), [b]);
  assert.match((await agent("status")).brief, /Stage 2 of 2: Improve/);
  const { stages } = await agent("plan", { stages: [{ id: "P1", title: "Something new" }] });
  assert.equal(stages[0].status, "todo", "a reused name does not arrive finished");
});

testNeeding(["node"], "a need is not met by an earlier, failed, stale or unrelated record", async () => {
  using lab = await openLab();
  const { agent, project } = lab;
  const early = await lab.evaluate();
  await agent("plan add", { title: "Measure", needs: ["cockpit_run", "report"] });
  await agent("run", { command: ["node", "-e", "process.exit(1)"] });
  const { id } = await agentIn(project, "bob")("run", { command: ["node", "eval.mjs", "--by", "bob"] });
  await assert.rejects(close(agent, "1", [early.id]), /needs a run of its own, a report of its own/);
  await assert.rejects(close(agent, "1", [id]), /still needs a report of its own$/);
  project.write("judge.mjs", LOOSE_JUDGE);
  await lab.report("judge.mjs");
  await assert.rejects(close(agent, "1", [id]), /still needs a run of its own$/);
  await lab.evaluate();
  assert.equal((await close(agent, "1")).stages[0].met_by.length, 2);
});

testNeeding(["node"], "the proof of a stage's task meets its needs", async () => {
  using lab = await openLab();
  const { task_id } = await lab.agent("task add", { text: "Measure" });
  await lab.agent("plan add", { title: "Baseline", tasks: [task_id], needs: ["run", "claim"] });
  const claim = await lab.claim();
  await lab.agent("task done", { task_id });
  await assert.rejects(close(lab.agent, "1"), /a run of its own, a claim of its own/);
  await lab.agent("task done", { task_id, evidence: [claim] });
  assert.equal((await close(agentIn(lab.project, "bob"), "1")).stages[0].proof, "valid");
  lab.project.write("judge.mjs", LOOSE_JUDGE);
  assert.equal((await lab.agent("plan show")).stages[0].proof, "stale", "a closed stage follows its evidence");
});

Deno.test("a stage that needs approval closes only with it, and planning again cannot drop that", async () => {
  using lab = await openLab();
  const { agent, person } = lab;
  const asked = async () => (await person("decisions")).decisions.map(({ id }) => id);
  await agent("plan", { stages: [{ title: "Publish", human: true }, { title: "Celebrate", human: true }] });
  await assert.rejects(agent("plan", { stages: [{ title: "Publish" }] }), /Only a person can drop the approval/);
  await assert.rejects(agent("plan", { stages: [] }), /Only a person can drop the approval/);
  for (const option of [1, 0]) {
    await assert.rejects(close(agent, "1"), /needs a person's approval/);
    await assert.rejects(close(agent, "1"), /needs a person's approval/);
    const [id, ...others] = await asked();
    assert.deepEqual(others, []);
    await person("answer", { id, option });
  }
  assert.equal((await close(agent, "1")).stages[0].approved_by, "reviewer");
  await agent("stage", { id: "1", status: "active" });
  await assert.rejects(close(agent, "1"), /needs a person's approval/);
  await close(person, "1");
  assert.deepEqual(await asked(), []);
  await person("plan", { stages: [] });
});

Deno.test("a plan with a repeated id, title or task is refused", async () => {
  using lab = await openLab();
  const { task_id } = await lab.agent("task add", { text: "A" });
  for (const twice of [{ id: "P1" }, { title: "Same" }, { tasks: [task_id] }]) {
    const stages = [{ title: "One", ...twice }, { title: "Two", ...twice }];
    await assert.rejects(lab.agent("plan", { stages }), /Two stages have the/);
  }
  assert.deepEqual((await lab.agent("plan show")).stages, []);
});
