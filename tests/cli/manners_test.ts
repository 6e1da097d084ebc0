import assert from "node:assert/strict";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { helpText } from "../../lib/cli/help.ts";
import { parseInvocation } from "../../lib/cli/invocation.ts";
import { parseInput, shapeOf } from "../../lib/core/input.ts";
import { testNeeding } from "../support/needs.ts";
import { COCKPIT, Project } from "../support/project.ts";

/** The arguments of an example as a shell would split them, up to any redirection. */
function argumentsOf(example: string): string[] {
  const words = [...example.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)];
  const end = words.findIndex(([word]) => /^[<>|]/.test(word));
  return words.slice(1, end < 0 ? undefined : end).map(([, double, single, bare]) => double ?? single ?? bare);
}

Deno.test("each command's example is a valid call of that command", () => {
  for (const command of COMMANDS.filter(({ cli }) => !cli.hidden)) {
    const { command: found, input, problem } = parseInvocation(argumentsOf(command.cli.example));
    assert.deepEqual([found.name, problem], [command.name, undefined]);
    assert.doesNotThrow(() => parseInput(command, shapeOf(command), input), command.cli.example);
  }
});

Deno.test("the help lists each command under exactly one heading", () => {
  const listed = Array.from(helpText(COMMANDS, "").matchAll(/^ {2}(?!cockpit )([a-z].*?) {2}/gm), ([, name]) => name);
  assert.deepEqual(listed.sort(), COMMANDS.filter(({ cli }) => !cli.hidden).map(({ name }) => name).sort());
});

Deno.test("options after a program's name are the program's, with or without --", () => {
  const read = (...words) => parseInvocation(["run", "--dep", "data", ...words]).input;
  const command = ["pytest", "-q", "--timeout", "5", "--help", "--", "-"];
  assert.deepEqual(read(...command), { dep: ["data"], command });
  assert.deepEqual(read("--", ...command), { dep: ["data"], command });
  assert.deepEqual(read("pytest -q", "--timeout", "5"), { dep: ["data"], command: ["pytest -q"], timeout: 5 });
});

Deno.test("a mistyped command, option or choice gets a suggestion, exit code 2 and no stack trace", async () => {
  using project = Project.create();
  for (
    const [args, suggestion] of [
      [["stauts"], /Did you mean "status"/],
      [["task", "lsit"], /Did you mean "task list"/],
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
