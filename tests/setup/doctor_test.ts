import assert from "node:assert/strict";
import { acquireLock } from "../../lib/store/lock.ts";
import { projectWithCockpit } from "../support/installed.ts";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";

Deno.test("doctor passes a new repository, changes nothing, and shows the sandbox", async () => {
  using project = Project.create();
  const { ok, checks, permissions } = await project.json(["doctor"]);
  assert.ok(ok);
  for (const name of ["identity", "folders", "lock", "git", "ledger", "threads", "remote"]) {
    assert.ok(checks.some((check) => check.name === name), name);
  }
  assert.deepEqual(permissions.write, [project.root, project.path(".git")]);
  assert.ok(!project.exists(".context"));
});

Deno.test("doctor notes a clone without the merge driver, and a board that git ignores", async () => {
  using project = projectWithCockpit();
  const report = async () => (await project.cli(["doctor"])).stdout;
  await project.json(["init"]);
  assert.doesNotMatch(await report(), /^note/m);
  project.git("config", "--remove-section", "merge.cockpit");
  assert.match(
    await report(),
    /Healthy.*\nnote {2}git: [^\n]*lacks the merge driver[^\n]*\n +Fix: Run `cockpit init`/s,
  );
  project.write(".gitignore", ".context/\n");
  assert.match(await report(), /^note {2}git: .*ignores \.context/m);
});

Deno.test("doctor fails a check whose program is missing", async () => {
  const commands = {
    bare: "no-such-program --all",
    later: "cd . && CI=1 .venv/bin/pytest",
    found: "cd sub && ./test.sh | sort",
    built: "git status && ./build/test",
    activated: ". .venv/bin/activate && no-such-program",
  };
  const list = Object.entries(commands).map(([name, command]) => `- ${name}: \`${command}\`\n`).join("");
  using project = Project.create({ ".context/system.md": `# P\n\n## Checks\n\n${list}`, "sub/test.sh": "" });
  const { code, stdout } = await project.cli(["doctor"]);
  assert.equal(code, 1);
  assert.deepEqual(stdout.match(/^FAIL.*/gm), [
    "FAIL  checks: bare needs no-such-program, which was not found",
    "FAIL  checks: later needs .venv/bin/pytest, which was not found",
  ]);
});

Deno.test("a server that may start no commands says so", async () => {
  using project = Project.create();
  await using mcp = await connectMcp(project, { args: ["--no-run"] });
  assert.match(await mcp.text("cockpit_health"), /Healthy.*write: \S+\.context,.*programs: git$/s);
});

Deno.test("doctor names each failure with its fix, and exits 1", async () => {
  using project = Project.create();
  await project.json(["say", "plan", "--title", "hello", "--body", "b"]);
  const ledgerFile = project.git("ls-files", "-o", ".context/ledger");
  project.write(ledgerFile, project.read(ledgerFile).replace("hello", "jello"));
  project.write(".context/threads/plan.md", "<<<<<<< a\n=======\n>>>>>>> b\n");
  using _held = await acquireLock(project.path(".context/.local/write.lock"));
  const env = { COCKPIT_AGENT: "${agentName}", COCKPIT_THREADS_REMOTE: project.path("missing.git") };
  const { code, stdout } = await project.cli(["doctor", "--json"], { env });
  const { code: plainCode, stdout: plain } = await project.cli(["doctor"]);
  assert.deepEqual([code, plainCode], [1, 1]);
  const failed = JSON.parse(stdout).checks.filter(({ ok, fix }) => !ok && fix).map(({ name }) => name);
  for (const name of ["identity", "lock", "remote", "ledger"]) assert.ok(failed.includes(name), name);
  assert.match(plain, /FAIL {2}threads: \S+plan\.md:1 .*\n +Fix: Run `cockpit resolve`/);
});

Deno.test("doctor names each piece of wiring that has gone, and init puts it back", async () => {
  using project = projectWithCockpit();
  await project.json(["init", "--client", "all"]);
  const failures = async () =>
    JSON.parse((await project.cli(["doctor", "--json"])).stdout).checks.filter(({ ok }) => !ok)
      .map(({ name, detail }) => `${name}: ${detail}`);
  assert.deepEqual(await failures(), []);
  project.write(".claude/settings.json", "{}");
  project.write(".codex/config.toml", project.read(".codex/config.toml").replace('"SSH_AUTH_SOCK",', ""));
  project.write("AGENTS.md", "# Ours\n");
  project.write(".git/hooks/pre-commit", "#!/bin/sh\nmake lint\n");
  assert.deepEqual(await failures(), [
    "claude: missing or out of date: agent hooks in .claude/settings.json",
    "codex: missing or out of date: MCP server in .codex/config.toml",
    "rules: missing or out of date: rules for agents in AGENTS.md",
    "commit hook: missing or out of date: pre-commit check in .git/hooks/pre-commit",
  ]);
  await project.json(["init"]);
  project.write(".cursor/hooks.json", project.read(".cursor/hooks.json").slice(0, -3));
  assert.match((await failures()).join("\n"), /^cursor: \.cursor\/hooks\.json: It is not valid JSON[^\n]*$/);
});

Deno.test("doctor fails no commit hook that only the user can edit, but does one that git ignores", async () => {
  using project = projectWithCockpit();
  await project.json(["init"]);
  const hookCheck = async () =>
    JSON.parse((await project.cli(["doctor", "--json"])).stdout).checks.find(({ name }) => name === "commit hook");
  const hook = project.path(".git/hooks/pre-commit");
  Deno.chmodSync(hook, 0o644);
  assert.equal((await hookCheck()).ok, false);
  Deno.renameSync(hook, project.path("shared-hook"));
  Deno.symlinkSync(project.path("shared-hook"), hook);
  assert.partialDeepStrictEqual(await hookCheck(), { ok: true, detail: ".git/hooks/pre-commit: It is a link" });
});
