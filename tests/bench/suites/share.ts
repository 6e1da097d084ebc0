import { Host, sharedProject } from "../../share/host.ts";
import { callerIn } from "../../support/in_process.ts";
import type { Project } from "../../support/project.ts";
import { connectMcp, eventually } from "../../support/servers.ts";
import { type Bench, median } from "../harness.ts";
import { boardOf } from "./board.ts";

/** A shared board, over HTTP on loopback: against the board in the branch, as its history grows, and under many writers. */
export default async function (bench: Bench) {
  await againstBranch(bench, bench.pick(100, 1_000));
  await unpushedTasks(bench, bench.pick(1_000, 10_000));
  await afterManySyncs(bench, bench.pick(100, 10_000));
  for (const count of bench.pick([2], [5, 10, 20])) await manyWriters(bench, count);
}

async function againstBranch(bench: Bench, count: number) {
  await using host = await Host.start("http");
  const [inBranch, shared] = [host.clone(), host.clone()];
  const board = boardOf(bench, count);
  for (const clone of [inBranch, shared]) {
    clone.write(".context/state.md", board);
    await clone.json(["handover", "A note"]);
    if (clone === shared) await clone.json(["share"]);
    clone.commit();
  }
  await bench.settle();
  const size = `${count.toLocaleString("en")} tasks`;
  await using plainServer = await connectMcp(inBranch);
  await using sharedServer = await connectMcp(shared);
  const calls = {
    "read, MCP": (_clone: Project, server) => server.text("cockpit_get_ready_tasks", {}),
    "write, MCP": (_clone: Project, server) => server.text("cockpit_add_task", { task_text: bench.words(6) }),
    "read, CLI": (clone: Project) => clone.json(["task", "list", "--ready"]),
    "write, CLI": (clone: Project) => clone.json(["task", "add", bench.words(6)]),
    "take, CLI": (clone: Project) => clone.json(["task", "take"]),
  };
  for (const [name, call] of Object.entries(calls)) {
    const times: number[][] = [[], []];
    // In turn, and each after the last push has ended, as an agent's calls are seconds apart.
    for (let round = 0; round < 15; round++) {
      for (const [side, [clone, server]] of [[inBranch, plainServer], [shared, sharedServer]].entries()) {
        const startMs = performance.now();
        await call(clone, server);
        times[side].push(performance.now() - startMs);
      }
      if (!name.startsWith("read")) await shared.json(["sync"]).then(() => shared.json(["sync"]));
    }
    bench.report(name, size, "in the branch", median(times[0]));
    bench.report(name, size, "shared", median(times[1]));
  }
}

/** The page marks each task that the remote lacks. */
async function unpushedTasks(bench: Bench, count: number) {
  await using host = await Host.start("http");
  const clone = host.clone();
  clone.write(".context/state.md", boardOf(bench, count));
  await clone.json(["share"]);
  host.refuseBoard(true);
  for (let at = 0; at < count / 100; at++) await callerIn(clone)("task add", { text: bench.words(6) });
  await bench.cases(clone, `${count.toLocaleString("en")} tasks, one in 100 not pushed`, [
    { name: "task window", http: () => ["task window", { lists: ["ready"], rows: 50 }] },
  ]);
}

async function afterManySyncs(bench: Bench, count: number) {
  await using host = await Host.start("http");
  const { first, join } = await sharedProject(host);
  await bench.events(first, count, 1, (at) => ["task.released", { id: `task-${at}x`, text: bench.words(6) }]);
  // One file for each write, as syncs leave them.
  const ledger = `${first.root}/.context/ledger`;
  await first.exec("sh", ["-c", `cp -r ${ledger}/. .git/cockpit/board/ledger && rm -r ${ledger}`]);
  await first.json(["sync"]);
  const commit = (at: number) =>
    `commit refs/heads/cockpit\ncommitter b <b@example.invalid> now\ndata 0\n${
      at === 0 ? "from refs/heads/cockpit^0\n" : ""
    }`;
  const stdin = Array.from({ length: count }, (_, at) => commit(at)).join("");
  await host.folder.exec("git", ["--git-dir=host.git", "fast-import", "--quiet", "--date-format=now"], { stdin });
  const other = await join();
  await first.json(["sync"]);
  await bench.settle();

  const size = `${count.toLocaleString("en")} syncs`;
  await bench.time("sync with no news", size, "CLI", () => first.json(["sync"]));
  await bench.time("take", size, "CLI", async () => {
    await first.json(["task", "release", (await first.json(["task", "take"])).task_id]);
  });
  await using server = await connectMcp(other);
  const delays: number[] = [];
  for (let round = 0; round < 5; round++) {
    await first.json(["task", "add", `news${round}`]);
    const startMs = performance.now();
    await eventually(async () => (await server.text("cockpit_get_ready_tasks", {})).includes(`news${round}`));
    delays.push(performance.now() - startMs);
  }
  bench.report("another clone's write shows, at worst", size, "MCP", Math.max(...delays));
}

/** Every clone takes tasks as fast as it can, so each push races all the others. */
async function manyWriters(bench: Bench, count: number) {
  await using host = await Host.start("http");
  const { join } = await sharedProject(host, Array.from({ length: count * 3 }, (_, at) => `task ${at}`));
  const clones: Project[] = [];
  while (clones.length < count) clones.push(await join());
  host.latencyMs = 20;
  const times: number[] = [];
  const startMs = performance.now();
  await Promise.all(clones.map(async (clone) => {
    for (let round = 0; round < 3; round++) {
      const askedMs = performance.now();
      await clone.cli(["task", "take"]);
      times.push(performance.now() - askedMs);
    }
  }));
  const size = `${count} clones`;
  bench.report("take while all race", size, "median", median(times));
  bench.report("take while all race", size, "slowest", Math.max(...times));
  bench.report("takes a minute", size, "all", times.length / (performance.now() - startMs) * 60_000, "");
}
