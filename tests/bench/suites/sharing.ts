import { callerIn } from "../../support/in_process.ts";
import { Project } from "../../support/project.ts";
import { connectMcp } from "../../support/servers.ts";
import type { Bench } from "../harness.ts";
import { boardOf } from "./board.ts";

/** What grows with a project's age: branches that were never merged, and the writes of a server that keeps running. */
export default async function (bench: Bench) {
  await oldBranches(bench, bench.pick(20, 200));
  await serverMemory(bench, bench.pick(500, 5_000), bench.pick(400, 3_200));
}

async function oldBranches(bench: Bench, count: number) {
  using project = Project.create({ ".context/state.md": boardOf(bench, 500) });
  await bench.events(project, 5_000, 5, (at) => ["task.taken", { id: `task-${at % 500}x`, text: bench.words(6) }]);
  project.commit();
  await bench.settle();
  const status = () => project.json(["status"]);
  const without = await bench.time("status with old branches", "none", "CLI", status);
  using worktree = project.worktree("old-0");
  for (let at = 0; at < count; at++) {
    worktree.git("checkout", "-qB", `old-${at}`, "main");
    await callerIn(worktree)("task add", { text: bench.words(6) });
    worktree.commit();
  }
  project.git("worktree", "remove", "--force", worktree.root);
  await bench.settle();
  const size = `${count} branches`;
  const time = await bench.time("status with old branches", size, "CLI", status);
  bench.report("status with old branches", size, "against none", time / without, "×");

  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", project.root, ".");
  await bench.settle();
  const fetched = await bench.time("status with fetched branches", size, "CLI", () => clone.json(["status"]));
  bench.report("status with fetched branches", size, "against none", fetched / without, "×");
}

async function serverMemory(bench: Bench, tasks: number, writes: number) {
  using project = Project.create({ ".context/state.md": boardOf(bench, tasks) });
  await using mcp = await connectMcp(project);
  for (let count = 1; count <= writes; count++) {
    await mcp.text("cockpit_add_task", { task_text: bench.words(6) });
    if (count !== writes / 4 && count !== writes) continue;
    bench.report(
      "memory of mcp",
      `${tasks.toLocaleString("en")} tasks`,
      `after ${count} writes`,
      mcp.megabytes(),
      "MB",
    );
  }
}
