import assert from "node:assert/strict";
import { entryToAdr } from "../../lib/promote/entry_to_adr.ts";
import { perform } from "../../lib/core/gate.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";

Deno.test("a Decision entry becomes an ADR that names its source, once", async () => {
  using project = Project.create();
  const call = callerIn(project, "Claude (dev)");
  const promote = (entry) => perform(entryToAdr, { entry }, call.session().caller);
  const { task_id } = await call("task add", { text: "Cache lookups" });
  const decision = { topic: "cache", title: "Use an LRU", body: "Bounded.\n\n## Not a heading", links: [task_id] };
  const note = await call("say", decision);
  await assert.rejects(promote(note.entry_id), { code: "refused" });

  const { entry_id } = await call("say", { ...decision, entry_type: "decision" });
  const { adr_id } = await promote(entry_id);
  const [{ title, proposer, context, decision: text }] = (await call("adr list")).adrs;
  assert.deepEqual([title, proposer, text], [decision.title, "Claude (dev)", decision.body]);
  assert.equal(context, `Decided in ${entry_id}, in the thread cache. See ${task_id}.`);
  project.write(".context/decisions.md", project.read(".context/decisions.md").replace(context, "Reworded by hand"));
  await assert.rejects(promote(entry_id), { code: "conflict", message: new RegExp(adr_id) });
});

Deno.test("two promotions at once make one ADR, which is listed with its entry until it is removed", async () => {
  using project = Project.create();
  const call = callerIn(project);
  const decide = (title) => call("say", { topic: "cache", title, body: title, entry_type: "Decision" });
  const { entry_id } = await decide("Use an LRU");
  await decide("Use files");
  const before = project.read(".context/decisions.md");
  const results = await Promise.allSettled([1, 2].map(() => call("adr promote", { entry: entry_id })));
  const made = results.filter(({ status }) => status === "fulfilled").map(({ value }) => value);
  assert.equal(made.length, 1);
  const promoted = async () => (await call("adr promoted", { topic: "cache" })).adrs;
  assert.deepEqual(await promoted(), [{ entry_id, id: made[0].id, label: "ADR-001" }]);
  project.write(".context/decisions.md", before);
  assert.deepEqual(await promoted(), []);
});
