import assert from "node:assert/strict";
import { contentsOf, PATH_WITHOUT_COCKPIT, projectWithCockpit } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { COCKPIT, Project } from "../support/project.ts";

const USERS_FILES = {
  "AGENTS.md": "\ufeff# 规则\r\n\r\nUse tabs.",
  "CLAUDE.md": "Be brief.\n",
  "GEMINI.md": "",
  ".gemini/settings.json": "{}",
  ".cursor/mcp.json": '{\n  "mcpServers": {}\n}\n',
  ".mcp.json": '{\n    "mcpServers": {\n        "db": { "command": "pg" }\n    }\n}\n',
  ".claude/settings.json":
    '{"permissions":{"allow":["Bash(ls)"]},"hooks":{"Stop":[{"hooks":[{"command":"say done"}]}]}}',
  ".codex/config.toml": '# ours\nmodel = "o" # the big one\n',
  ".vscode/mcp.json": '\ufeff{\r\n\t// none yet\r\n\t"inputs": [],\r\n}\r\n',
  "opencode.jsonc": '{\n  /* team */\n  "permission": { "bash": "ask" }\n}\n',
};

const ifInstalled = (command) => `command -v cockpit >/dev/null || exit 0; ${command}`;
const outsideContext = (project) => contentsOf(project, /^\.context|^\.git\/(?!config|hooks)/);

Deno.test("init wires Claude Code, the clients that the repository shows signs of, and no other", async () => {
  using project = projectWithCockpit({ ".cursorrules": "", ".windsurfrules": "" });
  const { changed, snippets } = await project.json(["init"]);
  assert.deepEqual(changed.toSorted(), [
    ".claude/settings.json",
    ".context/.gitattributes",
    ".context/.gitignore",
    ".context/decisions.md",
    ".context/state.md",
    ".context/system.md",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
    ".git/config",
    ".git/hooks/pre-commit",
    ".mcp.json",
    ".prettierignore",
    "AGENTS.md",
    "CLAUDE.md",
  ]);
  assert.deepEqual(JSON.parse(project.read(".cursor/hooks.json")), {
    version: 1,
    hooks: {
      sessionStart: [{ command: ifInstalled("cockpit status --hook cursor") }],
      postToolUse: [{ command: ifInstalled("cockpit overlap --hook cursor"), matcher: "Write" }],
      beforeSubmitPrompt: [{ command: ifInstalled("cockpit check --hook cursor") }],
      stop: [{ command: ifInstalled("cockpit check --hook cursor") }],
    },
  });
  assert.deepEqual(snippets.map(({ client }) => client), ["windsurf"]);
  assert.deepEqual(snippets[0].config.mcpServers.cockpit.args, ["mcp", "--repo", project.root]);
});

Deno.test("a dry run and a second run change nothing, and --remove restores every byte but keeps the data", async () => {
  using project = projectWithCockpit(USERS_FILES);
  const [untouched, original] = [contentsOf(project), outsideContext(project)];
  const planned = await project.json(["init", "--client", "all", "--dry-run"]);
  assert.deepEqual(contentsOf(project), untouched);

  const done = await project.json(["init", "--client", "all"]);
  assert.deepEqual([done.changed, done.skipped], [planned.changed, []]);
  await project.json(["task", "add", "Keep me"]);
  const wired = outsideContext(project);
  assert.deepEqual((await project.json(["init", "--client", "all"])).changed, []);
  assert.deepEqual(outsideContext(project), wired);

  await project.json(["init", "--remove"]);
  assert.deepEqual(outsideContext(project), original);
  assert.match(project.read(".context/state.md"), /Keep me/);
  assert.deepEqual((await project.json(["init", "--remove"])).changed, []);
});

Deno.test("what init writes or removes is nobody's unreported change", async () => {
  using project = projectWithCockpit();
  for (const args of [["init"], ["init", "--client", "gemini"], ["init", "--remove", "--client", "claude"]]) {
    await project.json(args);
    assert.deepEqual((await project.json(["status"])).unreported, []);
  }
});

Deno.test("no file names this machine or approves a tool", async () => {
  using project = projectWithCockpit();
  for (const path of (await project.json(["init", "--client", "all"])).changed) {
    const text = project.read(path);
    assert.ok(!text.includes(project.root) && !text.includes(COCKPIT), path);
    if (/\.(json|toml)$/.test(path)) assert.doesNotMatch(text, /allow|approv|trust|enable/i, path);
  }
});

Deno.test("off PATH, init names the executable and says so; on PATH, it takes the path out again", async () => {
  using project = projectWithCockpit();
  const { next } = await project.json(["init", "--client", "all"], { env: { PATH: PATH_WITHOUT_COCKPIT } });
  assert.match(next[0], /not on PATH/);
  assert.equal(JSON.parse(project.read(".mcp.json")).mcpServers.cockpit.command, COCKPIT);
  await project.json(["init"]);
  assert.deepEqual(Object.entries(outsideContext(project)).filter(([, text]) => text.includes(COCKPIT)), []);
});

Deno.test("--remove with a client unwires that client alone", async () => {
  using project = projectWithCockpit();
  await project.json(["init", "--client", "claude", "--client", "gemini"]);
  const { changed } = await project.json(["init", "--remove", "--client", "gemini"]);
  assert.deepEqual(changed, ["GEMINI.md", ".gemini/settings.json"]);
});

Deno.test("a file that cannot be read is left alone with the reason, and the others are wired", async () => {
  const gbk = Uint8Array.of(0xb9, 0xe6, 0xd4, 0xf2, 0x0a);
  using project = projectWithCockpit({ ".mcp.json": '{"mcpServers": {', "CLAUDE.md": gbk, ".codex": "" });
  const { changed, skipped } = await project.json(["init"]);
  const reasons = Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]));
  assert.match(reasons[".mcp.json"], /not valid JSON/);
  assert.match(reasons["CLAUDE.md"], /not valid UTF-8/);
  assert.ok(reasons[".codex/config.toml"]);
  assert.equal(project.read(".mcp.json"), '{"mcpServers": {');
  assert.deepEqual(Deno.readFileSync(project.path("CLAUDE.md")), gbk);
  assert.ok(changed.includes(".claude/settings.json"));
});

Deno.test("init follows a link inside the repository, but none that leaves it or enters .git", async () => {
  using project = projectWithCockpit({ "AGENTS.md": "Rules\n" });
  using outside = Project.create({ "GEMINI.md": "Mine\n" }, { git: false });
  Deno.symlinkSync("AGENTS.md", project.path("CLAUDE.md"));
  Deno.symlinkSync(outside.path("GEMINI.md"), project.path("GEMINI.md"));
  Deno.symlinkSync(outside.root, project.path(".claude"));
  Deno.symlinkSync(".git/hooks/post-commit", project.path(".mcp.json"));
  const { skipped } = await project.json(["init"]);
  assert.deepEqual(skipped.map(({ path }) => path).sort(), [".claude/settings.json", ".mcp.json", "GEMINI.md"]);
  assert.deepEqual(contentsOf(outside), { "GEMINI.md": "Mine\n" });
  assert.ok(!project.exists(".git/hooks/post-commit"));
  assert.ok(Deno.lstatSync(project.path("CLAUDE.md")).isSymlink);
  assert.doesNotMatch(project.read("AGENTS.md"), /@AGENTS/);
});

Deno.test("--lang zh writes the board and the rules in Chinese, also outside git", async () => {
  using project = Project.create({}, { git: false });
  const { next } = await project.json(["init", "--lang", "zh"]);
  for (const path of ["AGENTS.md", ".context/state.md"]) assert.match(project.read(path), /\p{Script=Han}/u);
  assert.match(next.join(), /not a git repository/);
});

testNeeding(
  ["prettier"],
  "after init and some work, the project's formatters pass and leave the board alone",
  async () => {
    using project = projectWithCockpit({ "deno.json": '{\n  "fmt": {\n    "lineWidth": 120\n  }\n}\n' });
    await project.json(["init", "--client", "all"]);
    await project.json(["task", "add", "Make *this* fast"]);
    await project.json(["say", "plan", "--title", "t", "--body", "* an item"]);
    await project.json(["status"]);
    for (
      const [program, ...args] of [["prettier", "--check", "."], [
        Deno.execPath(),
        "fmt",
        "--check",
        ".context",
        "deno.json",
      ]]
    ) {
      const { code, stderr } = await project.exec(program, args);
      assert.equal(code, 0, stderr);
    }
    await project.json(["init", "--remove"]);
    assert.deepEqual([project.exists(".prettierignore"), JSON.parse(project.read("deno.json"))], [false, {
      fmt: { lineWidth: 120 },
    }]);
  },
);

testNeeding(["biome"], "Biome passes on the board and on what cockpit keeps beside it", async () => {
  using project = projectWithCockpit({ "biome.json": "{}\n", "a.js": 'console.warn("a");\n' });
  await project.json(["init"]);
  await project.json(["say", "plan", "--title", "t", "--body", "* an item"]);
  await project.json(["run", "--", "node", "a.js"]);
  const check = () => project.exec("biome", ["check", ".context", "a.js"]);
  const { code, stderr } = await check();
  assert.equal(code, 0, stderr);
  await project.json(["init", "--remove"]);
  assert.deepEqual([project.exists(".context/biome.json"), project.read("biome.json")], [false, "{}\n"]);
  assert.match((await check()).stderr, /\.context\//);
});

Deno.test("the settings of Biome 1 get an exclusion, and lose it again", async () => {
  const settings = '{\n\t"$schema": "https://biomejs.dev/schemas/1.9.4/schema.json"\n}\n';
  using project = projectWithCockpit({ "biome.json": settings });
  await project.json(["init"]);
  assert.deepEqual(JSON.parse(project.read("biome.json")).files, { ignore: [".context/"] });
  await project.json(["init", "--remove"]);
  assert.equal(project.read("biome.json"), settings);
});

testNeeding(
  ["prettier"],
  "rules that a formatter has laid out anew are up to date, and edited ones are not",
  async () => {
    for (const language of ["en", "zh"]) {
      using project = projectWithCockpit({});
      await project.json(["init", "--lang", language]);
      const written = project.read("AGENTS.md");
      for (const [program, ...args] of [[Deno.execPath(), "fmt"], ["prettier", "--write", "--prose-wrap=never"]]) {
        await project.exec(program, [...args, "AGENTS.md"]);
        const formatted = project.read("AGENTS.md");
        assert.notEqual(formatted, written);
        await project.json(["init"]);
        assert.equal(project.read("AGENTS.md"), formatted);
      }
      project.write("AGENTS.md", written.replace("cockpit_verify", "cockpit_test"));
      await project.json(["init"]);
      assert.equal(project.read("AGENTS.md"), written);
    }
  },
);
