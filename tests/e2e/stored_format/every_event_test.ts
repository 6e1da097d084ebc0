// tests/fixtures/format-1-extended is a project with every type of event that was added to format 1 after version 0.1.0,
// and all the earlier ones. make_fixture.ts made it. Every later version must open it whole.

import assert from "node:assert/strict";
import { join } from "pathe";
import { callerIn } from "../../support/in_process.ts";
import { contentsOf } from "../../support/installed.ts";
import { Project } from "../../support/project.ts";
import { storedEvents } from "./stored_events.ts";

function stored(): Project {
  const fixture = new Project(join(import.meta.dirname!, "../../fixtures/format-1-extended"));
  const project = Project.create(
    Object.fromEntries(Object.entries(contentsOf(fixture)).filter(([path]) => !path.endsWith("/"))),
  );
  project.commit();
  return project;
}

const statuses = async (project: Project) => (await project.json(["claims"])).claims.map(({ status }) => status);

Deno.test("each stored event is listed, and opens with all its data", async () => {
  using project = stored();
  const call = callerIn(project);
  const events = storedEvents(project);
  const listed = (await call("log", { limit: 1000 })).events;
  assert.deepEqual(listed.map(({ id }) => id).sort(), events.map(({ id }) => id).sort());
  assert.deepEqual(listed.filter(({ summary }) => /undefined|\[object /.test(summary)), []);
  for (const { id, data } of events) assert.deepEqual((await call("show", { id })).record.data, data);
});

Deno.test("the records that those events make are whole, with their verdicts", async () => {
  using project = stored();
  const read = (...args: string[]) => project.json(args);
  const { tasks, blockers } = await read("task", "list", "--file-order");
  assert.deepEqual(tasks.map(({ text, state, proof }) => `${text}: ${proof ?? state}`), [
    "Write the paper: ready",
    "Check the rows: ready",
    "Measure the mean: valid",
    "Plot the rows: ready",
    "Share the board: valid",
  ]);
  assert.deepEqual(blockers, ["No second data set"]);
  const { notes, labels, criteria, added_notes } = (await read("show", tasks[0].id)).record;
  assert.deepEqual([notes, labels], ["Keep <!-- this --> as text", ["写作"]]);
  assert.deepEqual(criteria, [{ text: "It has a table", done: true }, { text: "It is short", done: false }]);
  assert.deepEqual(added_notes.map(({ body }) => body), ["The table comes first"]);
  assert.deepEqual((await read("task", "list", "--archived")).tasks.map(({ dropped }) => dropped), [
    "Still too few rows",
  ]);
  assert.deepEqual((await read("decisions", "--all")).decisions.map(({ status }) => status), ["answered", "cleared"]);
  assert.equal((await read("adr", "list")).adrs.length, 2);
  assert.equal((await read("read", "scale")).entries[0].body, "Two or three");
  assert.deepEqual((await read("premise", "list")).premises.map(({ status }) => status), ["verified"]);
  assert.deepEqual((await read("plan", "show")).stages.map(({ status }) => status), ["done"]);
  assert.deepEqual((await read("quotes")).quotes.map(({ status }) => status), ["valid"]);
  assert.deepEqual(await statuses(project), ["valid", "valid", "retracted"]);
  assert.equal((await read("check", "--strict")).ok, true);
});

Deno.test("its runs keep their rules: a comment or a layout breaks nothing, and an edit breaks their claims", async () => {
  using project = stored();
  project.write("stats.py", `# A comment\n${project.read("stats.py")}`);
  project.write("params.json", JSON.stringify(JSON.parse(project.read("params.json")), null, 2));
  assert.deepEqual(await statuses(project), ["valid", "valid", "retracted"]);
  project.write("params.json", project.read("params.json").replace("Means", "Averages"));
  assert.deepEqual(await statuses(project), ["stale", "stale", "retracted"]);
  // This one declared that it uses only another key of the file.
  const { runs } = await project.json(["runs", "--verdicts"]);
  assert.equal(runs.find(({ command }) => /offset.1/.test(command)).verdict, "valid");
});
