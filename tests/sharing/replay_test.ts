// The past is shown as it was, and looking leaves nothing that git can see.

import assert from "node:assert/strict";
import { LOOSE_JUDGE, openLab } from "../oversight/lab.ts";
import { callerIn } from "../support/in_process.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";

const lastEvent = async (call, kind?: string) => (await call("log", { kind, limit: 1 })).events[0].id;

Deno.test("status at a past event shows no later thread or entry", async () => {
  using project = Project.create();
  const [ada, bea] = [callerIn(project, "ada"), callerIn(project, "bea")];
  await ada("task add", { text: "a" });
  const beforeThread = await lastEvent(ada);
  await ada("say", { topic: "plan", title: "first", body: "b", target_agent: "bea" });
  const afterFirst = await lastEvent(ada);
  await bea("say", { topic: "plan", title: "second", body: "b", target_agent: "ada" });
  const turns = async (call, at?) => (await call("status", { at })).my_turn.map(({ last_entry }) => last_entry.title);
  assert.deepEqual([await turns(ada, beforeThread), await turns(bea, beforeThread)], [[], []]);
  assert.deepEqual([await turns(ada, afterFirst), await turns(bea, afterFirst)], [[], ["first"]]);
  assert.deepEqual([await turns(ada), await turns(bea)], [["second"], []]);
});

testNeeding(["node"], "a break that a read notices is kept from git until the next write, with its time", async () => {
  using lab = await openLab();
  const { project, agent } = lab;
  await lab.claim();
  project.commit();
  project.write("judge.mjs", LOOSE_JUDGE);
  for (const read of ["status", "check", "claims", "decisions", "unreported", "doctor"]) await agent(read);
  assert.equal(project.git("status", "--porcelain", "-uall"), "M judge.mjs");
  const noticed = async (call) => (await call("log", { actor: "cockpit" })).events;
  const events = await noticed(agent);
  assert.deepEqual(events.map(({ type }) => type).sort(), ["claim.seen", "decision.asked"]);

  await agent("task add", { text: "a" });
  project.commit();
  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", project.root, ".");
  assert.deepEqual([await noticed(agent), await noticed(callerIn(clone))], [events, events]);
});

testNeeding(["node"], "replay shows a break by ignored data, and its repair", async () => {
  using lab = await openLab({ ".gitignore": "config.json\n" });
  const { project, agent } = lab;
  await lab.claim();
  const moments = [await lastEvent(agent)];
  for (const text of ['{"depth": 2}', project.read("config.json")]) {
    project.write("config.json", text);
    await agent("status");
    await agent("task add", { text: "a" });
    moments.push(await lastEvent(agent));
  }
  const statuses = [];
  for (const at of moments) statuses.push((await agent("claims", { at })).claims[0].status);
  assert.deepEqual(statuses, ["valid", "stale", "valid"]);
});

testNeeding(["node"], "archiving a claim leaves its hypothesis verified", async () => {
  using lab = await openLab();
  await lab.agent("hypothesis", { id: "H1", label: "It scores" });
  const id = await lab.claim({ hypothesis: "H1" });
  await lab.agent("hypothesis", { id: "H1", status: "verified" });
  const status = async () => (await lab.agent("hypothesis list")).hypotheses[0].status;
  await lab.agent("archive", { id });
  lab.project.write("judge.mjs", LOOSE_JUDGE);
  assert.equal(await status(), "verified");
  await lab.agent("retract", { id });
  assert.equal(await status(), "pending");
});

testNeeding(["node"], "replay shows a claim as stale from the very event that withdrew what it rests on", async () => {
  using lab = await openLab();
  const { agent } = lab;
  const { id: premise } = await agent("premise", { text: "The judge is fair" });
  const base = await lab.claim();
  const ids = [
    await lab.claim({ text: "On a claim", rests_on: [base] }),
    await lab.claim({ text: "On a premise", premises: [premise] }),
  ];
  const moments = [await lastEvent(agent)];
  await agent("retract", { id: base });
  moments.push(await lastEvent(agent));
  await agent("premise", { id: premise, verdict: "rejected" });
  moments.push(await lastEvent(agent));
  await agent("status");
  await lab.person("premise", { id: premise, verdict: "verified" });
  moments.push(await lastEvent(agent));
  const statuses = [];
  for (const at of moments) {
    statuses.push(
      (await agent("claims", { at })).claims.filter(({ id }) => ids.includes(id)).map(({ status }) => status).join(),
    );
  }
  assert.deepEqual(statuses, ["valid,valid", "stale,valid", "stale,stale", "stale,valid"]);
});

Deno.test("the past has nothing that another branch wrote later, though it sorts earlier", async () => {
  using project = Project.create();
  const call = callerIn(project);
  await call("task add", { text: "first" });
  project.commit();
  project.git("checkout", "-qb", "side");
  for (const text of ["a", "b", "c", "d"]) await call("premise", { text });
  const at = await lastEvent(call);
  project.commit();
  using other = Project.create({}, { git: false });
  other.git("clone", "-qb", "main", project.root, ".");
  const later = callerIn(other, "bea");
  await later("task add", { text: "later" });
  await later("say", { topic: "plan", title: "later", body: "b", target_agent: "ada" });
  await later("plan", { stages: [{ title: "Later" }] });
  other.commit();
  project.git("pull", "-q", "--no-rebase", "--no-edit", other.root, "main");
  const seen = async (at?) => [
    (await call("task list", { at })).total,
    (await callerIn(project, "ada")("status", { at })).my_turn.length,
    (await call("plan show", { at })).stages.length,
  ];
  assert.deepEqual([await seen(at), await seen()], [[1, 0, 0], [2, 1, 1]]);
});

Deno.test("the past keeps what led to an event, even if a clock that ran ahead wrote it", async () => {
  using project = Project.create();
  const call = callerIn(project);
  await call.session().write((transaction) =>
    transaction.record("blocker.added", { text: "early" }, { time: "2999-01-01T00:00:00.000Z" })
  );
  await call("task add", { text: "a" });
  assert.deepEqual((await call("task list", { at: await lastEvent(call) })).blockers, ["early"]);
});

Deno.test("the past shows a record until it was discarded, and not after", async () => {
  using project = Project.create();
  const call = callerIn(project);
  await call("task add", { text: "kept" });
  project.commit();
  await call("task add", { text: "dropped" });
  const before = await lastEvent(call);
  project.git("reset", "-q", "--hard");
  await call("recover", { discard: true });
  await call("task add", { text: "later" });
  const texts = async (at) => (await call("task list", { at })).tasks.map(({ text }) => text);
  assert.deepEqual([await texts(before), await texts(await lastEvent(call))], [["kept", "dropped"], ["kept", "later"]]);
});
