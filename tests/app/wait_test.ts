import assert from "node:assert/strict";
import { agentIn, openLab } from "../oversight/lab.ts";
import { testNeeding } from "../support/needs.ts";
import { connectMcp } from "../support/servers.ts";

/** Starts to wait, sees that it is asleep, brings the news about, and gives what it woke to. */
async function wokenBy(caller, id, cause) {
  const waiting = caller("wait", { id, timeout: 60 });
  const pause = new Promise((resolve) => setTimeout(resolve, 200, "asleep"));
  assert.equal(await Promise.race([waiting, pause]), "asleep");
  await cause();
  return await waiting;
}

Deno.test("wait times out, and refuses an id that names nothing", async () => {
  using lab = await openLab();
  assert.equal((await lab.project.json(["wait", await lab.ask(), "--timeout", "0.05"])).timed_out, true);
  await assert.rejects(lab.agent("wait", { id: "decision-zzzz" }), /No decision, run, task or thread/);
});

for (const named of [true, false]) {
  const how = named ? "by name" : "with no target";

  Deno.test(`wait ${how} wakes on an answer`, async () => {
    using lab = await openLab();
    await lab.agent("task add", { text: "Ready all along, and no news to an agent with a question open" });
    const id = await lab.ask();
    const news = await wokenBy(lab.agent, named ? id : undefined, () => lab.person("answer", { id, option: 0 }));
    assert.deepEqual([news.event, news.answer.choice, news.notices], ["answered", "Old", undefined]);
  });

  Deno.test(`wait ${how} wakes when a task becomes ready`, async () => {
    using lab = await openLab();
    const bob = agentIn(lab.project, "bob");
    const first = await bob("task add", { text: "First" });
    const { task_id } = await bob("task add", { text: "Second", after: [first.task_id] });
    await bob("task take");
    const news = await wokenBy(
      lab.agent,
      named ? task_id : undefined,
      () => bob("task done", { task_id: first.task_id }),
    );
    assert.deepEqual([news.event, news.id], ["task_ready", task_id]);
  });

  Deno.test(`wait ${how} wakes when the ball arrives`, async () => {
    using lab = await openLab();
    const entry = { topic: "design", title: "Over to you", body: "Thoughts?", target_agent: "ada" };
    const news = await wokenBy(
      lab.agent,
      named ? "design" : undefined,
      () => agentIn(lab.project, "bob")("say", entry),
    );
    assert.deepEqual([news.event, news.topic], ["your_turn", "design"]);
  });

  testNeeding(["node"], `wait ${how} wakes when a run ends`, async () => {
    using lab = await openLab({
      "slow.mjs": "import fs from 'node:fs'; setInterval(() => fs.existsSync('go') && process.exit(3), 10)",
    });
    const { id } = await lab.project.json(["--as", "ada", "launch", "node slow.mjs", "--timeout", "60"]);
    const news = await wokenBy(lab.agent, named ? id : undefined, () => lab.project.write("go", ""));
    assert.deepEqual([news.event, news.id, news.exit], ["run_ended", id, 3]);
  });
}

Deno.test("wait wakes when a task's holder dies", async () => {
  using lab = await openLab();
  const { task_id } = await lab.agent("task add", { text: "Dropped" });
  await using holder = await connectMcp(lab.project);
  await holder.json("cockpit_take_task");
  assert.equal((await wokenBy(lab.agent, task_id, () => Deno.kill(holder.pid, "SIGKILL"))).event, "task_ready");
});

Deno.test("an answer given just before the call is not missed", async () => {
  using lab = await openLab();
  await lab.person("answer", { id: await lab.ask(), option: 1 });
  assert.equal((await lab.agent("wait", { timeout: 60 })).event, "answered");
});
