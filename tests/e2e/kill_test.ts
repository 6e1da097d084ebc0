import assert from "node:assert/strict";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";

/** Set KILLS=500 for the full run. */
const KILLS = Number(Deno.env.get("KILLS") ?? 32);

/** Writes through one server until it is killed, at `moment` (0 to 1) of two writes. Any other failure is thrown. */
async function writeUntilKilled(project, name, moment, acknowledged) {
  await using mcp = await connectMcp(project);
  let isKilled = false;
  let timer;
  function kill() {
    Deno.kill(mcp.pid, "SIGKILL");
    isKilled = true;
  }
  try {
    for (let round = 0;; round++) {
      const [text, body] = [`task ${name}.${round}`, `entry ${name}.${round}`];
      const start = performance.now();
      await mcp.text("cockpit_add_task", { task_text: text });
      acknowledged.tasks.push(text);
      // Measured once the server is warm, so that the kill lands in a write however busy the machine is.
      if (round === 1) timer = setTimeout(kill, moment * 2 * (performance.now() - start));
      await mcp.text("cockpit_say", { topic: `t${(name + round) % 7}`, title: "t", body });
      acknowledged.entries.push(body);
    }
  } catch (error) {
    if (!isKilled || error.code !== ErrorCode.ConnectionClosed) throw error;
  } finally {
    clearTimeout(timer);
  }
}

Deno.test(`${KILLS} kill -9s among 8 writers lose no acknowledged write and leave nothing to repair`, async () => {
  using project = Project.create();
  const acknowledged = { tasks: [], entries: [] };
  let started = 0;
  await Promise.all(Array.from({ length: 8 }, async () => {
    while (started < KILLS) {
      const index = started++;
      await writeUntilKilled(project, index, index / KILLS, acknowledged);
    }
  }));
  // Each server is killed only after two tasks and an entry.
  assert(acknowledged.tasks.length >= 2 * KILLS, `only ${acknowledged.tasks.length} tasks`);
  assert(acknowledged.entries.length >= KILLS, `only ${acknowledged.entries.length} entries`);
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
});
