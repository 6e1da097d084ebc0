// By default, only a change that breaks a claim on a value needs a report.

import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { agentIn, JUDGE, LOOSE_JUDGE, openLab, openStrictLab } from "./lab.ts";

const RENAMED_UNUSED = JUDGE.replace("never", "not");
const questions = async (lab) => (await lab.agent("decisions")).decisions;

testNeeding(["node"], "a harmless change shows until it is committed, and stops nobody", async () => {
  using lab = await openLab();
  const { project, agent } = lab;
  await lab.claim();
  project.write("judge.mjs", RENAMED_UNUSED);
  const { brief, unreported } = await agent("status");
  assert.deepEqual(unreported.map(({ path }) => path), ["judge.mjs"]);
  assert.match(brief, /1 uncommitted change, needing no report:\n {2}judge.mjs edited: unused/);
  assert.doesNotMatch(brief, /Next: cockpit_report/);
  assert.equal((await agent("check", { strict: true })).ok, true);
  project.commit();
  assert.deepEqual([await lab.unreported(), await questions(lab)], [[], []]);
  assert.deepEqual((await lab.report("judge.mjs")).files, ["judge.mjs"], "it may still be reported");
  await assert.rejects(lab.report("judge.mjs"), /did not change/);
});

testNeeding(["node"], "no commit accounts for a change that breaks a claim on a value", async () => {
  using lab = await openLab();
  const { project, agent } = lab;
  await lab.claim();
  project.write("judge.mjs", LOOSE_JUDGE);
  project.write("notes.md", "harmless\n");
  project.commit();
  await lab.evaluate("--out", "other.json");
  assert.deepEqual(await lab.unreported(), ["edited judge.mjs"]);
  assert.match((await agent("status")).brief, /1 unreported change:\n {2}judge.mjs edited: score; broke 1 claim/);
  assert.equal((await questions(lab)).length, 1);

  project.write("judge.mjs", RENAMED_UNUSED);
  assert.deepEqual(await questions(lab), []);
  project.git("checkout", "judge.mjs");
  assert.deepEqual(await lab.unreported(), ["edited judge.mjs"], "hiding it on the disk did not get it accepted");

  await lab.project.json(["rerun", "--yes"]);
  assert.deepEqual([await lab.unreported(), await questions(lab)], [[], []]);
});

testNeeding(["node"], "a harmless commit is not blamed for a claim that is made afterwards", async () => {
  using lab = await openLab();
  const { project } = lab;
  using sibling = project.worktree("theirs");
  sibling.write("judge.mjs", LOOSE_JUDGE);
  sibling.commit();
  project.write("judge.mjs", `${JUDGE}\nexport const LIMIT = 1;\n`);
  project.commit();
  await lab.claim();
  project.commit();
  project.git("merge", "-q", "-m", "Merge", "theirs");
  assert.equal((await lab.agent("status")).stale.length, 1);
  assert.deepEqual([await lab.unreported(), await questions(lab)], [[], []]);
});

testNeeding(
  ["node"],
  "going back from a harmless commit to content that was reported before it is a change",
  async () => {
    using lab = await openLab();
    const { project } = lab;
    project.write("judge.mjs", LOOSE_JUDGE);
    await lab.report("judge.mjs");
    project.commit();
    project.write("judge.mjs", RENAMED_UNUSED);
    project.commit();
    const claim = await lab.claim();
    project.commit();
    project.write("judge.mjs", LOOSE_JUDGE);
    assert.deepEqual((await lab.agent("unreported")).unreported.map(({ broke }) => broke), [[claim]]);
  },
);

testNeeding(
  ["node"],
  "check --base passes a branch of harmless commits, and names one that broke a claim",
  async () => {
    using lab = await openLab();
    const { project } = lab;
    await lab.claim();
    project.commit();
    const inCi = async () => {
      using clone = Project.create({}, { git: false });
      clone.git("clone", "-q", project.root, ".");
      const { ok, unreported } = await agentIn(clone)("check", { base: "origin/main" });
      return [ok, unreported.map(({ path }) => path)];
    };
    project.git("checkout", "-q", "-b", "work");
    project.write("notes.md", "harmless\n");
    project.commit();
    assert.deepEqual(await inCi(), [true, []]);
    project.write("judge.mjs", LOOSE_JUDGE);
    project.commit();
    assert.deepEqual(await inCi(), [false, ["judge.mjs"]]);
  },
);

Deno.test('under "reports": "all", a harmless change fails check, even once its task is finished and committed', async () => {
  using lab = await openStrictLab();
  lab.project.write("notes.md", "harmless\n");
  assert.equal((await lab.agent("check")).ok, false);
  await lab.agent("task done", { task_id: (await lab.agent("task add", { text: "Note" })).task_id });
  lab.project.commit();
  assert.equal((await lab.agent("check")).ok, false);
  assert.match((await lab.agent("status")).brief, /Next: cockpit_report/);
});

Deno.test("a mistyped setting fails check, and the overview names it", async () => {
  using lab = await openLab({ ".context/config.json": '{ "reports": "every" }' });
  await assert.rejects(lab.agent("check"), /config.json.*reports/);
  assert.match((await lab.agent("status")).brief, /config.json.*reports/);
});

Deno.test("the next commit accounts for deleting a file that git never had", async () => {
  using project = Project.create({ "a.txt": "a\n" });
  project.commit();
  project.write("scratch.txt", "scratch\n");
  const agent = agentIn(project);
  await agent("task add", { text: "Begin" });
  Deno.removeSync(project.path("scratch.txt"));
  assert.equal((await agent("unreported")).unreported.length, 1);
  project.commit();
  assert.deepEqual((await agent("unreported")).unreported, []);
});

Deno.test("a refused call is logged, leaves git nothing to show, and joins the next write", async () => {
  using lab = await openLab();
  const { agent, project } = lab;
  await assert.rejects(agent("task done", { task_id: "task-none" }));
  assert.equal((await agent("log")).events[0].type, "refused");
  assert.equal(project.git("status", "--porcelain"), "");
  await agent("task add", { text: "Next" });
  project.commit();
  assert.notEqual(project.git("grep", "-l", '"type":"refused"', "HEAD"), "");
});

testNeeding(["node"], "finishing a task accounts for its harmless changes, and for no other", async () => {
  using lab = await openLab();
  const { project, agent } = lab;
  await lab.claim();
  project.write("notes.md", "harmless\n");
  project.write("judge.mjs", LOOSE_JUDGE);
  await agent("task done", { task_id: (await agent("task add", { text: "Loosen" })).task_id });
  assert.deepEqual(await lab.unreported(), ["edited judge.mjs"]);
  project.write("notes.md", "the next task's\n");
  assert.match((await agent("diff", { path: "notes.md" })).diffs[0].diff, /-harmless\n\+the next/);
});
