import { connectMcp } from "../../support/servers.ts";
import type { Bench } from "../harness.ts";
import { writeThreads } from "./threads.ts";
import { busyProject } from "./web.ts";

/** Every kind of record at once: tasks, threads, runs with claims, events and tracked files. */
export default async function (bench: Bench) {
  const size = bench.pick("small project", "large project");
  using project = await busyProject(bench);
  const words = writeThreads(bench, project, ...bench.pick([10, 10], [200, 50]));
  for (let at = 0; at < bench.pick(100, 10_000); at++) project.write(`text/${at % 100}/${at}.txt`, words(20));
  project.commit();
  await project.json(["report", "text", "--summary", "Added the corpus", "--why", "The study needs it"]);
  project.commit();
  await bench.settle();
  // Git compares files by content until its index is older than they are.
  project.git("status");
  await bench.cases(project, size, [
    { name: "overview", mcp: () => ["cockpit_overview"], cli: () => ["status"], http: () => ["status"] },
    { name: "check", cli: () => ["check"], http: () => ["check"] },
    {
      name: "search",
      mcp: () => ["cockpit_search", { query: words(2) }],
      cli: () => ["search", words(2)],
      http: () => ["search", { query: words(2) }],
    },
    {
      name: "add a task",
      mcp: () => ["cockpit_add_task", { task_text: words(6) }],
      cli: () => ["task", "add", words(6)],
      http: () => ["task add", { text: words(6) }],
    },
  ]);
  await using mcp = await connectMcp(project);
  for (let round = 0; round < 5; round++) {
    await mcp.text("cockpit_overview");
    await mcp.text("cockpit_add_task", { task_text: words(6) });
    await mcp.text("cockpit_search", { query: words(2) });
  }
  bench.report("memory after overviews, writes and searches", size, "MCP", mcp.megabytes(), "MB");
}
