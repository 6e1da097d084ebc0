import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { COCKPIT, Project } from "../support/project.ts";
import { connectMcp, eventually } from "../support/servers.ts";

async function eightAgents(project: Project, work) {
  await using agents = new AsyncDisposableStack();
  const connected = await Promise.all(
    Array.from({ length: 8 }, async () => agents.use(await connectMcp(project, { name: "claude-code" }))),
  );
  return await Promise.all(connected.map(work));
}

Deno.test("8 MCP processes adding 50 tasks each at once keep 400 of 400", async () => {
  using project = Project.create();
  const ids = await eightAgents(
    project,
    (mcp, agent) =>
      Promise.all(
        Array.from({ length: 50 }, async (_, at) =>
          (await mcp.json("cockpit_add_task", { task_text: `${agent}-${at}` })).task_id),
      ),
  );
  const { tasks } = await project.json(["task", "list"]);
  assert.equal(new Set(tasks.map(({ text }) => text)).size, 400);
  assert.deepEqual(tasks.map(({ id }) => id).sort(), ids.flat().sort());
  const { events } = await project.json(["log", "--limit", "1000"]);
  assert.deepEqual(events.map(({ clock }) => clock), Array.from({ length: 400 }, (_, at) => 400 - at));
});

Deno.test("8 instances of one client racing for 20 tasks never share one", async () => {
  using project = Project.create({
    ".context/state.md": `## Tasks\n${Array.from({ length: 20 }, (_, at) => `- [ ] ${at}\n`).join("")}`,
  });
  const taken = await eightAgents(project, async (mcp) => {
    const mine = [];
    for (let id; (id = (await mcp.json("cockpit_take_task")).task_id) !== null;) mine.push(id);
    return mine;
  });
  assert.equal(taken.flat().length, 20);
  assert.equal(new Set(taken.flat()).size, 20);
});

Deno.test("a lease ends when its MCP process is killed", async () => {
  using project = Project.create({ ".context/state.md": "## Tasks\n- [ ] a\n" });
  await using mcp = await connectMcp(project, { name: "codex" });
  const { task_id } = await mcp.json("cockpit_take_task");
  assert.equal((await project.json(["task", "list"])).tasks[0].holder, "codex");
  assert.equal((await project.json(["task", "take"])).task_id, null);
  Deno.kill(mcp.pid, "SIGKILL");
  assert.equal(await eventually(async () => (await project.json(["task", "take"])).task_id), task_id);
});

const mounts = { name: "mount namespaces", present: Deno.build.os === "linux" && Deno.uid() === 0 };

testNeeding(
  ["unshare", mounts],
  "where .git cannot be written all else works, and taking a task says what does not",
  async () => {
    using project = Project.create({ ".context/state.md": "## Tasks\n- [ ] a\n- [ ] b\n" });
    const script = `mount --bind -o ro .git .git && "$0" task take --json && "$0" task add c --json`;
    const { stdout, stderr } = await project.exec("unshare", ["--mount", "sh", "-c", script, COCKPIT]);
    const [taken, added] = stdout.trim().split("\n").map((line) => JSON.parse(line));
    assert.match(taken.warning, /other worktrees will not see/, stderr);
    assert.equal(added.total_tasks, 3);
    assert.equal((await project.json(["task", "take", "--as", "other"])).text, "b");
  },
);
