import assert from "node:assert/strict";
import { COCKPIT, Project } from "../support/project.ts";

Deno.test("the board works from a sub-folder, with text that starts with a dash or comes from stdin", async () => {
  using project = Project.create({ "src/a.txt": "" });
  const { task_id } = await project.json(["task", "add", "- dashed", "--priority=1"], { cwd: "src" });
  await project.json(["task", "add", "--after", task_id, "--", "--flag"]);
  assert.deepEqual(
    (await project.json(["task", "list"])).tasks.map(({ text, holder, proof }) => [text, holder, proof]),
    [["- dashed", null, null], ["--flag", null, null]],
  );
  await project.json(["handover", "-"], { stdin: "two\nlines\n" });
  assert.equal((await project.json(["handover"])).body, "two\nlines\n");
  assert(!project.exists("src/.context"));
});

Deno.test("the workspace and the actor come from flags, then the environment", async () => {
  using project = Project.create({ "one/a": "", "two/a": "" }, { git: false });
  const env = { COCKPIT_REPO: "one", COCKPIT_AGENT: "env", WATERCOOLER_AGENT: "older" };
  const who = async (args: string[], env = {}) => {
    const { actor, workspace } = await project.json(["whoami", ...args], { env });
    return `${actor} ${workspace.slice(project.root.length)}`;
  };
  assert.equal(await who([]), "tester ");
  assert.equal(await who([], { WATERCOOLER_AGENT: "older" }), "older ");
  assert.equal(await who([], env), "env /one");
  assert.equal(await who(["--as", "flag", "--dir", "two"], env), "flag /two");
  assert.equal(await who(["--repo", "${workspaceFolder}"], env), "env /one");
});

Deno.test("exit codes tell bad usage from a refusal, and a failure under --json is one object", async () => {
  using project = Project.create();
  const cases = [
    [["task", "done", "task-none"], 1, "not_found", /task list/],
    [["task", "add"], 2, "usage", /Example: cockpit task add/],
    [["task", "add", "a", "--priorty", "1"], 2, "usage", /Did you mean "--priority"/],
    [["task", "lst"], 2, "usage", /Did you mean "task list"/],
    [["stauts"], 2, "usage", /Did you mean "status"/],
    [["status", "--repo", "missing"], 2, "usage", /folder that exists/],
    [["check", "--hook", "claude", "--nonsense"], 1, "usage", /Example/],
    [["serve", "--host", "0.0.0.0"], 1, "refused", /ssh -L 8765:127.0.0.1:8765/],
  ] as const;
  for (const [args, exit, code, hint] of cases) {
    const result = await project.cli([...args, "--json"]);
    const { error } = JSON.parse(result.stdout);
    assert.deepEqual([result.code, error.code, result.stderr], [exit, code, ""], args.join(" "));
    assert.match(error.hint, hint);
  }
  assert(!project.exists("stauts") && !project.exists("missing"));
});

Deno.test("Context Cockpit's command line works", async () => {
  using project = Project.create({ "app/a": "" }, { git: false });
  const { mcpServers } = JSON.parse((await project.cli(["app", "--mcp", "--print-mcp"])).stdout);
  const { command, args } = mcpServers["context-cockpit"];
  assert.deepEqual([command, args], [COCKPIT, ["--mcp", project.path("app")]]);
  assert(!project.exists("app/.context"));
  const stdin = JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "cockpit_add_task", arguments: { task_text: "a" } },
  });
  await project.exec(command, args, { stdin });
  assert(project.exists("app/.context/state.md"));
});

Deno.test("stored text cannot drive a terminal, and a pipe gets no colour", async () => {
  using project = Project.create({ ".context/state.md": "## Tasks\n- [ ] a\x1b]0;title\x07\x9b2J\n" });
  for (const args of [["task", "list"], ["status"], ["task", "list", "--json"]]) {
    const { stdout } = await project.cli(args);
    assert(stdout.includes("title") && !/[^\P{Cc}\n]/u.test(stdout), stdout);
  }
});
