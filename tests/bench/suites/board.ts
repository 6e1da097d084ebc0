import { Project } from "../../support/project.ts";
import type { Bench } from "../harness.ts";

/** A third are done, a fifth have a prerequisite, a tenth are nested, and a few have a priority. */
export function boardOf(bench: Bench, count: number): string {
  const tasks = Array.from({ length: count }, (_, at) => {
    const order = [
      at > 0 && bench.random() < 0.2 && `after:task-${Math.floor(bench.random() * at)}x`,
      bench.random() < 0.02 && "priority:2",
    ].filter(Boolean);
    const indent = at % 10 === 9 && order.length === 0 ? "  " : "";
    return `${indent}- [${at % 3 === 2 ? "x" : " "}] ${bench.words(6)} <!-- id:task-${at}x -->${
      order.length > 0 ? ` <!-- ${order.join(" ")} -->` : ""
    }`;
  });
  return `# Board\n\n## Milestone\n\n- **Goal**: ${bench.words(4)}\n\n## Tasks\n\n${
    tasks.join("\n\n")
  }\n\n## Blockers\n\n- none\n\n## Handover\n`;
}

export default async function (bench: Bench) {
  for (const count of bench.pick([100], [1_000, 10_000])) {
    using project = Project.create({ ".context/state.md": boardOf(bench, count) });
    await project.json(["handover", bench.words(50)]);
    project.commit();
    await bench.settle();
    const some = (round: number) => `task-${round * 3 % 99}x`;
    const text = () => bench.words(6);
    const adr = () => ({ title: text(), context: text(), decision: text(), consequence: text() });
    let doomed = "";
    await bench.cases(project, `${count.toLocaleString("en")} tasks`, [
      {
        name: "ready tasks",
        mcp: () => ["cockpit_get_ready_tasks"],
        cli: () => ["task", "list", "--ready"],
        http: () => ["task list", { ready: true }],
      },
      { name: "overview", mcp: () => ["cockpit_overview"], cli: () => ["status"], http: () => ["status"] },
      {
        name: "whole board",
        mcp: () => ["cockpit_get_overview"],
        cli: () => ["task", "list"],
        http: () => ["task list"],
      },
      {
        name: "show a task",
        mcp: (round) => ["cockpit_show", { id: some(round) }],
        cli: (round) => ["show", some(round)],
        http: (round) => ["show", { id: some(round) }],
      },
      {
        name: "prompt",
        mcp: () => ["cockpit_synthesize_prompt", { target_agent: "claude" }],
        cli: () => ["prompt", "claude"],
        http: () => ["prompt", { target: "claude" }],
      },
      {
        name: "add a task",
        mcp: () => ["cockpit_add_task", { task_text: text() }],
        cli: () => ["task", "add", text()],
        http: () => ["task add", { text: text() }],
      },
      {
        name: "tick or reopen a task",
        mcp: (round) => ["cockpit_toggle_task", { task_id: "task-3x", completed: round % 2 === 0 }],
        cli: (round) => ["task", round % 2 ? "done" : "reopen", "task-3x"],
        http: (round) => [round % 2 ? "task done" : "task reopen", { task_id: "task-3x" }],
      },
      {
        name: "edit a task",
        mcp: (round) => ["cockpit_update_task", { task_id: some(round), text: text() }],
        cli: (round) => ["task", "edit", some(round), text()],
        http: (round) => ["task edit", { task_id: some(round), text: text() }],
      },
      { name: "take a task", mcp: () => ["cockpit_take_task"], cli: () => ["task", "take"], http: () => ["task take"] },
      {
        name: "delete a task",
        rounds: 5,
        before: async () => doomed = (await project.json(["task", "add", text()])).task_id,
        mcp: () => ["cockpit_delete_task", { task_id: doomed }],
        cli: () => ["task", "rm", doomed],
        http: () => ["task rm", { task_id: doomed }],
      },
      {
        name: "set the milestone",
        mcp: () => ["cockpit_update_board", { milestone: text() }],
        cli: () => ["milestone", text()],
        http: () => ["milestone", { title: text() }],
      },
      {
        name: "add an ADR",
        mcp: () => ["cockpit_create_adr", adr()],
        cli: () => ["adr", "add", text(), "--decision", text()],
        http: () => ["adr add", adr()],
      },
      {
        name: "hand over",
        mcp: () => ["cockpit_land_the_plane", { handover_note: text() }],
        cli: () => ["handover", text()],
        http: () => ["handover", { note: text() }],
      },
    ]);
  }
}
