import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { agentIn, LOOSE_JUDGE, openLab } from "./lab.ts";

const statusOf = async (caller, id) => (await caller("why", { id })).status;

testNeeding(["node"], "a premise is reopened, and only by a person once it was rejected", async () => {
  using lab = await openLab();
  const { agent, person } = lab;
  const { id } = await agent("premise", { text: "The judge is fair" });
  const claim = await lab.claim({ premises: [id] });
  await person("premise", { id, verdict: "verified" });
  assert.equal((await agent("premise", { id, verdict: "open" })).premises[0].status, "open");
  await person("premise", { id, verdict: "rejected" });
  await assert.rejects(agent("premise", { id, verdict: "open" }), /Only a person can reopen a rejected premise/);
  assert.equal(await statusOf(agent, claim), "stale");
  assert.equal((await person("premise", { id, verdict: "open" })).premises[0].status, "open");
  assert.equal(await statusOf(agent, claim), "valid");
});

testNeeding(["node"], "a claim leaves the archive to be checked, and a vouch must name what was read", async () => {
  using lab = await openLab();
  const { person, project } = lab;
  const id = await lab.claim();
  await person("archive", { id });
  project.write("judge.mjs", LOOSE_JUDGE);
  assert.equal(await statusOf(person, id), "archived");
  await person("archive", { id, undo: true });
  assert.equal(await statusOf(person, id), "stale");
  await assert.rejects(person("vouch", { id, reason: "Unread" }), /needs the name of the diff that was read/);
  assert.equal(await statusOf(person, id), "stale");
});

testNeeding(["node"], "a person closes a stage on an agent's claim, which another agent cannot", async () => {
  using lab = await openLab();
  const { agent, person, project } = lab;
  await agent("plan add", { title: "Measure", needs: ["claim"] });
  const [shown] = [await lab.claim(), await lab.claim({ text: "It scores again" })];
  await assert.rejects(agentIn(project, "bob")("stage", { id: "1", status: "done" }), /a claim of its own/);
  assert.deepEqual((await person("plan show")).stages[0].missing, []);
  const { stages } = await person("stage", { id: "1", status: "done", evidence: [shown] });
  assert.deepEqual(stages[0].met_by, [shown]);
});

testNeeding(["node"], "a stage is approved on the claim that the agent asked with", async () => {
  using lab = await openLab();
  const { agent, person } = lab;
  const { task_id } = await agent("task add", { text: "Measure" });
  await agent("plan add", { title: "Baseline", tasks: [task_id], needs: ["claim"], human: true });
  const claim = await lab.claim();
  await agent("task done", { task_id });
  const [offer] = (await person("plan show")).stages[0].fulfilments;
  assert.deepEqual(offer, { need: "claim", record: { id: claim, text: "It scores" }, met: false });
  await assert.rejects(agent("stage", { id: "1", status: "done", evidence: [claim] }), /needs a person's approval/);
  await lab.claim({ text: "Something else" });
  assert.deepEqual((await person("stage", { id: "1", status: "done" })).stages[0].met_by, [claim]);
});
