import assert from "node:assert/strict";
import { install } from "../review/study.ts";
import { testNeeding } from "../support/needs.ts";
import { COCKPIT, Project } from "../support/project.ts";
import { eventually } from "../support/servers.ts";

const TERMINAL = ["script", { name: "Linux", present: Deno.build.os === "linux" }];
const QUESTION = ["decide", "Which?", "--option", "A", "--option", "B", "--recommend", "0", "--reason", "Cheaper"];

const atTerminal = (project, line, env, stdin?) =>
  project.exec("script", ["-qec", `'${COCKPIT}' ${line}`, "/dev/null"], { env, stdin });

const SHELLS = [
  [{ CLAUDECODE: "1", AI_AGENT: "claude-code_2-1-358_agent" }, "claude-code"],
  [{ CODEX_THREAD_ID: "7", CLAUDECODE: "1" }, "codex-mcp-client"],
  [{ GEMINI_CLI: "1" }, "gemini-cli-mcp-client"],
  [{ AI_AGENT: "devin@1.2" }, "devin"],
];

Deno.test("an answer from a script or a pipe is refused, with that as the reason", async () => {
  using project = Project.create();
  const { id } = await project.json(QUESTION);
  const { code, stderr } = await project.cli(["answer", id, "0"]);
  assert.equal(code, 1);
  assert.match(stderr, /Only a person can answer.*input is not a terminal/);
});

testNeeding(TERMINAL, "an agent's terminal signs as its client, and is neither told nor let to answer", async () => {
  using project = Project.create();
  const { id } = await project.json(QUESTION);
  for (const [env, name] of SHELLS) {
    await project.json(["task", "add", `Work of ${name}`], { env });
    assert.equal((await project.json(["log"])).events.find(({ type }) => type === "task.added").actor, name);
    assert.doesNotMatch((await atTerminal(project, "status", env)).stdout, /cockpit answer/);
    assert.match((await atTerminal(project, `answer ${id} 0 --as boss`, env)).stdout, /Only a person can answer/);
  }
  assert.match((await atTerminal(project, "status", { AI_AGENT: "" })).stdout, /cockpit answer/);
});

testNeeding(TERMINAL, "rerun asks a person at a terminal to confirm, and not an agent", async () => {
  using project = Project.create({ "data.txt": "1\n" });
  const run = await project.json(["run", "--dep", "data.txt", "--", "cat", "data.txt"]);
  await project.json(["claim", "It prints", "--run", run.id]);
  project.write("data.txt", "2\n");
  // Only commands that came from elsewhere are sure to need confirming.
  Deno.removeSync(project.path(".context/.local"), { recursive: true });
  assert.doesNotMatch((await atTerminal(project, "rerun", { GEMINI_CLI: "1" }, "n\n")).stdout, /Run these commands\?/);
  assert.match((await atTerminal(project, "rerun", {}, "n\n")).stdout, /Run these commands\?/);
});

testNeeding(
  TERMINAL,
  "when an agent starts the board, the browser can answer and the printed link cannot",
  async () => {
    using project = Project.create();
    const { id } = await project.json(QUESTION);
    using browser = install(project, "xdg-open", 'echo "$1" > "$0.link"');
    const server = project.spawn(COCKPIT, ["serve", "--json", "--port", "0"], { env: { GEMINI_CLI: "1" } });
    try {
      const reader = server.stdout.getReader();
      const { port, token } = JSON.parse(new TextDecoder().decode((await reader.read()).value));
      reader.releaseLock();
      const answer = async (bearer) => {
        const response = await fetch(`http://127.0.0.1:${port}/api/v1/answer`, {
          method: "POST",
          headers: { authorization: `Bearer ${bearer}` },
          body: JSON.stringify({ id, option: 1 }),
        });
        return await response.text();
      };
      assert.match(await answer(token), /Only a person can answer/);
      // Other users can read the opener's arguments, so it gets only the path of a private file.
      const page = await eventually(() => browser.exists("xdg-open.link") && browser.read("xdg-open.link").trim());
      assert.equal(page, project.path(`.context/.local/open-${port}.html`));
      assert.equal(Deno.statSync(page).mode & 0o077, 0);
      await answer(/#token=(\w+)/.exec(Deno.readTextFileSync(page))[1]);
      assert.equal((await project.json(["show", id])).record.answer.by, "tester");
    } finally {
      server.kill();
      await Promise.all([server.stdin.close(), server.output()]);
    }
  },
);
