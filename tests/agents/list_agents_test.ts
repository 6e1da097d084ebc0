import assert from "node:assert/strict";
import { agentIn, openStrictLab } from "../oversight/lab.ts";
import { testNeeding } from "../support/needs.ts";

testNeeding(["node"], "each agent has its holdings, branch, counts and report rate, now and in the past", async () => {
  using lab = await openStrictLab();
  const { agent, person, project } = lab;
  const about = async (name, at) => (await person("agents", { name, at })).agents[0];
  const at = (await agent("log", { limit: 1 })).events[0].id;
  using sibling = project.worktree("work");
  const other = agentIn(sibling, "constructor");
  const { task_id } = await other("task add", { text: "Elsewhere" });
  await other("task take");
  await lab.claim();
  await assert.rejects(lab.report("notes.md"));
  project.write("notes.md", "A\n");
  project.write("b.txt", "B\n");
  await lab.report("notes.md");

  const { branch, runs, claims, refusals, report_rate, left_unreported, last_action } = await about("ada");
  assert.deepEqual([branch, runs, claims, refusals, report_rate, left_unreported], ["main", 1, 1, 1, 0.5, ["b.txt"]]);
  assert.equal(last_action.type, "report.filed");
  const unmerged = await about("constructor");
  assert.deepEqual([unmerged.branch, unmerged.holds[0].id, unmerged.last_action.type], ["work", task_id, "task.taken"]);
  await lab.report("b.txt");
  assert.equal((await about("ada")).report_rate, 1);
  assert.deepEqual([(await about("ada", at)).runs, await about("constructor", at)], [0, undefined]);
});
