import assert from "node:assert/strict";
import { CLOCK_SKEW_MS, LEASE_IDLE_MINUTES } from "../../lib/base/limits.ts";
import { callerIn } from "../support/in_process.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { connectMcp, eventually } from "../support/servers.ts";
import { Host, sharedProject, sshServer } from "./host.ts";

const IDLE_MS = LEASE_IDLE_MINUTES * 60_000;

/** The suite races few; set COCKPIT_TEST_RACE to "20,100" for that many clones and tasks. */
const [CLONES, TASKS] = (Deno.env.get("COCKPIT_TEST_RACE") ?? "5,15").split(",").map(Number);

for (const protocol of ["http", "ssh"] as const) {
  testNeeding(
    protocol === "ssh" ? [sshServer] : [],
    `clones race for tasks over ${protocol}, and none is shared`,
    async () => {
      await using host = await Host.start(protocol);
      const { tasks, join } = await sharedProject(host, Array.from({ length: TASKS }, (_, index) => `task ${index}`));
      const clones: Project[] = [];
      for (let count = 0; count < CLONES; count++) clones.push(await join());
      host.latencyMs = 20;
      const taken: string[] = [];
      await Promise.all(clones.map(async (clone, index) => {
        for (;;) {
          const { task_id, exclusive, error } = JSON.parse(
            (await clone.cli(["task", "take", "--json", "--as", `a${index}`])).stdout,
          );
          if (task_id === null) return;
          if (error) assert.match(error.message, /kept getting in first/);
          else if (exclusive === "everywhere") taken.push(task_id);
          else {
            // A host too busy to answer in time counts as away. Another clone may then have published its lease first.
            const { code, stderr } = await clone.cli(["task", "release", task_id, "--as", `a${index}`]);
            if (code !== 0) assert.match(stderr, /is held by a\d+/);
          }
        }
      }));
      assert.deepEqual(taken.sort(), tasks);
    },
  );
}

Deno.test("an uncontended take is one fetch and one push, and the loser of a task hears who has it", async () => {
  await using host = await Host.start("http");
  const { first, tasks: [task_id], join } = await sharedProject(host);
  const other = await join();
  host.requests.length = 0;
  assert.equal((await first.json(["task", "take", "--as", "laptop"])).exclusive, "everywhere");
  assert.deepEqual(host.requests.slice(0, 2), ["git-upload-pack", "git-receive-pack"]);
  assert.match((await other.cli(["task", "take", task_id])).stderr, /is held by laptop on main/);
  await other.json(["task", "release", task_id, "--force"]);
  assert.equal((await other.json(["task", "take", task_id, "--as", "cloud"])).exclusive, "everywhere");
  assert.match((await first.cli(["task", "take", task_id, "--as", "laptop"])).stderr, /is held by cloud/);
});

Deno.test("a copy of a clone is another holder", async () => {
  await using host = await Host.start("file");
  const { first, tasks } = await sharedProject(host);
  await host.folder.exec("cp", ["-a", first.root, "copy"]);
  const taken = [];
  for (const clone of [first, new Project(host.folder.path("copy"))]) {
    taken.push((await clone.json(["task", "take"])).task_id);
  }
  assert.deepEqual(taken, tasks);
});

Deno.test("a dead machine's lease expires, and a living one's is renewed", async () => {
  await using host = await Host.start("file");
  const { first, tasks: [task_id], join } = await sharedProject(host, ["only"]);
  const other = await join();
  const [holder, rival] = [first, other].map((clone) => callerIn(clone, clone.root.slice(-7), { via: "http" }));
  const skip = (ms: number) => [first, other].forEach((clone) => clone.skipTime(ms));
  // The holder's clock is behind by nearly all that is allowed.
  other.skipTime(0.9 * CLOCK_SKEW_MS);
  await holder("task take");
  for (let round = 0; round < 3; round++) {
    assert.equal((await rival("task take")).task_id, null);
    skip(0.6 * IDLE_MS);
    await holder("sync");
  }
  assert.equal((await rival("task take")).task_id, null);
  skip(1.1 * IDLE_MS);
  assert.equal((await rival("task take")).task_id, task_id);
  await holder("sync");
  await assert.rejects(holder("task take", { task_id }), /is held by/);
});

Deno.test("the lease of an MCP process ends everywhere when it exits", async () => {
  await using host = await Host.start("file");
  const { first, tasks: [task_id], join } = await sharedProject(host, ["only"]);
  const other = await join();
  const take = async () => (await other.json(["task", "take"])).task_id;
  {
    await using server = await connectMcp(first);
    await server.text("cockpit_take_task", {});
    await eventually(async () => (await first.json(["sync", "--status"])).pending === 0);
    assert.equal(await take(), null);
  }
  assert.equal(await eventually(take), task_id);
});
