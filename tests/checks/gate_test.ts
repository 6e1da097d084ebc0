import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { connectMcp, serve } from "../support/servers.ts";
import { edit, LIB, shop, SYSTEM, TEST, verify } from "./shop.ts";

async function take(project: Project) {
  const { task_id } = await project.json(["task", "add", "Work"]);
  await project.json(["task", "take", task_id]);
  return task_id;
}

async function refusalOf(project: Project, ...args: string[]) {
  const { code, stderr } = await project.cli(["task", "done", ...args]);
  assert.notEqual(code, 0);
  return stderr;
}

const finish = (project: Project, ...args: string[]) => project.json(["task", "done", ...args]);

testNeeding(["node"], "an agent finishes a task only on passing checks, which become its proof", async () => {
  using project = shop();
  const id = await take(project);
  assert.match(await refusalOf(project, id), /test never run[^]*cockpit verify[^]*--unproven/);
  edit(project, "lib.js", "a + b", "a - b");
  await verify(project);
  const reading = await project.json(["run", "--", "cat", "lib.js"]);
  assert.match(await refusalOf(project, id, "--evidence", reading.id), /test failing/);
  edit(project, "lib.js", "a - b", "b + a");
  assert.match(await refusalOf(project, id), /test outdated \(add in lib\.js changed\)/);

  const [{ run }] = (await verify(project)).checks;
  const done = await finish(project, id);
  assert.deepEqual([done.rests_on, done.unexercised, done.changed_tests], [[run], [], undefined]);
  // A retry changes nothing, whatever has become of the code.
  edit(project, "lib.js", "b + a", "0");
  await finish(project, id);
  assert.deepEqual((await project.json(["show", id])).record.rests_on, [run]);
});

testNeeding(["node"], "an unproven task stays visibly so, and a person may always tick", async () => {
  using project = shop();
  await using mcp = await connectMcp(project);
  const [first, second] = [await take(project), await take(project)];
  assert.match((await mcp.call("cockpit_toggle_task", { task_id: first })).text, /cockpit_verify.*pass unproven/);
  await mcp.json("cockpit_toggle_task", { task_id: first, unproven: "The test database is down" });
  assert.match(await mcp.text("cockpit_show", { id: first }), /\(unproven\)\nUnproven: The test database is down/);
  const reading = await project.json(["run", "--", "cat", "lib.js"]);
  await refusalOf(project, first, "--evidence", reading.id);

  await using board = await serve(project);
  const ticked = await board.call("task done", { task_id: second });
  assert.deepEqual([ticked.rests_on, ticked.checks[0].state], [[], "never"]);
  const { tasks } = await project.json(["task", "list"]);
  assert.deepEqual(tasks.map(({ unproven }) => unproven), ["The test database is down", null]);
});

testNeeding(["node"], "finishing names what the checks did not execute, and changed tests and settings", async () => {
  using project = shop();
  const id = await take(project);
  edit(project, "lib.js", "a + b", "b + a");
  edit(project, "lib.js", "a / 2", "a / 3");
  project.commit();
  project.write("extra.js", "export function unused() {\n  function inner() {}\n}\n");
  project.write("test/add.test.js", TEST.replace("1, 2", "2, 1"));
  edit(project, "package.json", "node --test", "true");
  await verify(project);
  const { unexercised, changed_tests, changed_config } = await finish(project, id);
  assert.deepEqual(unexercised, [{ path: "extra.js", unit: "unused" }, { path: "lib.js", unit: "half" }]);
  assert.deepEqual([changed_tests, changed_config], [["test/add.test.js"], ["package.json"]]);
  assert.match((await project.cli(["show", id])).stdout, /no passing check: unused in extra\.js, half in lib\.js/);

  // What the last task left uncommitted is not the next one's work.
  const next = await take(project);
  edit(project, "lib.js", "a / 3", "a / 2");
  await verify(project);
  const second = await finish(project, next);
  assert.deepEqual([second.unexercised, second.changed_tests], [[{ path: "lib.js", unit: "half" }], undefined]);
});

testNeeding(["node"], "a check that is removed or replaced during a task still binds it, and is named", async () => {
  using project = shop();
  const id = await take(project);
  edit(project, "lib.js", "a + b", "a - b");
  for (const list of ["", "## Checks\n- test: `node lib.js`\n"]) {
    project.write(SYSTEM, `# System\n${list}`);
    project.commit();
    await project.cli(["verify"]);
    await project.json(["task", "release", id]);
    await project.json(["task", "take", id]);
    assert.match(await refusalOf(project, id), /test \(`node --test`\) was taken off the list/);
  }
  const done = await finish(project, id, "--unproven", "Replaced the suite");
  assert.deepEqual([done.dropped_checks, done.changed_config], [[{ name: "test", command: "node --test" }], [
    SYSTEM,
    "lib.js",
  ]]);

  project.write(SYSTEM, "# System\n");
  assert.equal((await finish(project, await take(project))).dropped_checks[0].command, "node lib.js");
});

testNeeding(["node"], "a sibling's run that proves a task travels with the task's branch", async () => {
  using project = shop();
  using sibling = project.worktree("feature");
  const [{ run }] = (await verify(sibling)).checks;
  const id = await take(project);
  assert.deepEqual((await finish(project, id)).rests_on, [run]);
  project.commit();
  using clone = Project.create({}, { git: false });
  project.git("clone", "-q", ".", clone.root);
  assert.equal((await clone.json(["show", id])).record.proof, "valid");

  sibling.commit();
  project.git("merge", "-q", "--no-edit", "-X", "ours", "feature");
  assert.deepEqual((await project.json(["runs"])).runs.map(({ id }) => id), [run]);
});

testNeeding(["node"], "a blocking decision holds back verify", async () => {
  using project = shop();
  await project.json([
    "decide",
    "Which way?",
    "--option",
    "Left",
    "--option",
    "Right",
    "--blocking",
    "--recommend",
    "0",
    "--reason",
    "Shorter",
  ]);
  assert.match((await project.cli(["verify"])).stderr, /Blocked until a person answers/);
});

Deno.test("a board that lists no checks finishes tasks as it always did", async () => {
  using project = Project.create({ "lib.js": LIB, [SYSTEM]: "# System\n\n- **Test**: `false`\n" });
  const done = await finish(project, await take(project));
  assert.deepEqual([done.completed, done.rests_on, done.checks], [true, [], undefined]);
});

testNeeding(["node"], "a box that is ticked in the file is unproven until the task is finished properly", async () => {
  using project = shop(undefined, { ".context/state.md": "# State\n\n## Tasks\n\n- [x] Done long ago\n" });
  const id = await take(project);
  edit(project, ".context/state.md", "- [ ] Work", "- [x] Work");
  const marks = async () =>
    (await project.cli(["task", "list", "--file-order"])).stdout.match(/^\[x\].*/gm).map((line) =>
      line.includes("unproven")
    );
  assert.deepEqual(await marks(), [false, true]);
  assert.match((await project.cli(["check", "--base", "HEAD", "--format", "markdown"])).stdout, /unproven.*Work/);
  assert.match(await refusalOf(project, id), /test never run/);
  const system = project.read(SYSTEM);
  project.write(SYSTEM, "# System\n");
  assert.deepEqual(await marks(), [false, false]);
  project.write(SYSTEM, system);
  await verify(project);
  assert.equal((await finish(project, id)).rests_on.length, 1);
  assert.deepEqual(await marks(), [false, false]);
});

testNeeding(["node"], "a ticked box is still unproven once the ledger is read from a snapshot", async () => {
  using project = shop();
  const outline = Array.from({ length: 40 }, (_, at) => `- Step ${at}.\n`).join("");
  await project.json(["task", "add", "--from", "-"], { stdin: outline });
  edit(project, ".context/state.md", "- [ ] Step 7.", "- [x] Step 7.");
  for (const call of ["saves the snapshot", "reads it"]) {
    assert.match((await project.cli(["task", "list"])).stdout, /^\[x\].*Step 7\..*unproven/m, call);
  }
});

for (const way of [["merge", "--no-edit"], ["rebase"]]) {
  testNeeding(
    ["node"],
    `what a ${way[0]} brings in is no change of the task, unless it was made for the task`,
    async () => {
      using project = shop();
      using other = project.worktree("other");
      other.write("theirs.js", "export function theirs() {}\n");
      other.write("lib.js", `export function shared() {}\n${LIB}`);
      other.write("test/add.test.js", `${TEST}// Theirs\n`);
      other.commit();
      const id = await take(project);
      edit(project, "lib.js", "a / 2", "a * 0.5");
      project.commit();
      project.git(...way, "other");
      project.git("checkout", "-qb", "side");
      project.write("mine.js", "export function mine() {}\n");
      project.commit();
      project.git("checkout", "-q", "main");
      project.git("merge", "--no-ff", "--no-edit", "side");
      await verify(project);
      const { unexercised, changed_tests } = await finish(project, id);
      assert.deepEqual([unexercised.map(({ unit }) => unit), changed_tests], [["half", "mine"], undefined]);
    },
  );
}
