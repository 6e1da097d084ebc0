import { Project } from "../../support/project.ts";
import { connectMcp } from "../../support/servers.ts";
import type { Bench } from "../harness.ts";
import { boardOf } from "./board.ts";

/** The same board, with little history and with much: no figure here should grow. */
export default async function (bench: Bench) {
  const count = bench.pick(100, 100_000);
  const size = `${count.toLocaleString("en")} events`;
  using project = Project.create({ ".context/state.md": boardOf(bench, 100) });
  await bench.events(project, count, 50, (at) => {
    const task = { id: `task-${at >> 2}h`, text: bench.words(6) };
    return [
      ["task.added", { ...task, completed: false, parent: null, after: [], priority: null }],
      ["task.taken", task],
      ["task.done", { ...task, rests_on: [] }],
      ["task.removed", { ...task, ids: [task.id], lines: [], parent: null, before: null }],
    ][at % 4];
  });
  project.commit();
  using sibling = project.worktree("sibling");
  await sibling.json(["task", "done", "task-0x"]);
  await bench.settle();
  const text = () => bench.words(6);
  await bench.cases(project, size, [
    { name: "status", mcp: () => ["cockpit_overview"], cli: () => ["status"], http: () => ["status"] },
    { name: "log", mcp: () => ["cockpit_log"], cli: () => ["log"], http: () => ["log"] },
    {
      name: "add a task",
      mcp: () => ["cockpit_add_task", { task_text: text() }],
      cli: () => ["task", "add", text()],
      http: () => ["task add", { text: text() }],
    },
    { name: "doctor", rounds: 3, mcp: () => ["cockpit_health"], cli: () => ["doctor"], http: () => ["doctor"] },
  ]);
  await bench.time("status with no caches", size, "CLI", () => project.json(["status"]), {
    rounds: 3,
    before: () => Deno.removeSync(project.path(".context/.local/cache"), { recursive: true }),
  });
  await bench.time("start to first reply", size, "MCP", async () => {
    await using mcp = await connectMcp(project);
    await mcp.client.listTools();
  }, { rounds: 9 });
}
