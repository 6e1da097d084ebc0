import assert from "node:assert/strict";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { parseInvocation } from "../../lib/cli/invocation.ts";
import { FREQUENT_COMMANDS } from "../../lib/cli/load_commands.ts";
import { parseInput, shapeOf } from "../../lib/core/input.ts";
import { testNeeding } from "../support/needs.ts";
import { COCKPIT, Project } from "../support/project.ts";

/** The arguments of an example as a shell would split them, up to any redirection. */
function argumentsOf(example: string): string[] {
  const words = [...example.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)];
  const end = words.findIndex(([word]) => /^[<>|]/.test(word));
  return words.slice(1, end < 0 ? undefined : end).map(([, double, single, bare]) => double ?? single ?? bare);
}

Deno.test("each command's example is a valid call of that command", async () => {
  for (const command of COMMANDS.filter(({ cli }) => !cli.hidden)) {
    const { command: found, input, problem } = await parseInvocation(argumentsOf(command.cli.example));
    assert.deepEqual([found.name, problem], [command.name, undefined]);
    assert.doesNotThrow(() => parseInput(shapeOf(command), input), command.cli.example);
  }
});

Deno.test("a command that is loaded apart brings every command that starts with its words", async () => {
  for (const [words, load] of FREQUENT_COMMANDS) {
    const loaded = await load();
    const wanted = COMMANDS.filter(({ name }) => `${name} `.startsWith(`${words} `));
    assert.notEqual(wanted.length, 0, words);
    for (const command of wanted) assert(loaded.includes(command), command.name);
  }
});

const commandsIn = (help) => Array.from(help.matchAll(/^ {2}(?!cockpit )([a-z].*?) {2}/gm), ([, name]) => name);

Deno.test("the help shows a dozen commands, and says how to get the rest", async () => {
  using project = Project.create();
  for (const args of [["--help"], ["-h"], ["help"]]) {
    const { stdout } = await project.cli(args);
    assert.equal(commandsIn(stdout).length, 12);
    assert.match(stdout, /cockpit help --all/);
  }
});

Deno.test("the full help lists each command under exactly one heading", async () => {
  using project = Project.create();
  const names = COMMANDS.filter(({ cli }) => !cli.hidden).map(({ name }) => name);
  for (const args of [["help", "--all"], ["--help", "--all"]]) {
    assert.deepEqual(commandsIn((await project.cli(args)).stdout).sort(), names.sort());
  }
});

Deno.test("options after a program's name are the program's, with or without --", async () => {
  const read = async (...words) => (await parseInvocation(["run", "--dep", "data", ...words])).input;
  const command = ["pytest", "-q", "--timeout", "5", "--help", "--", "-"];
  assert.deepEqual(await read(...command), { dep: ["data"], command });
  assert.deepEqual(await read("--", ...command), { dep: ["data"], command });
  assert.deepEqual(await read("pytest -q", "--timeout", "5"), { dep: ["data"], command: ["pytest -q"], timeout: 5 });
});

Deno.test("a mistyped command, option or choice gets a suggestion, exit code 2 and no stack trace", async () => {
  using project = Project.create();
  for (
    const [args, suggestion] of [
      [["stauts"], /Did you mean "status"/],
      [["task", "lsit"], /Did you mean "task list"/],
      [["task", "show", "task-7k2m"], /Did you mean "show"\?/],
      [["task", "open"], /Did you mean "task reopen"\?/],
      [["done", "task-7k2m"], /Did you mean "task done"/],
      [["add", "Write it"], /Did you mean "task add"/],
      [["version"], /Did you mean "--version"/],
      [["task", "add", "--lr=0.1 is too high"], /after `--`/],
      [["init", "--dryrun"], /Did you mean "--dry-run"/],
      [["init", "--client", "cluade"], /one of: claude, codex/],
    ]
  ) {
    const { code, stdout, stderr } = await project.cli(args);
    assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
    assert.match(stderr, suggestion);
    assert.match(stderr, /^error: .*\nhint: .*\n$/);
  }
});

const linux = { name: "util-linux", present: Deno.build.os === "linux" };

testNeeding(["script", linux], "only a terminal gets colour, and not under NO_COLOR", async () => {
  using project = Project.create();
  const onTerminal = async (NO_COLOR) =>
    (await project.exec("script", ["-qec", `'${COCKPIT}' help`, "/dev/null"], { env: { NO_COLOR } })).stdout;
  assert.ok((await onTerminal("")).includes("\x1b["));
  assert.ok(!(await onTerminal("1")).includes("\x1b["));
  assert.ok(!(await project.cli(["help"], { env: { NO_COLOR: "" } })).stdout.includes("\x1b["));
});

testNeeding([linux], "output that a full disk did not take is a failure, whatever wrote it", async () => {
  using project = Project.create({ "ping.json": '{"jsonrpc":"2.0","id":1,"method":"ping"}\n' });
  const commands = ["--version", "task list", "task list --json", "task add Kept", "run -- echo hi", "mcp <ping.json"];
  for (const command of [...commands, "mcp --no-run <ping.json"]) {
    const { code, stderr } = await project.exec("sh", ["-c", `'${COCKPIT}' ${command} >/dev/full`]);
    assert.equal(code, 1, command);
    assert.match(stderr, /^error: Cannot write to standard output: No space left/m, command);
  }
  assert.match((await project.cli(["task", "list"])).stdout, /Kept/);
});

testNeeding([linux], "cockpit with no arguments starts no board in a folder that is no project", async () => {
  using folder = Project.create({}, { git: false });
  const { code, stderr } = await folder.exec("timeout", ["5", COCKPIT]);
  assert.deepEqual([code, folder.exists(".context")], [2, false]);
  assert.match(stderr, /cockpit \./);
});

testNeeding([linux], "output to a closed standard output is a failure", async () => {
  using project = Project.create();
  const { code, stderr } = await project.exec("sh", ["-c", `'${COCKPIT}' status >&-`]);
  assert.equal(code, 1);
  assert.match(stderr, /^error: Cannot write to standard output/);
});

testNeeding([linux], "a reader that has closed the pipe is no failure", async () => {
  using project = Project.create();
  const afterReaderLeft = `{ until [ -e left ]; do sleep 0.01; done; '${COCKPIT}' help --all; echo "exit $?" >&2; }`;
  const { stderr } = await project.exec("sh", ["-c", `${afterReaderLeft} | { exec <&-; : >left; }`]);
  assert.equal(stderr, "exit 0\n");
});
