import assert from "node:assert/strict";
import { byteLength } from "../../lib/base/text.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";
import { checkOf, edit, LIB, shop, TEST, verify } from "./shop.ts";

const stateOf = async (project: Project, env = {}) => (await checkOf(project, env)).state;

for (const mode of [[], ["--no-trace"]]) {
  testNeeding(["node"], `a check follows the code, and runs only when it must ${mode}`, async () => {
    using project = shop();
    assert.deepEqual(await checkOf(project), { name: "test", command: "node --test", state: "never", run: null });
    const [first] = (await verify(project, ...mode)).checks;
    assert.deepEqual([first.state, first.ran], ["passing", true]);
    assert.deepEqual(await verify(project, ...mode), { code: 0, checks: [{ ...first, ran: false }] });

    edit(project, "lib.js", "a / 2", "a * 0.5");
    assert.equal(await stateOf(project), "passing");
    edit(project, "lib.js", "a + b", "a - b");
    assert.match((await project.cli(["status"])).stdout, /^Checks: test outdated \(add in lib\.js changed\)$/m);
    const failed = await verify(project, ...mode);
    assert.deepEqual([failed.code, failed.checks[0].state], [1, "failing"]);
    assert.match(failed.checks[0].output, /adds two numbers/);
    edit(project, "lib.js", "a - b", "b + a");
    assert.equal(await stateOf(project), "outdated");

    project.write("lib.js", LIB);
    assert.equal((await checkOf(project)).run, first.run);
    const verdicts = async (...page: string[]) =>
      (await project.json(["runs", ...page])).runs.map((run) => run.verdict);
    assert.deepEqual([await verdicts(), await verdicts("--limit", "1", "--cursor", "1")], [[null, "valid"], ["valid"]]);
    project.write("test/more.test.js", TEST);
    assert.match((await checkOf(project)).reason, /test\/more\.test\.js/);
  });

  testNeeding(["npm"], `a script that changes under its name outdates the check ${mode}`, async () => {
    using project = shop("- test: `npm test`");
    assert.equal((await verify(project, ...mode)).code, 0);
    edit(project, "package.json", "node --test", "node --test && exit 1");
    assert.equal(await stateOf(project), "outdated");
  });
}

testNeeding(["node"], "any run of the same command counts, and no other", async () => {
  using project = shop("- test: `node check.js`", {
    "check.js": 'import { add } from "./lib.js";\nif (!process.env.SKIP && add(1, 2) !== 3) process.exit(1);\n',
    "sub/check.js": "console.log(1);\n",
  });
  await project.cli(["run", "--", "node", "check.js", "--fast"]);
  await project.cli(["run", "--", "node", "check.js"], { cwd: "sub" });
  await project.cli(["run", "--", "SKIP=1", "node", "check.js"]);
  await project.cli(["verify"], { env: { SKIP: "2" } });
  assert.match((await checkOf(project)).reason, /does not count, as it had its own value of SKIP/);
  assert.equal(await stateOf(project, { SKIP: "2" }), "passing");

  await using mcp = await connectMcp(project);
  const ways = [
    () => project.cli(["run", "--", "node", "check.js"]),
    () => project.cli(["run", "node 'check.js'"]),
    () => mcp.text("cockpit_run", { command: "node  check.js" }),
  ];
  for (const way of ways) {
    edit(project, "lib.js", "a + b", "a + b + 0");
    assert.notEqual(await stateOf(project), "passing");
    await way();
    assert.equal(await stateOf(project), "passing");
  }
});

testNeeding(["node"], "a command with a masked word passes, and one that reads nothing never does", async () => {
  using project = shop("- secret: `node lib.js --password hunter2hunter2`\n- idle: `node -e 0`");
  const [secret, idle] = (await verify(project)).checks;
  assert.deepEqual([secret.state, idle.state], ["passing", "never"]);
  assert.match(idle.reason, /used no code or data/);
});

testNeeding(["node"], "a pass and a failure on the same inputs are flaky, until three passes follow", async () => {
  let status = 500;
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("", { status }),
  );
  using project = shop("- test: `node ask.js`", {
    "ask.js": `process.exitCode = (await fetch("http://127.0.0.1:${server.addr.port}")).ok ? 0 : 1;\n`,
  });
  const outcome = async (...args: string[]) => {
    const [{ state, flaky }] = (await verify(project, ...args)).checks;
    return flaky ? `${state}, flaky` : state;
  };
  assert.equal(await outcome(), "failing");
  status = 200;
  assert.deepEqual([await outcome(), await outcome(), await outcome()], [
    "failing, flaky",
    "failing, flaky",
    "passing",
  ]);
  status = 500;
  assert.equal(await outcome("--force"), "failing, flaky");
  status = 200;
  edit(project, "ask.js", ": 1", ": 2");
  assert.equal(await outcome(), "passing");
});

testNeeding(["node"], "a failure for want of packages is no flakiness once they are installed", async () => {
  using project = shop("- test: `node t.cjs`", { "t.cjs": 'require("left");\n', ".gitignore": "node_modules\n" });
  assert.equal((await verify(project)).checks[0].state, "failing");
  project.write("node_modules/left/package.json", '{ "name": "left", "version": "1.0.0" }');
  project.write("node_modules/left/index.js", "");
  assert.equal((await verify(project)).checks[0].state, "passing");
});

testNeeding(["sh"], "a test that a recorded run generated outdates a check that nothing observed", async () => {
  using project = shop("- test: `sh all.sh`", { "all.sh": "for t in t_*.sh; do sh $t || exit; done\n", "t_a.sh": "" });
  assert.equal((await verify(project, "--no-trace")).code, 0);
  await project.json(["run", "echo 1 > notes.txt"]);
  assert.equal(await stateOf(project), "passing");
  await project.json(["run", "echo false > t_b.sh"]);
  const { state, reason } = await checkOf(project);
  assert.equal(state, "outdated");
  assert.match(reason, /t_b\.sh is new/);
});

testNeeding(["python3"], "a pass with Python's assertions switched off does not count", async () => {
  using project = shop("- test: `python3 t.py`", { "t.py": "assert False\n" });
  await project.json(["run", "--", "python3", "t.py"], { env: { PYTHONOPTIMIZE: "1" } });
  assert.match((await checkOf(project)).reason, /its own value of PYTHONOPTIMIZE/);
});

testNeeding(["node"], "a sibling worktree's run counts where the inputs are equal", async () => {
  using project = shop();
  using sibling = project.worktree("feature");
  edit(sibling, "lib.js", "a + b", "b + a");
  const [{ run }] = (await verify(sibling)).checks;
  assert.equal(await stateOf(project), "outdated");
  edit(project, "lib.js", "a + b", "b + a");
  assert.deepEqual((await verify(project)).checks.map((check) => [check.run, check.ran]), [[run, false]]);
});

testNeeding(["node"], "a failure's reply names the failing test within 2 KB, without colours", async () => {
  const passing =
    'for (let n = 0; n < 300; n++) test(`case ${n}`, () => console.log("\\x1b[32mchatter\\x1b[0m", n));\n';
  using project = shop(undefined, { "test/add.test.js": TEST.replace("), 3)", "), 4)") + passing });
  await using mcp = await connectMcp(project);
  const reply = await mcp.text("cockpit_verify");
  assert.match(reply, /adds two numbers[^]*3 == 4[^]*Not passing: test\.$/);
  assert(byteLength(reply) <= 2048 && !reply.includes("[32m"), reply);
});

Deno.test("verify says how to list checks, and which there are", async () => {
  using bare = Project.create();
  assert.match((await bare.cli(["verify"])).stderr, /lists no checks[^]*## Checks/);
  assert.deepEqual((await bare.json(["status"])).checks, []);
  using project = shop();
  assert.match((await project.cli(["verify", "tset"])).stderr, /no check "tset"[^]*Choose from: test/);
});
