import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";

Deno.test("a refusal is shown whole in its own clone, and what it quotes reaches no commit", async () => {
  using project = Project.create();
  await project.json(["task", "add", "First"]);
  assert.notEqual((await project.cli(["task", "done", "task-hunter2"])).code, 0);
  await project.json(["task", "add", "Second"]);
  project.commit();

  const [refusal] = (await project.json(["log", "--kind", "refused"])).events;
  assert.match(refusal.summary, /task-hunter2/);
  const { data } = (await project.json(["show", refusal.id])).record;
  assert.match(data.message, /task-hunter2/);
  assert.match(data.hint, /cockpit/);
  const history = project.git("log", "-p", "--all");
  assert(history.includes(refusal.id) && !history.includes("hunter2"));

  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", project.root, ".");
  assert.match((await callerIn(clone)("log", { kind: "refused" })).events[0].summary, /with ID: …$/);
});

Deno.test("the texts of refusals take bounded space, and survive a torn line", async () => {
  using project = Project.create();
  const call = callerIn(project);
  const path = `${call.workspace.shared}/refusals.jsonl`;
  await assert.rejects(call("task done", { task_id: "task-first" }));
  Deno.writeTextFileSync(path, `\n{"id":"${"x".repeat(300_000)}`, { append: true });
  await assert.rejects(call("task done", { task_id: "task-second" }));
  assert(Deno.statSync(path).size < 1_000);
  const { events } = await call("log", { kind: "refused" });
  assert.deepEqual(events.map(({ summary }) => /task-\w+$/.exec(summary)[0]), ["task-second", "task-first"]);
});
