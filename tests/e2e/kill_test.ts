import assert from "node:assert/strict";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";

/** Set KILLS=500 for the full run. */
const KILLS = Number(Deno.env.get("KILLS") ?? 32);

Deno.test({
  name: `${KILLS} kill -9s among 8 writers lose no acknowledged write and leave nothing to repair`,
  ignore: Deno.build.os === "windows",
  async fn() {
    using project = Project.create();
    const acknowledged = { tasks: [], entries: [] };
    let [kills, serial] = [0, 0];
    await Promise.all(Array.from({ length: 8 }, async () => {
      while (kills++ < KILLS) {
        await using mcp = await connectMcp(project);
        let rounds = 0;
        try {
          for (;;) {
            const [text, body] = [`task ${serial++}`, `entry ${serial++}`];
            const start = performance.now();
            assert.equal((await mcp.call("cockpit_add_task", { task_text: text })).isError, false);
            acknowledged.tasks.push(text);
            // Once warm, and at any point of the next two writes, however busy the machine is.
            if (++rounds === 2) {
              setTimeout(() => Deno.kill(mcp.pid, "SIGKILL"), Math.random() * 2 * (performance.now() - start));
            }
            assert.equal((await mcp.call("cockpit_say", { topic: `t${serial % 7}`, title: "t", body })).isError, false);
            acknowledged.entries.push(body);
          }
        } catch (error) {
          if (error instanceof assert.AssertionError) throw error;
        }
      }
    }));
    await project.json(["task", "add", "after"]);
    const tasks = (await project.json(["task", "list"])).tasks.map(({ text }) => text);
    const entries = [];
    for (const { topic } of (await project.json(["threads"])).threads) {
      entries.push(...(await project.json(["read", topic, "--limit", "100000"])).entries.map(({ body }) => body));
    }
    for (const [found, wanted] of [[tasks, acknowledged.tasks], [entries, acknowledged.entries]]) {
      assert.equal(new Set(found).size, found.length);
      assert.deepEqual(wanted.filter((text) => !found.includes(text)), []);
    }
    const logged = (await project.json(["log", "--kind", "task.added", "--limit", "100000"])).events.map((
      { summary },
    ) => summary.replace(/^\S+ /, ""));
    assert.deepEqual(acknowledged.tasks.filter((text) => !logged.includes(text)), []);
    assert.equal((await project.cli(["doctor"])).code, 0);
    assert(!project.git("status", "--porcelain", "-uall").includes(".tmp"));
    console.log(`${acknowledged.tasks.length + acknowledged.entries.length} acknowledged writes`);
  },
});
