import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { JUDGE, LOOSE_JUDGE, openLab } from "./lab.ts";

for (const status of ["verified", "refuted", "optimized"]) {
  testNeeding(["node"], `a hypothesis is ${status} only while a valid claim bears it`, async () => {
    using lab = await openLab();
    const { agent, project } = lab;
    const current = async () => (await agent("hypothesis list")).hypotheses[0].status;
    await agent("hypothesis", { id: "H1", label: "Depth helps" });
    await lab.claim();
    await assert.rejects(agent("hypothesis", { id: "H1", status }), /no claim names it/);
    await lab.claim({ text: "Depth tested", hypothesis: "H1" });
    await agent("hypothesis", { id: "h1", status });
    assert.equal(await current(), status);
    const opposite = status === "refuted" ? "verified" : "refuted";
    await assert.rejects(agent("hypothesis", { id: "H1", status: opposite }), /showed the opposite/);
    project.write("judge.mjs", LOOSE_JUDGE);
    assert.equal(await current(), "pending");
    assert.match((await agent("status")).brief, new RegExp(`H1 pending: Depth helps \\(was ${status}`));
    await assert.rejects(agent("hypothesis", { id: "H1", status }), /is stale/);
    project.write("judge.mjs", JUDGE);
    assert.equal(await current(), status);
  });
}

Deno.test("a hypothesis cannot take the id of another kind of record", async () => {
  using lab = await openLab();
  const id = await lab.ask();
  await assert.rejects(lab.agent("hypothesis", { id, label: "A twin" }), /cannot be the id of a new hypothesis/);
  await lab.agent("hypothesis", { id: "constructor", label: "Any other word will do", value: "高" });
  assert.equal((await lab.agent("show", { id: "constructor" })).record.value, "high");
  assert.equal((await lab.agent("show", { id })).kind, "decision");
});

Deno.test("a premise is at high risk while one of its grounds has changed", async () => {
  using lab = await openLab();
  await assert.rejects(lab.agent("premise", { text: "It is so", grounds: ["none.md"] }), /not a file/);
  await assert.rejects(lab.agent("premise", { text: "It is so", risk: "grave" }), /not a level/);
  const { id } = await lab.agent("premise", { text: "The notes are complete", risk: "低", grounds: ["notes.md"] });
  assert(!(await lab.agent("status")).brief.includes(id));
  lab.project.write("notes.md", "changed\n");
  assert.match((await lab.agent("status")).brief, /open, high risk: The notes are complete \(notes.md changed since\)/);
});

testNeeding(
  ["node"],
  "rejecting a premise makes its claims stale, and only a person or a claim restores it",
  async () => {
    using lab = await openLab();
    const { agent, person } = lab;
    const { id } = await agent("premise", { text: "The labels are right", risk: "high" });
    const claim = await lab.claim({ premises: [id] });
    const stale = async () => (await agent("status")).stale.map(({ id }) => id);
    await assert.rejects(agent("premise", { id, verdict: "verified", claim }), /leans on/);
    await agent("premise", { id, verdict: "rejected" });
    assert.deepEqual(await stale(), [claim]);
    await assert.rejects(agent("premise", { id, verdict: "verified" }), /Only a person/);
    await person("premise", { id, verdict: "verified" });
    assert.deepEqual(await stale(), []);

    await agent("premise", { id, verdict: "verified", claim: await lab.claim({ text: "The labels were checked" }) });
    lab.project.write("judge.mjs", LOOSE_JUDGE);
    assert.equal((await agent("premise list")).premises[0].status, "open");
  },
);

Deno.test("premise refuses what does not suit the call, and does not drop it", async () => {
  using project = Project.create();
  const call = callerIn(project);
  const { id } = await call("premise", { text: "The data is sorted" });
  const unsuited = [
    { risk: "high" },
    { text: "Seeds do not matter", claim: "claim-abcd" },
    { id, verdict: "rejected", risk: "high" },
    { id, verdict: "rejected", used_by: "The report", grounds: ["a.txt"] },
  ];
  for (const input of unsuited) await assert.rejects(call("premise", input), { code: "usage" }, JSON.stringify(input));
});
