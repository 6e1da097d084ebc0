// The reads behind the page and the less common commands, on a project that has every kind of record.

import { callerIn } from "../../support/in_process.ts";
import type { Project } from "../../support/project.ts";
import type { Bench, Case } from "../harness.ts";
import { busyProject } from "./web.ts";

/** Adds checks, a plan, deleted tasks, a paper that quotes claims, and another agent's unmerged work. */
export async function addTheRest(bench: Bench, project: Project): Promise<Project> {
  const call = callerIn(project);
  const count = bench.pick(10, 100);
  const checks = Array.from(
    { length: count / 10 + 1 },
    (_, at) => `- check${at}: \`python3 -c "import model" ${at}\`\n`,
  );
  project.write(".context/system.md", `## Checks\n\n${checks.join("")}`);
  const quotes = Array.from(
    { length: count },
    (_, at) => `It is 0.75. <!-- claim: claim-${1e7 + 2 * (at % 10) + 1} -->\n\n`,
  );
  project.write("paper.md", quotes.join(""));
  project.commit();
  await project.json(["verify", "--no-trace"]);
  const stages = Array.from({ length: count / 5 }, () => JSON.stringify({ title: bench.words(2), needs: ["claim"] }));
  await project.json(["plan", ...stages.flatMap((stage) => ["--stage", stage])]);
  for (let at = 0; at < count; at++) await call("task rm", { task_id: `task-${1e7 + 5 * at + 9}` });
  project.commit();
  const worktree = project.worktree("agent");
  await callerIn(worktree, "agent")("task take");
  for (const tree of [project, worktree]) {
    for (let at = 0; at < count; at++) tree.write(`notes/${at}.txt`, bench.words(10));
  }
  return worktree;
}

function reads(bench: Bench): Case[] {
  const query = bench.words(1).slice(0, 4);
  return [
    { name: "checks", cli: () => ["checks"], http: () => ["checks"] },
    { name: "task window", http: () => ["task window", { lists: ["ready", "blocked", "done"], rows: 50 }] },
    { name: "task details", http: () => ["task details", { task_id: "task-10000002" }] },
    {
      name: "deleted tasks",
      mcp: () => ["cockpit_list_tasks", { deleted: true }],
      cli: () => ["task", "list", "--deleted"],
      http: () => ["task list", { deleted: true }],
    },
    { name: "agents", mcp: () => ["cockpit_agents"], cli: () => ["agents"], http: () => ["agents"] },
    { name: "collisions", cli: () => ["overlap", "--collisions"], http: () => ["overlap", { collisions: true }] },
    {
      name: "runs, all judged",
      mcp: () => ["cockpit_runs", { verdicts: true }],
      cli: () => ["runs", "--verdicts"],
      http: () => ["runs", { verdicts: true }],
    },
    { name: "a run's output", http: () => ["output", { id: "run-10000001", path: "results.json" }] },
    {
      name: "search for a common word",
      mcp: () => ["cockpit_search", { query }],
      cli: () => ["search", query],
      http: () => ["search", { query, plain: true }],
    },
    { name: "search, every hit as JSON", cli: () => ["--json", "search", query.slice(0, 2)] },
    { name: "plan", mcp: () => ["cockpit_plan"], cli: () => ["plan", "show"], http: () => ["plan show"] },
    { name: "quotes", mcp: () => ["cockpit_quotes"], cli: () => ["quotes"], http: () => ["quotes"] },
  ];
}

export default async function (bench: Bench) {
  const size = bench.pick("small project", "large project");
  using project = await busyProject(bench);
  using _worktree = await addTheRest(bench, project);
  await bench.settle();
  await bench.cases(project, size, reads(bench).map((one) => ({ ...one, rounds: 5 })));

  project.write("model.py", project.read("model.py").replace("0.75 * rate", "rate * 0.75"));
  await bench.settle();
  const id = "claim-10000001";
  await bench.cases(project, size, [{
    name: "preview of a vouch",
    mcp: () => ["cockpit_vouch", { id, preview: true }],
    cli: () => ["vouch", id, "--preview"],
    http: () => ["vouch", { id, preview: true }],
    rounds: 5,
  }]);
}
