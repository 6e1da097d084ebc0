import assert from "node:assert/strict";
import { ResourceUpdatedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { byteLength } from "../../lib/base/text.ts";
import { CHINESE_BOARD, STATE } from "../board/boards.ts";
import { testNeeding } from "../support/needs.ts";
import { COCKPIT, Project } from "../support/project.ts";
import { connectMcp, eventually } from "../support/servers.ts";

for (
  const [name, files, before] of [["a new repository", {}, 0], ["a Context Cockpit board", CHINESE_BOARD, 3]] as const
) {
  Deno.test(`Context Cockpit's eight tools work on ${name}`, async () => {
    using project = Project.create(files);
    await using mcp = await connectMcp(project, { name: "claude-code" });
    const { task_id, ...added } = await mcp.json("cockpit_add_task", { task_text: "实现 parser" });
    assert.deepEqual(added, { success: true, text: "实现 parser", total_tasks: before + 1 });
    const ready = await mcp.json("cockpit_get_ready_tasks");
    assert.deepEqual(Object.keys(ready), ["active_milestone", "responsible_agent", "ready_tasks_count", "tasks"]);
    assert.match(project.read(STATE).split("\n")[ready.tasks.at(-1).line_number - 1], /实现 parser/);
    assert.match(
      await mcp.text("cockpit_synthesize_prompt", { target_agent: "Cursor" }),
      new RegExp(`^# Project Context[^]*${task_id}`),
    );
    assert.match(await mcp.text("cockpit_synthesize_prompt", { target_agent: "unknown" }), /^# 项目协作上下文/);
    assert.deepEqual(await mcp.json("cockpit_toggle_task", { task_id }), {
      success: true,
      task_id,
      completed: true,
      progress: before ? "2/4 (50%)" : "1/1 (100%)",
    });
    assert.equal((await mcp.json("cockpit_toggle_task", { task_id, completed: false })).completed, false);
    const adr = await mcp.json("cockpit_create_adr", { title: "T", context: "c", decision: "d", consequence: "e" });
    assert.deepEqual([adr.adr_id, adr.proposer], [before ? "ADR-002" : "ADR-001", "claude-code"]);
    await mcp.json("cockpit_take_task", { task_id });
    const landed = await mcp.json("cockpit_land_the_plane", { author: "Claude Code", handover_note: "Time: out" });
    assert.deepEqual(landed.held_tasks, [{ id: task_id, text: "实现 parser" }]);
    await mcp.json("cockpit_update_task", { task_id, text: "renamed", priority: 1 });
    await mcp.json("cockpit_update_board", { milestone: "v1", add_blockers: ["no key"] });
    const overview = await mcp.json("cockpit_get_overview");
    assert.deepEqual(Object.keys(overview), [
      "workspace_path",
      "is_git",
      "git_branch",
      "git_commit",
      "state",
      "decisions",
      "system",
    ]);
    const { milestone, blockers, handover_note, tasks, raw_content } = overview.state;
    assert.deepEqual([milestone.title, blockers, handover_note.body, tasks.at(-1).text, raw_content], [
      "v1",
      ["no key"],
      "Time: out",
      "renamed",
      undefined,
    ]);
    assert.equal(
      (await mcp.json("cockpit_get_overview", { raw_content: true })).state.raw_content,
      project.read(STATE),
    );
    assert.deepEqual(await mcp.json("cockpit_delete_task", { task_id }), {
      success: true,
      task_id,
      remaining_tasks: before,
    });
    const refused = await mcp.call("cockpit_delete_task", { task_id });
    assert(refused.isError && refused.text.startsWith(`Task not found with ID: ${task_id}`));
    assert.match(await mcp.text("cockpit_overview"), /Milestone: v1[^]*\nNext: cockpit_\w+/);
  });

  testNeeding(
    ["mcp-inspector"],
    `the MCP Inspector finds the schemas portable and calls a tool on ${name}`,
    async () => {
      using project = Project.create(files);
      const inspect = (...args: string[]) =>
        project.exec("mcp-inspector", ["--cli", COCKPIT, "mcp", ...args], {
          env: { MCP_INSPECTOR_SECRET_STORE: "memory" },
        });
      const listed = await inspect("--method", "tools/list", "--strict");
      assert.equal(listed.code, 0, listed.stderr);
      const called = await inspect(
        "--method",
        "tools/call",
        "--tool-name",
        "cockpit_add_task",
        "--tool-args-json",
        '{"task_text":"inspected"}',
      );
      assert.equal(called.code, 0, called.stderr);
      assert.match(project.read(STATE), /- \[ \] inspected/);
    },
  );
}

Deno.test("arguments are taken as models send them, and Watercooler's format under our tool names", async () => {
  using project = Project.create({ [STATE]: "## Tasks\n- [x] a <!-- id:a -->\n" });
  await using mcp = await connectMcp(project);
  assert.equal((await mcp.json("cockpit_toggle_task", { task_id: "a", completed: "false" })).completed, false);
  for (const after of ["a", '["a"]']) {
    await mcp.json("cockpit_add_task", { task_text: "7", after, priority: "2", parent: null });
  }
  assert.equal(project.read(STATE).match(/7 .* after:a priority:2/g).length, 2);
  assert.deepEqual((await mcp.json("cockpit_list_threads", { format: "json" })).threads, []);
});

Deno.test("the default tool list is small and flat, and starting leaves nothing behind", async () => {
  using project = Project.create();
  const names = async (...args: string[]) => {
    await using mcp = await connectMcp(project, { args });
    return (await mcp.client.listTools()).tools;
  };
  const tools = await names();
  assert(
    tools.length <= 32 && byteLength(JSON.stringify({ tools })) <= 15_000,
    `${tools.length} tools, ${byteLength(JSON.stringify({ tools }))} bytes`,
  );
  for (const { name, inputSchema, outputSchema, annotations } of tools) {
    assert(inputSchema.type === "object" && !outputSchema && annotations, name);
  }
  assert(!(await names("--tools", "threads")).some(({ name }) => name === "cockpit_add_task"));
  assert(
    tools.some(({ name }) => name === "cockpit_run") &&
      !(await names("--no-run")).some(({ name }) => name === "cockpit_run"),
  );
  assert(!project.exists(".context"));
});

Deno.test("long replies keep to 8 KB, stay valid JSON, and page to the end", async () => {
  const tasks = Array.from({ length: 700 }, (_, at) => `- [ ] 任务 ${at}`);
  const note = "long note ".repeat(3_000);
  using project = Project.create({ [STATE]: `## Tasks\n${tasks.join("\n")}\n## Handover\n> ${note}\n` });
  await using mcp = await connectMcp(project);
  for (
    const [tool, listOf] of [["cockpit_get_ready_tasks", (page) => page.tasks], [
      "cockpit_get_overview",
      (page) => page.state.tasks,
    ]] as const
  ) {
    const seen = [];
    for (let cursor = undefined; seen.length === 0 || cursor;) {
      const text = await mcp.text(tool, { cursor });
      assert(byteLength(text) <= 8_000);
      const page = JSON.parse(text);
      seen.push(...listOf(page).map(({ text }) => `- [ ] ${text}`));
      cursor = page.truncated && page.cursor;
    }
    assert.deepEqual(seen, tasks);
  }
  assert.equal((await mcp.json("cockpit_get_ready_tasks", { limit: 1_000 })).tasks.length, 700);
  const cut = await mcp.text("cockpit_show", { id: "handover" });
  assert(byteLength(cut) <= 8_000 && /cursor "\d+"/.test(cut));
  assert((await mcp.text("cockpit_show", { id: "handover", limit: 40_000 })).endsWith(note.trim()));
});

Deno.test("prompts and resources are served, and a subscriber hears of an editor's save", async () => {
  using project = Project.create(CHINESE_BOARD);
  await using mcp = await connectMcp(project);
  const { client } = mcp;
  assert.deepEqual((await client.listPrompts()).prompts.map(({ name }) => name), ["start_sprint", "handover_session"]);
  assert.match((await client.getPrompt({ name: "start_sprint" })).messages[0].content.text, /cockpit_land_the_plane/);
  assert.deepEqual((await client.listResources()).resources.map(({ uri }) => uri), [
    "cockpit://state",
    "cockpit://decisions",
    "cockpit://system",
  ]);
  assert.equal((await client.readResource({ uri: "cockpit://state" })).contents[0].text, CHINESE_BOARD[STATE]);
  await assert.rejects(client.readResource({ uri: "cockpit://../.git/config" }), /not found/);
  const updated = [];
  client.setNotificationHandler(ResourceUpdatedNotificationSchema, ({ params }) => void updated.push(params.uri));
  await client.subscribeResource({ uri: "cockpit://state" });
  project.write(STATE, "## Tasks\n- [ ] typed\n");
  assert.equal(await eventually(() => updated[0]), "cockpit://state");
});

Deno.test("bad lines get errors, and piped requests are all answered before the server ends", async () => {
  using project = Project.create();
  const add = (id: number, task_text: string) =>
    JSON.stringify({
      jsonrpc: "2.0",
      id,
      method: "tools/call",
      params: { name: "cockpit_add_task", arguments: { task_text } },
    });
  const stdin = [
    "{",
    add(1, "x".repeat(9 * 2 ** 20)),
    '{"jsonrpc":"2.0","id":2,"method":"server/discover"}',
    add(3, "kept"),
  ].join("\n");
  const { code, stdout } = await project.cli(["mcp"], { stdin });
  const replies = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([code, ...replies.map(({ id, error }) => [id, error?.code])], [0, [null, -32700], [1, -32600], [
    2,
    -32601,
  ], [3, undefined]]);
  assert.match(project.read(STATE), /kept/);
});

Deno.test("the default tools can rerun and retract a claim", async () => {
  using project = Project.create({ "result.txt": "fine\n" });
  await using mcp = await connectMcp(project);
  const { id: run } = await project.json(["run", "--", "cat", "result.txt"]);
  const { id } = await project.json(["claim", "The result is fine", "--run", run, "--match", "(fine)"]);
  await mcp.text("cockpit_rerun");
  assert.match((await mcp.call("cockpit_claim", { text: "Wrong", retract: true })).text, /No claim is named/);
  assert.equal(await mcp.text("cockpit_claim", { id, text: "It was a fluke", retract: true }), `Retracted ${id}`);
  assert.equal((await project.json(["show", id])).record.retracted.reason, "It was a fluke");
});
