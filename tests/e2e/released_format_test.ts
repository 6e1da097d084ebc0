// tests/fixtures/format-1 is a project as version 0.1.0 wrote it. Every later version must open it whole, so never
// change the fixture: add another for a new format.

import assert from "node:assert/strict";
import { join } from "pathe";
import { contentsOf } from "../support/installed.ts";
import { Project } from "../support/project.ts";

function released(): Project {
  const files = Object.entries(contentsOf(new Project(join(import.meta.dirname!, "../fixtures/format-1"))));
  const project = Project.create(Object.fromEntries(files.filter(([path]) => !path.endsWith("/"))));
  project.commit();
  return project;
}

const statuses = async (project: Project) => (await project.json(["claims"])).claims.map(({ status }) => status).join();

Deno.test("a project in format 1 opens whole, with its verdicts", async () => {
  using project = released();
  const read = (...args: string[]) => project.json(args);
  assert.equal((await read("log", "--limit", "100")).events.length, 56);
  assert.equal((await read("runs")).runs.length, 10);
  assert.equal(await statuses(project), "valid,valid,valid,valid,valid,valid");
  const { tasks, blockers } = await read("task", "list");
  assert.deepEqual(
    tasks.map(({ state, proof }) => proof ?? state),
    [..."1234"].map(() => "valid").concat("ready", "blocked", "ready", "blocked", "ready"),
  );
  assert.deepEqual(blockers, ["Waiting for a list of real typos"]);
  const { text, notes, priority } = (await read("show", "task-pbr90rm2")).record;
  assert.deepEqual([text, notes, priority], ["标点与数字", "Keep <!-- this --> as text", 2]);
  assert.deepEqual((await read("adr", "list")).adrs.map(({ title }) => title), [
    "Grade by exact match",
    "Weigh candidates by the keyboard",
  ]);
  assert.match((await read("handover")).body, /^The three methods are compared/);
  assert.deepEqual((await read("read", "发布")).entries.map(({ body }) => body), ["---\nEntry: not one"]);
  assert.equal((await read("show", "decision-en3s368h")).record.question, "Where should real typos come from?");
  assert.deepEqual((await read("hypothesis", "list")).hypotheses.map(({ status }) => status), ["verified", "open"]);
  assert.equal((await read("premise", "list")).premises.length, 1);
  assert.equal((await read("check", "--strict")).ok, true);
});

Deno.test("in a project in format 1, a comment breaks nothing, an edit breaks its claims, and writing goes on", async () => {
  using project = released();
  const grader = project.read("spell/grader.py");
  project.write("spell/grader.py", `# A comment\n${grader}`);
  assert.equal(await statuses(project), "valid,valid,valid,valid,valid,valid");
  project.write("spell/grader.py", grader.replace("guess == word", "guess != word"));
  assert.equal(await statuses(project), "valid,valid,stale,stale,stale,stale");
  assert.equal((await project.json(["task", "take"])).task_id, "task-pbr90rm2");
});
